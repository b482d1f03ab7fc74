package main

func progressKernels() {
	kernel("Progress", "(out, firsts, offsets *int, sequences, shift, step int)",
		"fills each of one or more sequences by counting in steps from its first plus shift. Nil firsts are zeros.", progress)
}

func progress() {
	const vectors = 2 // that a round writes, which spares most short sequences a mispredicted branch
	to, firsts, offsets := argument("out"), argument("firsts"), argument("offsets")
	step, round := repeated(8, parameter("step")), vectors*i64.count()
	ramp := i64.add(i64.mul(load(vectorBytes(), constant(0, 1, 2, 3, 4, 5, 6, 7)), step), repeated(8, parameter("shift")))
	leap := i64.mul(i64.bits(uint64(i64.count())), step)
	countDown(argument("sequences"), func() {
		values, left := clone(ramp), minus(at(offsets, 8), at(offsets, 0))
		when(nonZero(firsts), func() {
			assign(values, i64.add(values, repeated(8, at(firsts, 0))))
			advance(imm(8), firsts)
		})
		write := func(spans ...span) {
			for i, s := range spans {
				s.store(values, at(to, i*vectorBytes()))
				assign(values, i64.add(values, leap))
			}
		}
		while(greater(left, imm(round)), func() {
			write(whole(vectorBytes()), whole(vectorBytes()))
			advance(imm(8*round), to)
			advance(imm(-round), left)
		})
		write(firstItems(left, 8, vectorBytes(), vectors)...)
		set("LEAQ", element(to, left, 8), to)
		advance(imm(8), offsets)
	})
}
