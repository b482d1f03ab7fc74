// Package ragged holds the values that the ops work on.
//
// A [Tensor] is zero or more levels of offsets, outermost first, over rows. Rows are dense, of any
// trailing shape, or are records whose fields are tensors in turn. Rows and sequences may be null. The
// items of a tensor are the entries of its outermost level, or its rows if it has no level. A [List] is
// TensorFlow's TensorList.
//
// Values are immutable and safe to share between goroutines: constructors copy their input, and every
// slice returned is a copy. Misuse panics with an [*Error], so that calls nest at a prompt; [Try] turns
// that into an ordinary error.
package ragged
