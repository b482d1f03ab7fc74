// Package terminal_test uses the program as a person at a terminal or a script does.
package terminal_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
)

func TestTranscripts(t *testing.T) {
	folder := filepath.Dir(binary.Path(t))
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("PATH", folder+string(os.PathListSeparator)+env.Getenv("PATH"))
		return nil
	}})
}

func TestAPipeIsAnsweredLineByLineUntilInterrupted(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), binary.Path(t))
	stdin, _ := cmd.StdinPipe() // Start reports a failure to make either
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	answers := bufio.NewReader(stdout)
	for _, step := range [][2]string{
		{"n := 6\nn * 7\n", "42\n"},
		{"if n > 0 {\n\tfmt.Println(n)\n}\n", "6\n"},
		{"fmt.Println(1); for {}\nfmt.Println(2)\n", "1\n"},
	} {
		_, _ = io.WriteString(stdin, step[0])
		if got, err := answers.ReadString('\n'); got != step[1] {
			t.Fatalf("%q gives %q, %v; want %q", step[0], got, err, step[1])
		}
	}
	if runtime.GOOS == "windows" {
		t.Skip("needs signals")
	}
	_ = cmd.Process.Signal(os.Interrupt)
	rest, _ := io.ReadAll(answers)
	if err := cmd.Wait(); err == nil || len(rest) > 0 {
		t.Errorf("after the interrupt: output %q, error %v", rest, err)
	}
}
