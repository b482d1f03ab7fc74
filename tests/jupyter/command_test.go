package jupyter

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
)

// TestCommands runs the transcripts of install and run, with nothing on PATH but the program.
func TestCommands(t *testing.T) {
	program := binary.Path(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(program))
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("PROGRAM", program)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status},
	})
}

// status is "status N PROGRAM ARGS": it runs a program that must exit with N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}
