package avx

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
)

// A processor with AVX-512 runs either body, so only the encoding shows an instruction that AVX2 lacks.
func TestTheAVX2BodiesNeedNoAVX512(t *testing.T) {
	const evexPrefix = "62"
	if _, err := os.ReadDir("."); err != nil { // so that a changed kernel discards a cached result
		t.Fatal(err)
	}
	command := exec.Command(testenv.Tool(t, "go"), "build", "-asmflags=-S", ".")
	command.Env = append(os.Environ(), "GOARCH=amd64")
	listing, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, listing)
	}
	instruction := regexp.MustCompile(`(?m)^\t0x\w+ (\d+) \((.*)\)\t(V\w+)`)
	bytes := regexp.MustCompile(`(?m)^\t0x\w{4}((?: [0-9a-f]{2})+) `)
	checked := 0
	for _, kernel := range strings.Split(string(listing), " STEXT ")[1:] {
		var code []string
		for _, line := range bytes.FindAllStringSubmatch(kernel, -1) {
			code = append(code, strings.Fields(line[1])...)
		}
		_, second, _ := strings.Cut(kernel, "\tRET")
		for _, match := range instruction.FindAllStringSubmatch(second, -1) {
			if at, _ := strconv.Atoi(match[1]); code[at] == evexPrefix {
				t.Errorf("%s: %s needs AVX-512", filepath.Base(match[2]), match[3])
			}
			checked++
		}
	}
	if checked == 0 {
		t.Error("the listing has no vector instructions")
	}
}
