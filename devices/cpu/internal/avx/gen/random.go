package main

import "fmt"

// The constants of SplitMix64: what its state goes up by, and what it is scrambled with.
const streamStep, firstMixer, secondMixer = 0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9, 0x94d049bb133111eb

func randomKernels() {
	for _, t := range []lanes{f32, f64} {
		kernel(fmt.Sprint("Uniform", 8*t.size), "(dst *byte, n int, state, kept uint64, stream bool) "+mapResults,
			"fills n floats with the next draws of SplitMix64, as fractions of which only some bits are kept.\n"+
				"It is like a [Map] that never stops.", func() { uniform(t) })
	}
}

func uniform(t lanes) {
	states := i64.add(repeated(8, parameter("state")), i64.mul(load(vectorBytes(), constant(1, 2, 3, 4, 5, 6, 7, 8)), i64.bits(streamStep)))
	leap, kept := i64.bits(streamStep*uint64(i64.count())), repeated(8, parameter("kept"))
	first, second := i64.bits(firstMixer), i64.bits(secondMixer)
	stir := func(z vector, by imm) vector { return xor(z, i64.shiftRight(z, by)) }
	elementwise(pace{i64, 1}, t.size, nil, func([]vector) (vector, verdict) {
		z := and(stir(i64.mul(stir(i64.mul(stir(states, 30), first), 27), second), 31), kept)
		assign(states, i64.add(states, leap))
		// Each half becomes the last digits of a float in which they have the right worth.
		high, low := or(i64.shiftRight(z, 32), f64.all(0x1p20)), or(and(z, i64.bits(1<<32-1)), f64.all(0x1p-12))
		fraction, _ := fromFloat64(t, f64.add(f64.sub(high, f64.all(0x1p20+0x1p-12)), low))
		return fraction, nil
	})
}
