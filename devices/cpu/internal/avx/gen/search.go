package main

func searchKernels() {
	for _, t := range []lanes{f32, f64, i32, i64} {
		kernel("Locate"+t.name, "(out *int, src, wanted *byte, offsets *int, sequences int)",
			"finds where each sequence first has NaN or what is wanted of it. Only an empty one has neither, and gives 0.\n"+
				"Src starts at offsets[0], and there is at least one sequence.", func() { locate(t) })
	}
}

// matches returns a bit for each lane of v that is NaN or equals wanted.
func (t lanes) matches(v, wanted vector) integer {
	const equal, unordered = 0, 3
	switch {
	case avx512:
		k, nan := registers.K(), registers.K()
		if set(t.packed("CMP"), imm(equal), wanted, v, k); t.float {
			set(t.packed("CMP"), imm(unordered), v, v, nan)
			set("KORW", nan, k, k)
		}
		return t.laneBits(k)
	case t.float:
		return t.laneBits(or(compute(t.packed("CMP"), imm(equal), wanted, v), compute(t.packed("CMP"), imm(unordered), v, v)))
	}
	return t.laneBits(compute(t.packed("CMPEQ"), wanted, v))
}

func locate(t lanes) {
	out, src, wanted, offsets := argument("out"), argument("src"), argument("wanted"), argument("offsets")
	countDown(parameter("sequences"), func() {
		length, extreme := minus(at(offsets, 8), at(offsets, 0)), repeated(t.size, at(wanted, 0))
		i, found, lastStart, done := copyOf(imm(0)), copyOf(imm(0)), minus(length, imm(t.count())), newLabel()
		while(less(i, lastStart), func() {
			set("MOVQ", t.matches(load(vectorBytes(), element(src, i, t.size)), extreme), found)
			jumpIf(nonZero(found), done)
			advance(imm(t.count()), i)
		})
		// The lanes past the end match, which gives an empty sequence its 0.
		rest := firstItems(minus(length, i), t.size, vectorBytes(), 1)[0].loadOver(element(src, i, t.size), extreme)
		set("MOVQ", t.matches(rest, extreme), found)
		place(done)
		update("TZCNTQ", found, found)
		set("MOVQ", addressOf(element(i, found, 1)), at(out, 0))
		set("LEAQ", element(src, length, t.size), src)
		advance(imm(8), out, offsets)
		advance(imm(t.size), wanted)
	})
}
