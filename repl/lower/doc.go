// Package lower turns one checked function into the small subset of Go that yaegi runs correctly and quickly.
//
// Its input is go/ssa, which has already settled what the function means: generics are instantiated, constants
// folded, conversions explicit, and switch, range, methods, embedding and per-iteration variables reduced to jumps
// and calls. Its output is a function of plain assignments, gotos and calls of compiled functions, over the erased
// types of package rtype. So yaegi never sees a method, an interface, a defer with effects, a goroutine or a
// declaration that outlives a function.
//
// The passes run in this order, one to a file, and testdata holds a function before and after each:
//
//  1. order: delays reading variables until a statement's calls are done, as the compiler does. It comes first
//     because it works on go/ssa's instructions.
//  2. translate: replaces each instruction by statements. Its cases are in the files translate_*.go, and bounds.go
//     tells it which index checks it can leave out.
//  3. fold: moves loads and comparisons to their one use, to save copies. It needs each variable to be assigned
//     once, so it precedes phis.
//  4. phis: replaces φ-nodes by copies.
//  5. share: lets variables that are never live together be one, since yaegi allocates each on every call. That
//     also removes most of the copies.
//  6. direct: calls small functions through copies in the same interpreter. It duplicates calls, so it follows the
//     passes that count uses.
//  7. polls: adds the checks that let a goroutine be stopped.
//  8. sites: records where the function is before anything that can fault, polls included, for call stacks.
//
// Then print.go writes the result as source.
//
// What costs time in yaegi is each call of compiled code, which goes through reflect, and each variable and inner
// expression, which it allocates whenever the function starts. So flags are read where they lie, interfaces are made
// without a call where they can be, and the checks that precede a function are compiled code wrapped around it.
//
// It is not for other programs to import: its names may change in any release.
package lower
