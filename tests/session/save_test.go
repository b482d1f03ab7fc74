package session_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
)

// history has one of each thing that a session allows and a program does not.
var history = []string{
	"// The batch.\nx := ragged.Of([][]int{{1, 2}, {3}})\nx.Len()",
	"x := ops.Reverse(x) // again\nfmt.Println(x)",
	`x, unused := "text", 0`,
	"import (\n\t\"os\"\n\ttext \"strings\"\n\t. \"strconv\"\n\t\"encoding/binary\"\n\t\"math/rand\"\n)\norder := binary.LittleEndian\ntext.Count(x+Itoa(rand.Intn(1)), \"t\") + int(order.Uint16([]byte{1, 0}))",
	"import \"math/rand/v2\"\nrand.IntN(1)",
	"scale := 2\n// times scales n.\nfunc times(n int) int { return scale * n }\nfunc apply() int { return times(5) }\napply()",
	"scale := 3\napply()",
	"func times(n int) int { return scale + n }\napply()",
	"func times(a, b float64) float64 { return a * b }\ntimes(2, 4)",
	"type point struct{ x int }\nfunc (p point) sum() int { return p.x }\nold := point{1}\nold.sum()",
	"type point struct{ x, y int }\ntype named struct{ point }\nfunc (p point) sum() int { return p.x + p.y }\nvar n = named{point: point{1, 2}}\nfunc total() int { return n.point.sum() }\ntotal()",
	"func total() int { return n.point.sum() }\nvar n named\ntotal()",
	"var (\n\ta, b = 1, 2\n\tscale int\n)\nconst (\n\tfirst = iota\n\tsecond\n)\na + b + scale + second",
	"a, c := 7, 8\ndefer fmt.Println(\"deferred\", a, c)\nfmt.Println(len(x))",
	"len, ops := 4, 5\nfunc both() int { return len + ops }\nboth()",
	"func largest[T int | string](a, b T) T {\n\tspare := a\n\tfor i, r := range \"ab\" {\n\t}\n\tif j := 1; true {\n\t}\n\tswitch v := any(a).(type) {\n\tdefault:\n\t}\n\treturn max(a, b)\n}\nDisplay(largest(1, 2))",
	"%time timed := 9\n%timeit -n 1 -r 1 timed + 1",
	"package main\n\nimport \"fmt\"\n\nvar greeting = \"hello\"\n\nfunc main() { fmt.Println(greeting, timed) }\n\nfunc init() { fmt.Println(\"init\") }",
	"_ = timed",
}

func TestASavedHistoryCompilesAndPrintsTheSame(t *testing.T) {
	root := testenv.Root(t)
	u := start(t)
	var printed strings.Builder
	for _, code := range history {
		if text := u.ok(code).String(); !strings.HasPrefix(code, "%") {
			printed.WriteString(regexp.MustCompile(`<(?:result|display) (.*?)>`).ReplaceAllString(text, "$1\n"))
		}
		u.fails(`panic("left out")`, "left out")
	}
	match(t, u.ok("%save saved.go").String(), `^wrote \d+ lines to saved.go\n$`)
	source := u.read("saved.go")
	match(t, source, `// The batch.\n\tx := ragged.Of.*// again\n`)

	// The overlay puts the program inside this module without touching the checkout.
	inside := filepath.Join(root, "tests", "session", "saved.go")
	overlay, _ := json.Marshal(map[string]any{"Replace": map[string]string{inside: filepath.Join(u.dir, "saved.go")}})
	u.write("overlay.json", string(overlay))
	got, err := exec.Command("go", "run", "-overlay", filepath.Join(u.dir, "overlay.json"), inside).CombinedOutput()
	if err != nil || string(got) != printed.String() {
		t.Errorf("the program gave %v and:\n%s\nwant:\n%s\nIt is:\n%s", err, got, &printed, source)
	}
}

func TestSaveLosesNothingSilently(t *testing.T) {
	u := start(t)
	u.write("precious.go", "mine")
	u.fails("%save precious.go", `precious.go exists; %save -f precious.go replaces it`)
	match(t, u.read("precious.go"), "^mine$")

	u.fails("half := 1\npanic(0)", "^panic")
	u.ok("half + 1")
	u.ok("type t int\nfunc (t) f() int { return 1 }")
	u.ok("func (t) f() int { return 2 }")
	match(t, u.ok("%save -f precious.go").String(), `only as a comment\nf was changed along the way`)
	match(t, u.read("precious.go"), `// half \+ 1\n.*return 2`)
}
