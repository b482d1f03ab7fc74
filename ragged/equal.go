package ragged

import (
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// Equal reports whether two tensors have the same type, structure, nulls and values.
// NaN equals NaN, and the device plays no part.
func Equal(a, b *Tensor) bool { return len(differences("Equal", a, b, 1)) == 0 }

// Diff names the first places where two tensors differ, one a line. It is empty when they are [Equal].
func Diff(a, b *Tensor) string {
	const shown = 5
	found := differences("Diff", a, b, shown+1)
	if len(found) > shown {
		found[shown] = "… and more"
	}
	return strings.Join(found, "\n")
}

func differences(op fault.Op, a, b *Tensor, limit int) []string {
	return array.Diff((*array.Array)(a).Given(op, "a"), (*array.Array)(b).Given(op, "b"), limit)
}
