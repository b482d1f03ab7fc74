package assist_test

import (
	"strings"
	"testing"
)

func TestHints(t *testing.T) {
	a, _ := newAssistant(t)
	for code, want := range map[string]string{
		"‸evnets.Len()":                    "did you mean events?",
		"‸tabel":                           "did you mean table?",
		"func f(count int) { _ = ‸cuont }": "did you mean count?",
		"ops.‸Gahter(x, 0)":                "did you mean ops.Gather?",
		"ops.‸gather(x, 0)":                "did you mean ops.Gather?",
		"ops.‸scatter_add(x)":              "did you mean ops.ScatterAdd?",
		"x.‸shape":                         "did you mean x.Shape?",
		"docs[0].‸titel":                   "did you mean docs[0].title?",
		"doc{‸titel: 1}":                   "did you mean title?",
		"‸Gather(x, 0)":                    "did you mean ops.Gather?",
		"‸Reorderr(x, 0)":                  "did you mean ops.Reorder?",
		"x.‸Gather(0)":                     "did you mean ops.Gather?",
		"ops.‸FromLengths(x)":              "did you mean ragged.FromLengths?",
		"‸True":                            "did you mean true?",
		"y := ‸None":                       "did you mean nil?",

		"‸sequence_pool(x)":                   "did you mean ops.Sum, ops.Mean, ops.Max, ops.SqrtN, ops.First or ops.Last?",
		"ops.‸IndexSelect(x, 0)":              "did you mean ops.Gather?",
		"ops.‸TensorListStack(x)":             "did you mean ops.ListStack?",
		"x.‸to_list()":                        "did you mean x.Nested()?",
		"‸ak.flatten(x)":                      "did you mean ops.Flatten?",
		"‸torch.nn.utils.rnn.pad_sequence(x)": "did you mean ops.Pad?",
		"‸np.einsum(x)":                       "this is Go, without np; ?ops lists the ops",

		"‸sort.Ints(nil)": `first import "sort"`,
		"‸rand.IntN(3)":   `first import "math/rand/v2"`,

		"events.‸met":               `did you mean events.Field("met")?`,
		`events.Field("muons").‸Pt`: `did you mean events.Field("muons").Field("pt")?`,
		"events.‸Columns()":         "did you mean events.Fields()?",
		"x.‸item()":                 "did you mean x.Int(), x.Float() or x.Bool()?",
		"max(‸x)":                   "did you mean ops.Max(x, ops.Whole)?",
		"‸x[1:]":                    "did you mean ops.Slice(x, ops.Whole, 1, x.Len())?",
		"‸x[:2]":                    "did you mean ops.Slice(x, ops.Whole, 0, 2)?",

		`y := ‸tensorio.Load("a")`:   "use tensorio.MustLoad, or take the error too: y, err := …",
		"ops.Gather(x‸)":             "the call is ops.Gather(x *ragged.Tensor, indices any)",
		"ops.Cast(x, ‸float64)":      "did you mean ragged.Float64?",
		`ops.Cast(x, ‸"int")`:        "did you mean ragged.Int64?",
		"ops.Gather(‸docs, x)":       "did you mean ragged.Of(docs)?",
		"x.At(0, ‸ops.ArgMax(x, 0))": "if it is a scalar, use ops.ArgMax(x, 0).Int()",
		"float64(‸x)":                "if it is a scalar, use x.Float()",
		"if ‸x {}":                   "if it is a scalar, use x.Bool()",
		"docs[0].retitle(‸)":         "",
		"ops.Max(x‸)": "the call is ops.Max(x *ragged.Tensor, level int)\n" +
			"a level is 0 for each outermost sequence, -1 for each innermost one, or ops.Whole for all the items",

		"‸x[0]":                   "did you mean x.At(0)?",
		`‸events["met"]`:          `did you mean events.Field("met")?`,
		"‸x + x":                  "did you mean ops.Add(x, x)?",
		"x.At(0) > ‸2":            "did you mean ops.Greater(x.At(0), 2)?",
		"‸x.Values()[x]":          "did you mean ops.Gather(x.Values(), x)?",
		"‸2 * x":                  "did you mean ops.Mul(2, x)?",
		"‸x[x > 2]":               "did you mean ops.Filter(x, x > 2)?",
		"‸torch.tensor(1)":        "did you mean ragged.Of?",
		"var t ‸Tensor":           "did you mean ragged.Tensor?",
		"‸size":                   "",
		`import ‸"encoding/jsno"`: "did you mean encoding/json?",
		`import ‸"json"`:          "did you mean encoding/json?",
		"len(‸x)":                 "did you mean x.Len()?",
		"for range ‸x {}":         "use for i := range x.Len(), with x.At(i)",
		"‸y":                      "",
		"‸completelyNew(1)":       "",
		"docs[0].‸take()":         "",
		"var n int = ‸x":          "",
	} {
		if got := strings.Join(a.Hints(marked(code)), "\n"); got != want {
			t.Errorf("%q gives %q, want %q", code, got, want)
		}
	}
}
