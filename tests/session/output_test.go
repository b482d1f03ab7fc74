package session_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"runtime"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/visual/display"
)

func TestTextAndDisplaysKeepTheirOrder(t *testing.T) {
	u := start(t)
	var want strings.Builder
	for i := range 300 {
		fmt.Fprintf(&want, "%d<display %[1]d>a<stderr>b</stderr>c<stderr>d\n</stderr>", i)
	}
	u.shows(`import ("log"; "os")
log.SetFlags(0)
for i := range 300 {
	fmt.Print(i)
	Display(i)
	os.Stdout.WriteString("a")
	fmt.Fprint(os.Stderr, "b")
	fmt.Print("c")
	log.Print("d")
}
"end"`, want.String()+`<result "end">`)
}

func TestDescriptorsAreCaptured(t *testing.T) {
	needsUnix(t)
	u := start(t)
	u.shows(`import ("os"; "os/exec")
child := exec.Command("sh", "-c", "echo out")
child.Stdout = os.Stdout
child.Run()`, "out\n")
	u.shows("!echo 'panic: only a child' >&2", "<stderr>panic: only a child\n</stderr>")
	u.ok("os.Stdout.Close()")
	u.shows("1 + 1", "<result 2>")
}

func TestAChildThatLeavesTheStreamNonBlockingCostsNoOutput(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only GNU dd has oflag=nonblock")
	}
	u := start(t)
	u.ok("!dd oflag=nonblock count=0 status=none")
	const size = 1 << 19 // more than a pipe holds
	if got := u.ok(fmt.Sprintf(`fmt.Printf("%%0%dd", 0)`, size)).String(); len(got) != size {
		t.Errorf("got %d bytes, want %d", len(got), size)
	}
}

func TestLateOutputGoesToTheNewestCell(t *testing.T) {
	u := start(t)
	first := u.ok(`import "time"
wake := make(chan bool)
go func() { <-wake; time.Sleep(20 * time.Millisecond); fmt.Print("late"); Display("too") }()`)
	u.ok("wake <- true").waitFor(`late<display "too">`)
	match(t, first.String(), "^$")
}

func TestFinalValues(t *testing.T) {
	u := start(t)
	u.ok(`import ("errors"; "strconv"; "time")
type node struct { name string; next *node; at time.Duration }
ring := &node{name: "a", at: time.Second}
ring.next = ring`)
	for code, want := range map[string]string{
		`ring`:                          `&node{name:"a" next:<cycle> at:1s}`,
		`strconv.Atoi("7")`:             `7`,
		`errors.New("no")`:              `error("no")`,
		`map[string][]int{"a": {1}}`:    `map["a":[1]]`,
		`math.Modf(2.5)`:                `2, 0.5`,
		`(*ragged.Tensor)(nil)`:         `nil`,
		`[]any{ragged.Of([]int{1, 2})}`: `[[1 2]]`,
	} {
		u.shows(code, "<result "+want+">")
	}
	match(t, u.ok("make([]int, 1e7)").String(), `^[^…]{0,400}… 9999900 more …[^…]{0,100}$`)
}

func TestLibraryValuesSuitTheMedium(t *testing.T) {
	u := start(t)
	for _, code := range []string{
		"ragged.Of([][]int{{1, 2}, {345}})",
		"mat.NewDense(2, 2, []float64{1, 2, 345, 4})",
		"ragged.Of(mat.NewDense(1, 2, []float64{1, 345}))",
	} {
		for _, rich := range []bool{false, true} {
			u.medium = display.Medium{Rich: rich, Width: 80}
			data := u.ok(code).contents[0].Data
			match(t, data[display.MIMETypeText].(string), `\n.*345`)
			if _, html := data[display.MIMETypeHTML]; html != rich {
				t.Errorf("%s: has HTML: %t, in a medium that is rich: %t", code, html, rich)
			}
		}
	}
	match(t, u.ok("ops.Split(ragged.Of([]int{11, 22}), []bool{true, false})").String(), `^<display .*11.*><result .*22.*>$`)
}

func TestValuesRenderThemselves(t *testing.T) {
	u := start(t)
	u.medium.Rich = true
	u.ok(`import ("image"; "image/color")
type bold struct{ text string }
func (b bold) HTML() string { return "<b>" + b.text + "</b>" }
type formula struct{}
func (formula) SimpleRender() display.MIMEMap { return display.MIMEMap{display.MIMETypeLatex: "$x$"} }
type whole struct{}
func (*whole) Render() display.Data { return display.JSON(map[string]any{"n": int64(1)<<60 + 1}) }
type grey struct{}
func (grey) ColorModel() color.Model { return color.GrayModel }
func (grey) Bounds() image.Rectangle { return image.Rect(0, 0, 3, 2) }
func (grey) At(x, y int) color.Color { return color.Gray{Y: uint8(x)} }`)
	for code, want := range map[string]string{
		`bold{"hi"}`:                     `{"text/html":"\u003cb\u003ehi\u003c/b\u003e","text/plain":"\u003cb\u003ehi\u003c/b\u003e"}`,
		`Display(formula{})`:             `{"text/latex":"$x$","text/plain":"$x$"}`,
		`display.Auto(&whole{})`:         `{"application/json":{"n":1152921504606846977},"text/plain":"{\"n\":1152921504606846977}"}`,
		`{ Display(display.Math("e")) }`: `{"text/latex":"$$e$$","text/plain":"e"}`,
	} {
		if got, _ := json.Marshal(u.ok(code).contents[0].Data); string(got) != want {
			t.Errorf("%s\n got: %s\nwant: %s", code, got, want)
		}
	}
	picture, err := png.Decode(bytes.NewReader(u.ok("grey{}").contents[0].Data[display.MIMETypePNG].([]byte)))
	if err != nil || picture.Bounds().Dx() != 3 {
		t.Errorf("got a picture %v, and the error %v", picture, err)
	}
}

func TestRenderingThatGoesWrongIsTheCellsFailure(t *testing.T) {
	u := start(t)
	u.ok(`kept := 1
type broken struct{}
func (broken) HTML() string { panic("no page") }
type endless struct{}
func (endless) String() string { fmt.Print("started"); for {} }`)
	u.fails("broken{}", "no page")
	u.fails(`display.MIME(display.MIMEMap{"text/plain": "", "application/json": math.NaN()}, nil)`, "application/json.*NaN")
	c := u.begin("endless{}").waitFor("started")
	c.interrupt()
	c.failsWith("^interrupted")
	u.shows("kept", "<result 1>")
}

func TestLiveDisplaysAndClearing(t *testing.T) {
	u := start(t)
	first := u.ok(`bar := display.Live(1); fmt.Print("a"); display.Clear(true)`)
	second := u.ok(`bar.Update(2); display.Clear(false)`)
	match(t, first.String()+second.String(), `^<display 1>a<clear true><update 2><clear false>$`)
	if id := first.contents[0].Transient[display.IDKey]; id == nil || id != second.contents[0].Transient[display.IDKey] {
		t.Errorf("the display has the ID %v, and its update %v", id, second.contents[0].Transient)
	}
}

func TestInput(t *testing.T) {
	u := start(t)
	u.ok(`import ("bufio"; "io"; "os")`)
	for _, c := range []struct {
		code    string
		answers []string
		want    string
	}{
		{`var a, b int; fmt.Print("two: "); fmt.Scan(&a, &b); a + b`, []string{"1", "2 unread"}, `two: <input ""><input ""><result 3>`},
		{`bufio.NewReader(os.Stdin).ReadString('\n')`, []string{"é"}, "<input \"\"><result `é\n`>"},
		{`all, _ := io.ReadAll(os.Stdin); len(all)`, []string{"ab"}, `<input ""><input ""><result 3>`},
		{`display.Input("name? ")`, []string{"Ada"}, `<input "name? "><result "Ada">`},
		{`word, _ := display.Password("key: "); len(word)`, []string{"abc"}, `<password "key: "><result 3>`},
		{`_, err := display.Input(""); err == io.EOF`, nil, `<input ""><result true>`},
	} {
		u.answers = c.answers
		u.shows(c.code, c.want)
	}
}
