package terminal

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/repl/terminal/tty"
)

func TestIndent(t *testing.T) {
	for code, want := range map[string]int{
		"a\n":                         0,
		"if a {\n":                    1,
		"if a {\n\t}":                 0,
		"f(func() {\n":                1,
		"f(func() {\n\tfor {\n":       2,
		"switch {\n\tcase ":           0,
		"switch {\ncase a:\n":         1,
		"if a { // }\n\ts := \"}\"\n": 1,
	} {
		if got, ok := (language{}).Indent(code); !ok || got != strings.Repeat("\t", want) {
			t.Errorf("%q is indented by %q, want %d tabs", code, got, want)
		}
	}
	if _, ok := (language{}).Indent("if a {\n\ts := `\n"); ok {
		t.Error("a raw string is indented")
	}
}

func TestHighlight(t *testing.T) {
	l := language{theme: theme{keyword: "K", builtin: "B", text: "T", number: "N"}}
	for code, want := range map[string]string{
		`for i := range len("é") + 1.5`: `K:for K:range B:len T:"é" N:1.5`,
		"s := `a\r\nif` + \"open":       "T:`a\r\nif` T:\"open",
		"%env if=1":                     "K:%env",
	} {
		var got []string
		for _, span := range l.Highlight(code) {
			got = append(got, string(span.Style)+":"+code[span.Start:span.End])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gives %q, want %q", code, got, want)
		}
	}
}

// luminance is WCAG's relative luminance of a colour in xterm's cube or grey ramp.
func luminance(color int) float64 {
	linear := func(level int) float64 { return math.Pow((float64(level)/255+0.055)/1.055, 2.4) }
	if color >= 232 {
		return linear(8 + 10*(color-232))
	}
	levels, cube := []int{0, 95, 135, 175, 215, 255}, color-16
	return 0.2126*linear(levels[cube/36]) + 0.7152*linear(levels[cube/6%6]) + 0.0722*linear(levels[cube%6])
}

func TestColorsAreLegibleOnBlackAndOnWhite(t *testing.T) {
	c := colorTheme
	for _, style := range []tty.Style{c.Prompt, c.Faint, c.keyword, c.builtin, c.text, c.number, c.failure} {
		_, number, _ := strings.Cut(string(style), "38;5;")
		color, err := strconv.Atoi(number)
		if err != nil {
			t.Fatal(err)
		}
		l := luminance(color) + 0.05
		if contrast := min(l/0.05, 1.05/l); contrast < 3.7 {
			t.Errorf("colour %d has a contrast of only %.1f", color, contrast)
		}
	}
}
