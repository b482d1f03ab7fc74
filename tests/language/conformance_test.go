package language_test

import (
	"bytes"
	"context"
	"encoding/json"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/repl/engine"
)

type conformanceCase struct {
	Name  string
	Cells []struct {
		Code, Stdout string
		Error        bool
	}
}

func conformanceCases(t *testing.T) (cases []conformanceCase) {
	data, err := os.ReadFile("../testdata/cells.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var c conformanceCase
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func TestConformance(t *testing.T) {
	for _, c := range conformanceCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			n := newNotebook(t, engine.Options{})
			for _, cell := range c.Cells {
				if got := n.run(cell.Code); got.stdout != cell.Stdout || (got.failure != nil) != cell.Error {
					t.Fatalf("%s\ngave\n%s\nwant (error: %v)\n%s", cell.Code, got, cell.Error, cell.Stdout)
				}
			}
		})
	}
}

// TestOneLongUntidyHistory runs every case in one engine, where they redefine each other's names, with a damaged copy
// before each cell. Whatever that means, it must end in a result or in an error about the user's code.
func TestOneLongUntidyHistory(t *testing.T) {
	testenv.RacesOnPurpose(t)
	rounds := 2
	if *sweep {
		rounds = 30
	}
	n, random, cases := newNotebook(t, engine.Options{}), rand.New(rand.NewPCG(1, 2)), conformanceCases(t)
	word, ours := regexp.MustCompile(`\w+|\s+|.`), regexp.MustCompile(`^compile error! ([^c]|.*runtime error)|internal error|not supported|reflect[.:]`)
	for range rounds {
		random.Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
		for _, c := range cases {
			for _, cell := range c.Cells {
				words := word.FindAllString(cell.Code, -1)
				i := random.IntN(len(words))
				unfinished := strings.Join(words[:i], "")
				n.Analyze(unfinished).Visible(len(unfinished))
				damaged := slices.Replace(words, i, i+1, []string{"", words[random.IntN(len(words))]}[random.IntN(2)])
				for _, code := range []string{strings.Join(damaged, ""), cell.Code} {
					ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
					if got := n.runWith(ctx, code); got.failure != nil && ours.MatchString(outcome{failure: got.failure}.String()) {
						t.Errorf("%s\ngave\n%.600s", code, outcome{failure: got.failure})
					}
					cancel()
				}
			}
		}
	}
}

func TestAFunctionThatDefersOutlivesManyCells(t *testing.T) {
	n := newNotebook(t, engine.Options{})
	n.must("func next(i int) (j int) { defer func() { j++ }(); return i }")
	for range 200 {
		n.must("1")
	}
	n.must("func twice(i int) int { return next(next(i)) }")
	n.expect("twice(1)", "3")
}

func TestGenericsOutliveManyCells(t *testing.T) {
	n := newNotebook(t, engine.Options{})
	n.must(`import "slices"
		type List[T any] []T
		func (l List[T]) Reversed() List[T] { l = slices.Clone(l); slices.Reverse(l); return l }
		func Of[T any](items ...T) List[T] { return items }`)
	n.must(`func Last[T any](items ...T) T { return Of(items...).Reversed()[0] }`)
	for range 200 {
		n.must("1")
	}
	n.expect("Last(true, false)", "false")
}
