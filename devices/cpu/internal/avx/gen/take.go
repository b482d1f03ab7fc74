package main

import "github.com/mmcloughlin/avo/operand"

func takeKernels() {
	kernel("LookUp", "(out, src *byte, starts *int, n, shift, last, size int, scattered bool)",
		"sets each of n elements of 1, 2, 4 or 8 bytes to that of src at its start plus shift, or at last if that is not from 0 to last.\n"+
			"Scattered is a hint that they are worth prefetching.", lookUp)
	kernel("TakeRows", "(out *byte, starts *int, n int, low, high uintptr, split, rowBytes, ahead int, stream bool)",
		"is [CopyRuns] for one or more single rows, of 1 byte or a multiple of 4. To stream, they are whole cache lines.", takeRows)
	kernel("Descend", "(firsts, ends, starts *int, n int, low, high uintptr, split, below int)",
		"notes where each of one or more sequences begins, and the running sum of their lengths. Their offsets are found as\n"+
			"the rows of [CopyRuns] are, and those from split on count from below.", descend)
}

func lookUp() {
	const round = cacheLine / 8
	to, src, starts, n, shift, last := argument("out"), argument("src"), argument("starts"), argument("n"), argument("shift"), argument("last")
	for _, size := range []int{1, 2, 4, 8} {
		some := func(count int) {
			for i := range count {
				position := copyOf(at(starts, 8*i))
				advance(shift, position)
				moveIf(condition{"CMPQ", position, last, "HI", "LS"}, last, position) // unsigned
				copyElement(size, at(to, i*size), element(src, position, size))
			}
			advance(imm(8*count), starts)
			advance(imm(size*count), to)
			advance(imm(-count), n)
		}
		rounds := func(ahead int) {
			while(atLeast(n, imm(round+ahead)), func() {
				prefetch(at(starts, farAhead))
				prefetch(at(to, farAhead))
				for i := range min(round, ahead) {
					prefetch(element(src, copyOf(at(starts, 8*(ahead+i))), size)) // a shift is seldom large
				}
				some(round)
			})
		}
		when(isZero(minus(parameter("size"), imm(size))), func() {
			when(flag("scattered"), func() { rounds(2 * indicesAhead) })
			rounds(0)
			while(nonZero(n), func() { some(1) })
		})
	}
}

// copyElement copies 1, 2, 4 or 8 bytes.
func copyElement(size int, to, from operand.Mem) {
	r := registers.GP64()
	set(map[int]string{1: "MOVBQZX", 2: "MOVWQZX", 4: "MOVLQZX", 8: "MOVQ"}[size], from, r)
	set(map[int]string{1: "MOVB", 2: "MOVW", 4: "MOVL", 8: "MOVQ"}[size], map[int]op{1: r.As8(), 2: r.As16(), 4: r.As32(), 8: r}[size], to)
}

// rowAt returns the address of a row of one of two sources.
func rowAt(index operand.Mem, rowBytes op) integer {
	row, origin := copyOf(index), argument("low")
	moveIf(atLeast(row, parameter("split")), parameter("high"), origin)
	update("IMULQ", rowBytes, row)
	advance(origin, row)
	return row
}

// eachRow gives body the place of each start, the address of its row, and that of a row some further on.
func eachRow(rowBytes, distance integer, body func(start operand.Mem, from, ahead integer)) {
	starts := argument("starts")
	last := addressOf(element(starts, argument("n"), 8).Offset(-8))
	doWhile(not(greater(starts, last)), func() {
		ahead := rowAt(at(smaller(addressOf(element(starts, distance, 8)), last), 0), rowBytes)
		body(at(starts, 0), rowAt(at(starts, 0), rowBytes), ahead)
		advance(imm(8), starts)
	})
}

func takeRows() {
	to, rowBytes, end := argument("out"), argument("rowBytes"), newLabel()
	all := func(copyRow func(from, ahead integer)) {
		eachRow(rowBytes, argument("ahead"), func(_ operand.Mem, from, ahead integer) {
			copyRow(from, ahead)
			advance(rowBytes, to)
		})
		jump(end)
	}
	when(flag("stream"), func() {
		all(func(from, ahead integer) {
			prefetch(element(ahead, rowBytes, 1).Offset(-1))
			cursor, size := copyOf(to), copyOf(rowBytes)
			doWhile(nonZero(size), func() { copyLines(cursor, from, ahead, size, 1, stream) })
		})
	})
	when(isZero(minus(rowBytes, imm(1))), func() {
		all(func(from, ahead integer) {
			prefetch(at(ahead, 0))
			copyElement(1, at(to, 0), at(from, 0))
		})
	})
	for size := 4; size <= vectorBytes(); size *= 2 {
		when(isZero(minus(rowBytes, imm(size))), func() {
			all(func(from, ahead integer) {
				prefetch(at(ahead, 0))
				prefetch(at(to, farAhead))
				store(size, load(size, at(from, 0)), at(to, 0))
			})
		})
	}
	shape := shapeOf(rowBytes)
	all(func(from, ahead integer) { shape.copy(to, from, ahead) })
	place(end)
}

func descend() {
	firsts, ends, sum := argument("firsts"), argument("ends"), copyOf(imm(0))
	eachRow(copyOf(imm(8)), copyOf(imm(indicesAhead)), func(start operand.Mem, offsets, ahead integer) {
		prefetch(at(ahead, 0))
		prefetch(at(ahead, 8))
		prefetch(at(firsts, farAhead))
		prefetch(at(ends, farAhead))
		first, below := copyOf(at(offsets, 0)), copyOf(imm(0))
		advance(minus(at(offsets, 8), first), sum)
		moveIf(atLeast(copyOf(start), parameter("split")), parameter("below"), below)
		advance(below, first)
		set("MOVQ", first, at(firsts, 0))
		set("MOVQ", sum, at(ends, 0))
		advance(imm(8), firsts, ends)
	})
}
