//go:build unix

package terminal_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestBlockIsIndentedRecalledAndEdited(t *testing.T) {
	w := newWindow(t, 60, 20)
	w.enter("for i := range 2 {", "fmt.Println(i)", "}")
	first := []string{">>> for i := range 2 {", "...     fmt.Println(i)", "... }", "0", "1"}
	w.shows(append(first, ">>>")...)
	w.press("Up", "Up", "End", "Left")
	w.write("+5")
	w.press("C-x")
	w.shows(append(first, ">>> for i := range 2 {", "...     fmt.Println(i+5)", "... }", "5", "6", ">>>")...)
}

func TestWideCharactersKeepTheCursorInPlace(t *testing.T) {
	w := newWindow(t, 20, 10)
	w.write(`s := "é世界世界世界"`)
	w.shows(`>>> s := "é世界世界`, `    世界"`)
	w.hasCursorAt(9, 1)
	w.press("Left", "Left", "Left", "BSpace", "BSpace")
	w.shows(`>>> s := "é世界世界`, `    "`)
	w.hasCursorAt(15, 0)
}

func TestPastedBlockTallerThanTheWindow(t *testing.T) {
	w := newWindow(t, 40, 5)
	code, transcript := "n := 0", []string{">>> n := 0"}
	for i := range 12 {
		code += fmt.Sprint("\nn += ", i)
		transcript = append(transcript, fmt.Sprint("... n += ", i))
	}
	w.paste(code + "\nn")
	w.shows("↑   n += 8", "... n += 9", "... n += 10", "... n += 11", "... n")
	w.press(slices.Repeat([]string{"Up"}, 13)...)
	w.shows(">>> n := 0", "... n += 0", "... n += 1", "... n += 2", "↓   n += 3")
	w.press("C-x")
	w.shows(append(transcript, "... n", "66", ">>>")...)
}

func TestPastedEscapesStayText(t *testing.T) {
	w := newWindow(t, 60, 10)
	w.write("\x1b[200~// \x1b[2J\a\tend\x1b[201~")
	w.shows(`>>> // \x1b[2J\a    end`)
}

func TestResizingRedrawsOnlyTheCell(t *testing.T) {
	w := newWindow(t, 40, 12)
	w.enter("1 + 1")
	w.shows(">>> 1 + 1", "2", ">>>")
	w.write("// " + strings.Repeat("abcde", 8))
	w.ends("    cdeabcde")
	w.do("resize-window", "-x", "25")
	w.shows(">>> 1 + 1", "2", ">>> // abcdeabcdeabcdeab", "    cdeabcdeabcdeabcdeab", "    cde")
	w.do("resize-window", "-x", "60")
	w.shows(">>> 1 + 1", "2", ">>> // "+strings.Repeat("abcde", 8))
}

func TestCompletionSignatureAndDocs(t *testing.T) {
	w := newWindow(t, 90, 60)
	w.enter(`x := ragged.Record("words", ragged.Of([]int{1}), "tags", ragged.Of([]int{2}))`)
	w.write("ops.Scat\t")
	w.matches(`>>> ops.Scatter\n  Scatter +func\(x .*\n  ScatterAdd +func\(x `)
	w.write("\t\t(x.Field(\"w\t\"), ")
	w.matches(`>>> ops.ScatterAdd\(x.Field\("words"\),\n    ops.ScatterAdd\(x \*ragged.Tensor, indices any.*\z`)
	w.await(`\x1b\[1m(\x1b\[\d+m)*indices any`, "capture-pane", "-p", "-e")
	w.press("BTab")
	w.matches(`(?s)\nfunc ops.ScatterAdd\(.*\nExample:\n.*\n>>> ops.ScatterAdd\(x.Field\("words"\),\n[^\n]*\z`)
}

func TestHistoryOutlivesTheProcess(t *testing.T) {
	w := newWindow(t, 80, 20)
	w.enter(`"needle" + "s"`, "6 * 7")
	w.ends("42", ">>>")
	w.press("C-d")
	w.launch()
	w.press("C-r")
	w.write("needl")
	w.matches(`\A>>> "needle" \+ "s"\nsearch: needl +1 of 1`)
	w.press("Enter")
	w.matches(`\n"?needles"?\n>>>\z`)
}

func TestCtrlCEndsTheCellOrClearsTheLine(t *testing.T) {
	w := newWindow(t, 60, 20)
	w.enter("n := 41", `fmt.Println("spinning"); for {}`)
	w.ends("spinning")
	w.enter("n = 0")
	w.press("C-c")
	w.matches(`spinning\n.*interrupted(?s:.*)\n>>>\z`)
	w.wipe()
	w.write("n = 1")
	w.press("C-c")
	w.enter("n + 1")
	w.shows(">>> n = 1^C", ">>> n + 1", "42", ">>>")
}

func TestInputPrompts(t *testing.T) {
	w := newWindow(t, 70, 20)
	w.enter(`name, _ := display.Input("name? "); key, _ := display.Password("key? ")`)
	w.ends("name?")
	w.enter("Adx\x7fa")
	w.ends("name? Ada", "key?")
	w.enter("secret", `var n int; fmt.Print("n? "); fmt.Scan(&n)`)
	w.ends("n?")
	w.enter("7", "fmt.Println(name, len(key), n)")
	w.matches(`(?s)name\? Ada\nkey\?\n.*\nn\? 7\n.*\nAda 6 7\n>>>\z`)
}

func TestDisplaysAreUpdatedInPlace(t *testing.T) {
	w := newWindow(t, 100, 20)
	live := `h := display.Live(mat.NewDense(2, 1, nil)); fmt.Println("below"); h.Update(1); h.Update(2)`
	w.enter(live)
	w.shows(">>> "+live, "2", "below", ">>>")
	w.wipe()
	cleared := `fmt.Println("old\nlines"); display.Clear(true); fmt.Print("new")`
	w.enter(cleared)
	w.shows(">>> "+cleared, "new", ">>>")
}

func TestLateOutputGoesAboveTheCell(t *testing.T) {
	w := newWindow(t, 100, 20)
	w.enter(`import ("os"; "time")`, `go func() {`,
		`for _, err := os.Stat("go"); err != nil; _, err = os.Stat("go") { time.Sleep(1e7) }`,
		`fmt.Print("la"); time.Sleep(5e7); fmt.Println("te")`, `}()`)
	w.write("half := typed")
	w.ends("... }()", ">>> half := typed")
	w.do("run-shell", "touch '#{pane_current_path}/go'")
	w.ends("... }()", "late", ">>> half := typed")
}

func TestTheShellGetsItsTerminalBack(t *testing.T) {
	w := newWindow(t, 60, 30)
	w.write("6 * ")
	w.press("C-z")
	w.ends("$")
	w.enter("fg")
	w.ends(">>> 6 *")
	w.enter("7", "exit")
	w.ends(">>> 6 * 7", "42", ">>> exit", "$")
	w.enter("echo status $?")
	w.ends("$ echo status $?", "status 0", "$")
}
