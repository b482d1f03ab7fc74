// Package ops is the library of sequence ops on ragged tensors.
//
// An op returns a new value and leaves its arguments alone. It runs on the device of its inputs, and on
// the CPU its result is complete when it returns. An argument of type any, for indices, masks, lengths
// or operands, takes a tensor or a Go value. Level 0 is the outermost and -1 the innermost;
// [Whole] and [Columns] reach above and below those. A nested mask, or nested keys, bring their own level.
//
// Nothing is promoted, clamped or moved silently: misuse panics with a [*ragged.Error], which
// [ragged.Try] recovers. Every op on floats has a gradient; see [Grad] and [VJP].
package ops
