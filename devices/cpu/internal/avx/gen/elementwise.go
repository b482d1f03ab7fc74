package main

import "slices"

// input is an argument of an elementwise kernel.
type input struct {
	name   string
	size   int
	single string // the flag that says it is one element for all, if it may be
}

// formula returns a vector of results, and which of them it could not work out, or nil if it always can.
type formula func(operands []vector) (results vector, hard verdict)

// pace is how much a kernel takes at each turn: some vectors, each of as many elements as there are lanes of a type.
type pace struct {
	lanes   lanes
	vectors int
}

// elementwise is the body of a kernel that fills n elements of dst.
// It stops after a turn with hard lanes, and reports where that starts and a bit for each.
func elementwise(p pace, resultSize int, inputs []input, f formula) {
	each := p.lanes.count()
	count, to, left := each*p.vectors, argument("dst"), argument("n")
	sources, steps, operands := make([]integer, len(inputs)), make([]op, len(inputs)), make([][]vector, p.vectors)
	for i, in := range inputs {
		sources[i], steps[i] = argument(in.name), imm(each*in.size)
		for v := range operands {
			operands[v] = append(operands[v], newVector(each*in.size))
		}
		if in.single != "" {
			steps[i] = copyOf(steps[i])
			when(flag(in.single), func() {
				line := stackLine(i)
				storeWhole(repeated(in.size, at(sources[i], 0)), at(line, 0))
				set("MOVQ", line, sources[i])
				set("MOVQ", imm(0), steps[i])
			})
		}
	}
	spansOf := func(size int, partial bool) []span {
		if partial {
			return firstItems(left, size, each*size, p.vectors)
		}
		return slices.Repeat([]span{whole(each * size)}, p.vectors)
	}
	loadAll := func(partial bool) {
		for i, in := range inputs {
			for v, s := range spansOf(in.size, partial) {
				if !partial && v*s.bytes%cacheLine == 0 {
					prefetch(at(sources[i], farAhead))
				}
				assign(operands[v][i], s.load(at(sources[i], 0)))
				advance(steps[i], sources[i])
			}
		}
	}
	results, hard := make([]vector, p.vectors), make([]verdict, p.vectors)
	storeAll := func(partial bool) {
		for v, s := range spansOf(resultSize, partial) {
			s.store(results[v], at(to, v*s.bytes))
		}
	}

	// The formula is emitted once. The last turn, which may be partial, joins and leaves it by jumps.
	next, loaded, stored, streamed, lastLoad, lastStore, end := newLabel(), newLabel(), newLabel(), newLabel(), newLabel(), newLabel(), newLabel()
	few, hardBits, canStream := less(left, imm(count)), copyOf(imm(0)), each*resultSize >= 16
	jumpIf(few, lastLoad)
	place(next)
	loadAll(false)
	place(loaded)
	interleave(p.vectors, func(v int) { results[v], hard[v] = f(operands[v]) })
	if hard[0] != nil {
		for _, lanes := range slices.Backward(hard) {
			update("SHLQ", imm(each), hardBits)
			update("ORQ", p.lanes.bitsOf(lanes), hardBits)
		}
	}
	jumpIf(few, lastStore)
	if canStream {
		jumpIf(flag("stream"), streamed)
	}
	for i := 0; i < count*resultSize; i += cacheLine {
		prefetch(at(to, farAhead+i)) // a new result is seldom in the cache, and stores alone fetch too few lines at once
	}
	storeAll(false)
	place(stored)
	if hard[0] != nil {
		jumpIf(nonZero(hardBits), end)
	}
	advance(imm(count*resultSize), to)
	advance(imm(-count), left)
	jumpIf(not(few), next)

	place(lastLoad)
	jumpIf(isZero(left), end)
	loadAll(true)
	jump(loaded)

	if canStream {
		place(streamed)
		for v, result := range results {
			stream(result, at(to, v*each*resultSize))
		}
		jump(stored)
	}

	place(lastStore)
	storeAll(true)
	set("BZHIQ", left, hardBits, hardBits)

	place(end)
	set("MOVQ", minus(parameter("n"), left), result("at"))
	set("MOVQ", hardBits, result("hard"))
}
