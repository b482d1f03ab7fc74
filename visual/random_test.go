package visual_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

var seeds = flag.Int("seeds", 150, "how many random tensors to draw")

// randomTensor returns n items of a type up to depth deep.
func randomTensor(r *rand.Rand, n, depth int) *ragged.Tensor {
	switch choice := r.IntN(6); {
	case depth > 0 && choice < 3:
		lengths, total := make([]int, n), 0
		for i := range lengths {
			lengths[i] = r.IntN(1 + r.IntN(2+200/(n+5)))
			total += lengths[i]
		}
		inner := randomTensor(r, total, depth-1)
		if x := ragged.FromLengths(inner, lengths); choice > 0 || inner.Levels() > 0 {
			return x
		}
		// The last row of an empty sequence is null.
		return ops.Last(ragged.FromLengths(inner, lengths))
	case depth > 0 && choice == 3:
		var fields []any
		for k := range 1 + r.IntN(4) {
			fields = append(fields, fmt.Sprint([]string{"a", "名前", "two words"}[r.IntN(3)], k), randomTensor(r, n, depth-1))
		}
		return ragged.Record(fields...)
	case choice%2 == 0:
		words := make([]string, n)
		for i := range words {
			words[i] = strings.Repeat([]string{"", "ab", "日本", "e\u0301", "\n", "👩‍🔬"}[r.IntN(6)], r.IntN(1+r.IntN(30)))
		}
		return ragged.Of(words)
	}
	shape, size := []int{n}, n
	for range r.IntN(3) {
		shape = append(shape, r.IntN(7))
		size *= shape[len(shape)-1]
	}
	values := make([]float64, size)
	for i := range values {
		values[i] = []float64{0, r.NormFloat64(), float64(r.IntN(1000)), math.NaN()}[r.IntN(4)]
	}
	return ragged.Dense(values, shape...)
}

func TestAnyTensorFitsAnyWindow(t *testing.T) {
	escapes := regexp.MustCompile("\x1b\\[[0-9;]*m")
	lastResort := regexp.MustCompile(`…\+[\d,]+c$`)
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		x := randomTensor(r, r.IntN(1+r.IntN(60)), 4)
		indices := make([]int, r.IntN(2*x.Len()+1))
		for i := range indices {
			indices[i] = r.IntN(x.Len())
		}
		values := []any{x, ragged.Bundle("x", x), ops.ListFromTensor(x), visual.Structure(x), visual.Gather(x, indices)}
		if x.Len() > 0 {
			values = append(values, x.At(0))
		}
		if x.Levels() > 0 {
			values = append(values, ops.Rank(x, 0), visual.Lengths(x), reorder(x))
		}
		// The charts of values take only some types.
		for _, chart := range []func(any) *visual.Chart{visual.Histogram, visual.HeatMap, func(v any) *visual.Chart { return visual.Line(v) }} {
			_ = ragged.Try(func() { values = append(values, chart(x)) })
		}
		values = append(values, visual.Offsets(x, indices), visual.Offsets(x, indices, []int{0, r.IntN(99) - 9, x.Len()}))
		for _, v := range values {
			m := display.Medium{Width: 20 + r.IntN(120), Height: r.IntN(50), Rich: true, Color: true}
			colored, _ := render(t, v, m)
			m.Rich, m.Color = false, false
			text, _ := render(t, v, m)
			if escapes.ReplaceAllString(colored, "") != text {
				t.Fatalf("seed %d: colour changes the text of a %T:\n%s", seed, v, colored)
			}
			for line := range strings.SplitSeq(text, "\n") {
				// Every cut has a count, and only a narrow window needs the last resort of counting columns.
				if width := uniseg.StringWidth(line); width > m.Width || width >= m.Width-1 && strings.HasSuffix(line, "…") || m.Width >= 80 && width > m.Width-5 && lastResort.MatchString(line) {
					t.Fatalf("seed %d: a %T does not fit in %d columns:\n%s", seed, v, m.Width, text)
				}
			}
		}
	}
}

func TestCheckGivesThePermutationOfAnyShuffledTensor(t *testing.T) {
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		x := randomTensor(r, r.IntN(8), 4)
		shuffled := ops.Gather(x, r.Perm(x.Len()))
		verdict := visual.Check(x, shuffled)
		if same := fmt.Sprintf("%#v", x.Nested()) == fmt.Sprintf("%#v", shuffled.Nested()); verdict.Right() != same {
			t.Fatalf("seed %d: %v against %v:\n%v", seed, x, shuffled, verdict)
		} else if same {
			continue
		}
		_, rest, _ := strings.Cut(verdict.String(), "b is a gathered at [")
		list, _, _ := strings.Cut(rest, "]")
		var order []int
		if err := json.Unmarshal([]byte("["+strings.Join(strings.Fields(list), ",")+"]"), &order); err != nil || !ragged.Equal(ops.Gather(x, order), shuffled) {
			t.Fatalf("seed %d: %v does not turn %v into %v:\n%v", seed, order, x, shuffled, verdict)
		}
	}
}
