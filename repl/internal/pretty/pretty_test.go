package pretty_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/tensorrepl/tensorrepl/repl/internal/pretty"
)

type point struct {
	X, y float64
}

type holder struct {
	wait   time.Duration
	inside any
	next   *holder
}

func TestFormat(t *testing.T) {
	ring := &holder{}
	ring.next = ring
	loop := []any{nil}
	loop[0] = loop
	self := map[string]any{}
	self["self"] = self
	shared := &point{1, 2}
	for want, v := range map[string]any{
		`"a\x1b[2J"`:              bytes.NewBufferString("a\x1b[2J"),
		`[3  4]`:                  mat.Formatted(mat.NewDense(1, 2, []float64{3, 4})),
		`nil`:                     nil,
		`(1+2i)`:                  1 + 2i,
		`"a\x1b[2J\n"`:            "a\x1b[2J\n",
		"`two\nlines`":            "two\nlines",
		`["" "é"]`:                []string{"", "é"},
		`map[2:"b" 10:"a"]`:       map[int]string{10: "a", 2: "b"},
		`map[nil:3 1:2 "a":1]`:    map[any]int{"a": 1, 1: 2, nil: 3},
		`[{X:1 y:2}]`:             [1]point{{1, 2}},
		`[&{X:1 y:2} &{X:1 y:2}]`: []*point{shared, shared},
		`holder{wait:1s inside:error("no") next:nil}`: holder{wait: time.Second, inside: errors.New("no")},
		`&holder{wait:0s inside:nil next:<cycle>}`:    ring,
		`[<cycle>]`:              loop,
		`map["self":<cycle>]`:    self,
		`&3`:                     new(3),
		`func(string) string`:    strings.ToUpper,
		`chan int(len 0, cap 2)`: make(chan int, 2),
	} {
		if got := pretty.Format(v, 0); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLongLinesAreBroken(t *testing.T) {
	got := pretty.Format(holder{inside: [][]string{{"世界", "世界", "世界", "世界"}, {"a"}}}, 24)
	want := `holder{
  wait:0s
  inside:[
    [
      "世界" "世界"
      "世界" "世界"
    ]
    ["a"]
  ]
  next:nil
}`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestHugeValuesAreCutAndMarked(t *testing.T) {
	numbers, table := make([]int, 1_000_000), map[int]int{}
	for i := range 200_000 {
		numbers[i], table[i] = i, i
	}
	numbers[len(numbers)-1] = -1
	var chain *holder
	var tree any = 0
	for range 100_000 {
		chain, tree = &holder{next: chain}, []any{tree, tree, tree, tree}
	}
	for _, c := range []struct {
		value any
		mark  string
	}{
		{numbers, "89 … 999900 more … 0 0 0 0 0 0 0 0 0 -1"},
		{table, "… 199900 more …"},
		{make([]struct{}, 1<<30), "… 1073741724 more …"},
		{strings.Repeat("世", 1_000_000), `世"… 2995002 more bytes`},
		{[]string{strings.Repeat("a", 9000), strings.Repeat("a", 9000), "b"}, "… 1 more …"},
		{chain, "next:…"},
		{tree, "… 3 more …"},
	} {
		got := pretty.Format(c.value, 80)
		if !strings.Contains(strings.Join(strings.Fields(got), " "), c.mark) || len(got) > 50_000 {
			t.Errorf("want %q in these %d bytes: %.300s", c.mark, len(got), got)
		}
	}
}
