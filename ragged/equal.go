package ragged

import (
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// Equal reports whether two tensors have the same type, structure, nulls and values.
// NaN equals NaN, and the device plays no part.
func Equal(a, b *Tensor) bool { return array.Equal(both("Equal", a, b)) }

// Diff names the first places where two tensors differ, one a line. It is empty when they are [Equal].
// Before them it names a usual bug that accounts for the difference: the same items in another order,
// with the permutation; a moved boundary; a missing level; or a missing item.
func Diff(a, b *Tensor) string { return strings.Join(array.Diff(both("Diff", a, b)), "\n") }

func both(op fault.Op, a, b *Tensor) (*array.Array, *array.Array) {
	return (*array.Array)(a).Given(op, "a"), (*array.Array)(b).Given(op, "b")
}
