package main

import "math"

func searchKernels() {
	for _, t := range []lanes{f32, f64, i32, i64} {
		kernel("Locate"+t.name, "(out *int, src *byte, offsets *int, sequences int, least bool)",
			"finds where each sequence first has NaN, or else its greatest or least value. An empty one gives 0.\n"+
				"Src starts at offsets[0], and there is at least one sequence.", func() {
				either(flag("least"), func() { locate(t, "MIN") }, func() { locate(t, "MAX") })
			})
	}
}

// throughout combines the lanes of v into every one of them.
func (s shuffler) throughout(v vector, combine func(a, b vector) vector) vector {
	for flip := s.count() / 2; flip > 0; flip /= 2 {
		v = combine(v, s.swapped(v, flip))
	}
	return v
}

// locate reads a sequence once for its extreme, and again, from the cache, for where that is.
func locate(t lanes, which string) {
	out, src, offsets, s := argument("out"), argument("src"), argument("offsets"), newShuffler(t)
	better := func(a, b vector) vector {
		if t.float { // NaN is looked for apart
			return compute(t.packed(which), b, a)
		}
		return t.extreme(which, a, b)
	}
	isNaN := func(v vector) verdict { return t.compare(differs, v, v) }
	worst := t.greatestInteger()
	if t.float {
		worst = t.all(math.Inf(1))
	}
	if which == "MAX" && t.float {
		worst = t.all(math.Inf(-1))
	} else if which == "MAX" {
		worst = xor(worst, t.all(-1))
	}
	s.throughout(worst, better) // loads the permutations, outside the loop

	countDown(parameter("sequences"), func() {
		// The last vector of a sequence is the only one that may be short.
		length, lastStart, i := minus(at(offsets, 8), at(offsets, 0)), copyOf(imm(0)), copyOf(imm(0))
		moveIf(nonZero(length), minus(length, imm(1)), lastStart)
		update("ANDQ", imm(-t.count()), lastStart)
		lastVector := firstItems(minus(length, lastStart), t.size, vectorBytes(), 1)[0].loadOver(element(src, lastStart, t.size), worst)
		found, done := copyOf(imm(0)), newLabel()
		// Going backwards through all of it is quicker than a mispredicted stop.
		first := func(matches func(v vector) verdict) {
			set("MOVQ", t.bitsOf(matches(lastVector)), found)
			j := copyOf(i)
			while(nonZero(j), func() {
				advance(imm(-t.count()), j)
				bits := t.bitsOf(matches(load(vectorBytes(), element(src, j, t.size))))
				moveIf(nonZero(bits), bits, found)
				moveIf(nonZero(bits), j, i)
			})
			jump(done)
		}

		prefetch(element(src, lastStart, t.size).Offset(farAhead))
		best, spoiled := clone(lastVector), clone(lastVector)
		while(less(i, lastStart), func() {
			v := load(vectorBytes(), element(src, i, t.size))
			prefetch(element(src, i, t.size).Offset(farAhead))
			if assign(best, better(best, v)); t.float {
				assign(spoiled, t.choose(isNaN(v), v, spoiled))
			}
			advance(imm(t.count()), i)
		})
		if t.float {
			when(nonZero(t.bitsOf(isNaN(spoiled))), func() { first(isNaN) })
		}
		extreme := s.throughout(best, better)
		first(func(v vector) verdict { return t.compare(equals, v, extreme) })
		place(done)
		update("TZCNTQ", found, found)
		set("MOVQ", addressOf(element(i, found, 1)), at(out, 0))
		set("LEAQ", element(src, length, t.size), src)
		advance(imm(8), out, offsets)
	})
}
