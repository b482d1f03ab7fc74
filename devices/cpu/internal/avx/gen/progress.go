package main

func progressKernels() {
	kernel("Progress", "(out, firsts, offsets *int, sequences, shift, step int)",
		"fills each of one or more sequences by counting in steps from its first plus shift. Nil firsts are zeros.", progress)
	kernel("Resolve", "(out, indices, groups, starts, ends *int, sequences int) (faults int)",
		"adds to each of one or more groups of indices the start of its sequence. Faults is 0 if all lie within those.", resolve)
	kernel("NonEmpty", "(out, offsets *int, sequences int) (count int)",
		"lists those of one or more sequences that are not empty.", nonEmpty)
	kernel("Scan", "(ends, lengths *int, n, sum int)", "sets each of n ends to sum plus the lengths up to and including its own.", scan)
}

// inRounds covers n numbers two vectors at a time, which spares most short sequences a mispredicted branch.
// The first of the cursors is written. All move on.
func inRounds(n integer, cursors []integer, each func(s span, offset int)) {
	const vectors = 2
	round := vectors * i64.count()
	cover := func(spans ...span) {
		for i, s := range spans {
			prefetch(at(cursors[0], farAhead+i*s.bytes))
			each(s, i*s.bytes)
		}
	}
	while(greater(n, imm(round)), func() {
		cover(whole(vectorBytes()), whole(vectorBytes()))
		advance(imm(8*round), cursors...)
		advance(imm(-round), n)
	})
	cover(firstItems(n, 8, vectorBytes(), vectors)...)
	for _, cursor := range cursors {
		set("LEAQ", element(cursor, n, 8), cursor)
	}
}

func progress() {
	to, firsts, offsets, step := argument("out"), argument("firsts"), argument("offsets"), repeated(8, parameter("step"))
	ramp := i64.add(i64.mul(load(vectorBytes(), constant(0, 1, 2, 3, 4, 5, 6, 7)), step), repeated(8, parameter("shift")))
	leap := i64.mul(i64.bits(uint64(i64.count())), step)
	countDown(argument("sequences"), func() {
		values := clone(ramp)
		when(nonZero(firsts), func() {
			assign(values, i64.add(values, repeated(8, at(firsts, 0))))
			advance(imm(8), firsts)
		})
		inRounds(minus(at(offsets, 8), at(offsets, 0)), []integer{to}, func(s span, offset int) {
			s.store(values, at(to, offset))
			assign(values, i64.add(values, leap))
		})
		advance(imm(8), offsets)
	})
}

func resolve() {
	to, from, groups, starts, ends := argument("out"), argument("indices"), argument("groups"), argument("starts"), argument("ends")
	faults := zeros() // in the signs
	countDown(argument("sequences"), func() {
		n, greatest := minus(at(groups, 8), at(groups, 0)), minus(minus(at(ends, 0), at(starts, 0)), imm(1))
		moveIf(isZero(n), n, greatest) // so that the zeros of a masked load pass
		start, limit := repeated(8, at(starts, 0)), repeated(8, computeIn(16, "VMOVQ", greatest))
		inRounds(n, []integer{to, from}, func(s span, offset int) {
			prefetch(at(from, farAhead+offset))
			indices := s.load(at(from, offset))
			assign(faults, or(faults, or(indices, i64.sub(limit, indices))))
			s.store(i64.add(indices, start), at(to, offset))
		})
		advance(imm(8), groups, starts, ends)
	})
	set("MOVQ", i64.bitsOf(i64.negative(faults)), result("faults"))
}

func nonEmpty() {
	out, count := argument("out"), copyOf(imm(0))
	eachOccupied(argument("offsets"), argument("sequences"), func(s integer) {
		set("MOVQ", s, element(out, count, 8))
		advance(imm(1), count)
	})
	set("MOVQ", count, result("count"))
}

func scan() {
	to, from, n, carry := argument("ends"), argument("lengths"), argument("n"), repeated(8, parameter("sum"))
	each := func(s span) {
		sums := s.load(at(from, 0))
		for lanes := 1; lanes < i64.count(); lanes *= 2 {
			sums = i64.add(sums, movedUp(sums, lanes))
		}
		s.store(i64.add(sums, carry), at(to, 0))
		assign(carry, i64.add(carry, lastLane(sums)))
	}
	while(atLeast(n, imm(i64.count())), func() {
		prefetch(at(from, farAhead))
		prefetch(at(to, farAhead))
		each(whole(vectorBytes()))
		advance(imm(vectorBytes()), from, to)
		advance(imm(-i64.count()), n)
	})
	when(nonZero(n), func() { each(firstItems(n, 8, vectorBytes(), 1)[0]) })
}

// movedUp moves 64-bit lanes up by a power of two, and brings in zeros.
func movedUp(v vector, lanes int) vector {
	if avx512 {
		return compute("VALIGNQ", imm(i64.count()-lanes), zeros(), v)
	}
	byTwo := compute("VPERM2I128", imm(0x08), v, v)
	if lanes == 2 {
		return byTwo
	}
	return compute("VPALIGNR", imm(8), byTwo, v)
}

// lastLane repeats the last of the 64-bit lanes.
func lastLane(v vector) vector {
	if avx512 {
		return compute("VPERMQ", v, i64.all(7))
	}
	return compute("VPERMQ", imm(0xFF), v)
}
