package session_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/worker"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

func (u *user) write(name, content string) {
	u.t.Helper()
	path := filepath.Join(u.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		u.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) read(name string) string {
	u.t.Helper()
	content, err := os.ReadFile(filepath.Join(u.dir, name))
	if err != nil {
		u.t.Fatal(err)
	}
	return string(content)
}

func TestCommandsMixWithGo(t *testing.T) {
	needsUnix(t)
	u := start(t)
	u.shows("%go111module on\n  $echo one\n\nx := 2\nfmt.Println(x)\n!echo three | tr t T\nx * 2", "one\n2\nThree\n<result 4>")
	u.shows("!echo a \\\r\n  b\r\n%env GREETING=hi there\r\n!echo $GREETING\r\n", "a b\nhi there\n")
	u.shows("len(`\n%who\n$ls\n`) /*\n!ls\n*/", "<result 10>")
	u.fails("%pwd\n\nx = missing", `^compile error \| cell 4:3:5: undefined: missing`)
	c := u.fails("x = 5\n!exit 3\nx = 6", `cell 5:2: shell command failed: exit status 3$`)
	match(t, c.String()+u.ok("x").String(), "^<result 5>$")
	u.shows("!cat", "")
}

func TestNegationIsGo(t *testing.T) {
	needsUnix(t)
	u := start(t)
	u.ok("done, echo := false, 3")
	u.shows("!done", "<result true>")
	u.shows("!(echo > 1) || done", "<result false>")
	u.shows("fresh := true\n!fresh", "<result false>")
	u.shows("!echo", "\n")
	u.shows("!echo done", "done\n")
}

func TestMistakenCommands(t *testing.T) {
	u := start(t)
	for code, pattern := range map[string]string{
		"%tmeit 1":       `unknown command "%tmeit"; did you mean %timeit\?`,
		"%matplotlib":    `%help lists the commands`,
		"%":              `unknown command`,
		"%writefile a":   `write %%writefile, not %writefile`,
		"%load":          `usage: %load FILE`,
		"%load absent":   `%load: open absent: `,
		"%cd absent":     `%cd: chdir absent: `,
		"%time":          `usage: %time CODE`,
		"%reset x":       `usage: %reset`,
		"%device tpu":    `no device "tpu".*cpu`,
		"%env NOT_THERE": `NOT_THERE is not set`,
		"?ops.Gathr":     `nothing is called ops.Gathr\ndid you mean ops.Gather\?`,
	} {
		u.fails(code, `^command error \| cell \d+:1: .*`+pattern)
	}
}

func TestHelp(t *testing.T) {
	u := start(t)
	help := u.ok("%help").String()
	for _, name := range strings.Fields("who time timeit device cd env load save %writefile reset") {
		match(t, help, `\n%`+name+" ")
	}
	for _, code := range []string{"?ops.Gather", "ops.Gather?", "??ops.Gather", "%help ops.Gather"} {
		match(t, u.ok(code).String(), `^<display .*Gather\(x `)
	}
	match(t, u.ok("?%cd").String(), "change folder")
	u.fails("ops.Gathr(nil, 0)", `did you mean ops.Gather\?`)
}

func TestWhoAndReset(t *testing.T) {
	u := start(t)
	u.ok(`x := ragged.Of([][]float32{{1, 2}, {}, {3}})
l := ops.ListFromTensor(ragged.Dense([]int32{1, 2, 3, 4}, 2, 2))
m, 名前, rows := mat.NewDense(2, 3, nil), "secret", [][]int32{{1}, {2}}
var none *ragged.Tensor`)
	u.shows("%who", `name  type            structure                    size  device
l     *ragged.List    2 items of int32, shape [2]  16 B  cpu
m     *mat.Dense      2 × 3                        48 B
none  *ragged.Tensor  nil
rows  [][]int32       length 2                     8 B
x     *ragged.Tensor  3 × var × float32            44 B  cpu
名前  string          length 6                     6 B
`)
	u.shows("%reset\n%who", "no variables\n")
	u.fails("x", "undefined: x")
}

func TestTiming(t *testing.T) {
	u := start(t)
	const took = `[\d.]+ (ns|µs|ms|s)`
	match(t, u.ok("%time total := 0").String(), `^`+took+`, [\d.]+ (Ki)?B allocated\n$`)
	match(t, u.ok("%time for i := range 4 {\n\ttotal += i\n}\ntotal").String(), `allocated\n<result 6>$`)
	match(t, u.ok("%%time\ntotal++\ntotal").String(), `allocated\n<result 7>$`)
	u.fails("%time total = missing", `cell 4:1:15: undefined`)

	match(t, u.ok("%timeit -n 5 -r 3 total++").String(), `^`+took+` per loop, .*median of 3 runs of 5 loops`)
	u.shows("total", "<result 22>")
	for _, code := range []string{"total + 1", "len(make([]int, total))", "math.Modf(1)", "func() {}()", "total := 1"} {
		match(t, u.ok("%timeit -n1 -r1 "+code).String(), "1 run of 1 loop;")
	}
	match(t, u.ok("%%timeit -r 1\nlocal := total\nlocal++").String(), `1 run of \d+ loop`)
	u.fails("local", "undefined")
	u.fails("\n%timeit -n 2 1 + missing", `cell \d+:2:18: undefined`)
	u.fails(`%timeit panic("inside")`, `^panic \| .*inside`)
}

func TestEnvironmentListHidesSecrets(t *testing.T) {
	u := start(t)
	list := u.ok("%env API_TOKEN=sesame\n%env STORE 'db://me:sesame@host/x'\n%env").String()
	match(t, list, `API_TOKEN=<hidden>\n.*STORE=db://<hidden>@host/x\n`)
	u.shows("%env API_TOKEN", "sesame\n")
}

func TestDevice(t *testing.T) {
	u := start(t)
	match(t, u.ok("%device cpu\n%device").String(), `^new tensors are made on cpu\n\* cpu `)

	u.Close()
	u.Session = worker.Start(worker.Options{Device: "tpu"})
	u.fails("1", `no device "tpu".*later ones use cpu`)
	u.shows("1", "<result 1>")
}

func TestFiles(t *testing.T) {
	u := start(t)
	u.write("my work/keep", "")
	match(t, u.ok("%cd my work").String(), "my work\n$")
	u.shows("%%writefile lib.go\nfunc twice(n int) int {\n\treturn 2 * n\n}", "wrote 3 lines to lib.go\n")
	u.shows("%%writefile -a 'lib.go'\n\n%oops\n", "appended 2 lines to lib.go\n")
	match(t, u.read("my work/lib.go"), "^func twice.*\n}\n\n%oops\n$")
	u.fails("%load lib.go", `^compile error \| lib.go:5:1: `)

	u.write("bom.go", "\uFEFFpackage main\r\n\r\nfunc thrice(n int) int { return 3 * n }\r\nfunc main() { println(thrice(1)) }\r\n")
	u.write("utf16.go", "\xFF\xFE4\x00*\x002\x00")
	u.ok("%cd ..")
	u.shows("%load bom.go\nthrice(2)", "<stderr>3\n</stderr><result 6>")
	u.shows("%load utf16.go", "<result 8>")
}

func TestCompletion(t *testing.T) {
	u := start(t)
	for _, name := range []string{"data/a.go", "data/.hidden", "dates.csv", "my work/b.go"} {
		u.write(name, "")
	}
	u.ok("total := 1\n%env ZEBRA_STRIPES=1")
	for code, want := range map[string]string{
		"%tim‸":                     "%time,%timeit",
		"x := 1\n  %%ti‸ 1":         "x := 1\n  %%time 1,x := 1\n  %%timeit 1",
		"%wr‸":                      "%%writefile",
		"%cd da‸":                   "%cd data/",
		"%load data/‸":              "%load data/a.go",
		"%save -f my w‸":            "%save -f my work/",
		"!wc -l dat‸":               "!wc -l data/,!wc -l dates.csv",
		"%env ZEBRA‸":               "%env ZEBRA_STRIPES",
		"%device cp‸":               "%device cpu",
		"%timeit -n 3 1 + tota‸":    "%timeit -n 3 1 + total",
		"?ops.Reord‸":               "?ops.Reorder",
		"%pwd\nsum := 1\n%who\nsu‸": "%pwd\nsum := 1\n%who\nsum",
	} {
		before, after, _ := strings.Cut(code, "‸")
		completions := u.Complete(before+after, len(before))
		var got []string
		for _, candidate := range completions.Candidates {
			got = append(got, before[:completions.Start]+candidate.Text+(before + after)[completions.End:])
		}
		if slices.Sort(got); strings.Join(got, ",") != want {
			t.Errorf("%q: got %q, want %q", code, got, want)
		}
	}
	for code, pattern := range map[string]string{"%cd x": "change folder", "%time ops.Rank": `Rank\(x `} {
		doc, _ := u.Inspect(code, len(code), display.Medium{})
		text, _ := doc.Data[display.MIMETypeText].(string)
		match(t, text, pattern)
	}
}

func TestSilentCellsStayOutOfTheHistory(t *testing.T) {
	u := start(t)
	u.ok("seen := 1")
	if failure := u.Execute(context.Background(), repl.Cell{Code: "unseen := 2", Silent: true}, &cell{}); failure != nil {
		t.Fatal(failure.Text())
	}
	if program := u.ok("%save").String(); !strings.Contains(program, "seen := 1") || strings.Contains(program, "unseen") {
		t.Errorf("got:\n%s", program)
	}
}
