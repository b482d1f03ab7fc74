package assist

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tensorrepl/tensorrepl"
)

// peerNames maps the folded name of a peer's op to our way of doing the same. It is read from the manual's
// tables, whose first column is ours. In the others, the name is what precedes any arguments: `torch.cat(xs)` gives cat.
var peerNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	called := regexp.MustCompile("`(?:\\w*\\.)*(\\w+)(?:\\([^`]*)?`")
	for line := range strings.Lines(tensorrepl.Peers()) {
		if row, isRow := strings.CutPrefix(line, "| `"); isRow {
			ours, theirs, _ := strings.Cut(row, " |")
			for _, match := range called.FindAllStringSubmatch(theirs, -1) {
				if name := fold(match[1]); names[name] == "" {
					names[name] = strings.ReplaceAll(ours, "`", "")
				}
			}
		}
	}
	return names
})

// isPeer reports whether name is how Python code usually refers to a peer.
func isPeer(name string) bool {
	return slices.Contains(strings.Fields("ak awkward tf tensorflow torch nn F rnn paddle fluid layers np numpy pa pc pyarrow jax jnp"), name)
}

// pythonHabits returns advice on a word that means something at a Python prompt, or "".
func pythonHabits(name string) string {
	return map[string]string{
		"None": "did you mean nil?", "null": "did you mean nil?",
		"help": "%help lists the commands, and ?name explains a name",
		"str":  "did you mean fmt.Sprint or string?", "float": "did you mean float64?",
	}[name]
}

// methodHabits returns the format of what stands in for a method of pandas or PyTorch, or "".
func methodHabits(name string) string {
	return map[string]string{
		"item": "%[1]s.Int(), %[1]s.Float() or %[1]s.Bool()", "columns": "%s.Fields()",
		"head": "ops.Slice(%s, ops.Whole, 0, 5)", "astype": "ops.Cast(%s, dtype)",
	}[fold(name)]
}
