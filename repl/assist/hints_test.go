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
