package main

import "github.com/mmcloughlin/avo/ir"

// input is an argument of an elementwise kernel.
type input struct {
	name   string
	size   int
	single string // the flag that says it is one element for all, if it may be
}

// formula returns a vector of results, and which of them it could not work out, or nil if it always can.
type formula func(operands []vector) (results vector, hard verdict)

// elementwise is the body of a kernel that fills n elements of dst, a vector of some lanes at a time.
// It stops after a vector with hard lanes, and reports where that starts and a bit for each.
func elementwise(width lanes, resultSize int, inputs []input, f formula) {
	count := width.count()
	to, left := argument("dst"), argument("n")
	sources, steps, operands := make([]integer, len(inputs)), make([]op, len(inputs)), make([]vector, len(inputs))
	for i, in := range inputs {
		sources[i], steps[i], operands[i] = argument(in.name), imm(count*in.size), newVector(count*in.size)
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
	spanOf := func(size int, partial bool) span {
		if partial {
			return firstItems(left, size, count*size, 1)[0]
		}
		return whole(count * size)
	}
	loadAll := func(partial bool) {
		for i, in := range inputs {
			assign(operands[i], spanOf(in.size, partial).load(at(sources[i], 0)))
		}
	}

	// The formula is emitted once. The last vector, which may be partial, joins and leaves it by jumps.
	var next, loaded, stored, streamed, lastLoad, lastStore, end ir.Label
	for _, l := range []*ir.Label{&next, &loaded, &stored, &streamed, &lastLoad, &lastStore, &end} {
		*l = newLabel()
	}
	few, hardBits := less(left, imm(count)), copyOf(imm(0))
	jumpIf(few, lastLoad)
	place(next)
	for _, source := range sources {
		prefetch(at(source, farAhead))
	}
	loadAll(false)
	place(loaded)
	results, hard := f(operands)
	if hard != nil {
		set("MOVQ", width.bitsOf(hard), hardBits)
	}
	jumpIf(few, lastStore)
	canStream := count*resultSize >= 16
	if canStream {
		jumpIf(flag("stream"), streamed)
	}
	store(count*resultSize, results, at(to, 0))
	place(stored)
	if hard != nil {
		jumpIf(nonZero(hardBits), end)
	}
	advance(imm(count*resultSize), to)
	for i, source := range sources {
		advance(steps[i], source)
	}
	advance(imm(-count), left)
	jumpIf(not(few), next)

	place(lastLoad)
	jumpIf(isZero(left), end)
	loadAll(true)
	jump(loaded)

	if canStream {
		place(streamed)
		stream(results, at(to, 0))
		jump(stored)
	}

	place(lastStore)
	spanOf(resultSize, true).store(results, at(to, 0))
	set("BZHIQ", left, hardBits, hardBits)

	place(end)
	set("MOVQ", minus(parameter("n"), left), result("at"))
	set("MOVQ", hardBits, result("hard"))
}
