package main

import "github.com/mmcloughlin/avo/operand"

func spreadKernels() {
	declare("// ExpandSlack is how many bytes [Expand] may write past its result, which spares it masks and branches.\nconst ExpandSlack = 128\n\n")
	kernel("Expand", "(out, rows *byte, offsets *int, sequences, rowBytes int, brief, stream bool)",
		"repeats each of the rows for every row of its sequence. RowBytes is 1 or a multiple of 4.\n"+
			"Brief is a hint that few sequences hold over 32 bytes. To stream, the rows are whole cache lines.", expand)
	kernel("Permute", "(out, src *byte, patterns *int32, copies, vectors int, stream bool)",
		"turns each of one or more vectors of src into some copies, whose words of four bytes are chosen by as many patterns.", permute)
	kernel("CopyRows", "(out, src *byte, outStep, srcStep, rows, rowBytes int)",
		"copies rows that are some bytes apart. No size is 0, and rowBytes is a multiple of 4.", copyRows)
}

// rowShape is a row of a multiple of 4 bytes, as a body of whole vectors and a last one that may be partial.
type rowShape struct {
	body integer
	last span
}

func shapeOf(rowBytes integer) rowShape {
	body := minus(rowBytes, imm(1))
	update("ANDQ", imm(-vectorBytes()), body)
	words := minus(rowBytes, body)
	update("SHRQ", imm(2), words)
	return rowShape{body, firstItems(words, 4, vectorBytes(), 1)[0]}
}

func (r rowShape) copyBody(to, from integer, each func(i integer)) {
	i := copyOf(imm(0))
	while(less(i, r.body), func() {
		each(i)
		storeOnward(load(vectorBytes(), element(from, i, 1)), element(to, i, 1))
		advance(imm(vectorBytes()), i)
	})
}

// copy copies a row, and prefetches another.
func (r rowShape) copy(to, from, ahead integer) {
	r.copyBody(to, from, func(i integer) { prefetch(element(ahead, i, 1)) })
	prefetch(element(ahead, r.body, 1))
	prefetch(element(to, r.body, 1).Offset(farAhead))
	r.last.store(r.last.load(element(from, r.body, 1)), element(to, r.body, 1))
}

func copyRows() {
	to, from, row := argument("out"), argument("src"), shapeOf(argument("rowBytes"))
	outStep, srcStep := argument("outStep"), argument("srcStep")
	ahead := times(srcStep, imm(2*rowsAhead))
	advance(from, ahead)
	countDown(argument("rows"), func() {
		row.copy(to, from, ahead)
		advance(outStep, to)
		advance(srcStep, from, ahead)
	})
}

func permute() {
	to, from, end := argument("out"), argument("src"), times(parameter("copies"), copyOf(imm(vectorBytes())))
	advance(parameter("patterns"), end)
	all := func(write func(vector, operand.Mem)) func() {
		return func() {
			countDown(argument("vectors"), func() {
				prefetch(at(from, farAhead))
				pattern, words := argument("patterns"), load(vectorBytes(), at(from, 0))
				doWhile(less(pattern, end), func() {
					write(compute("VPERMD", words, load(vectorBytes(), at(pattern, 0))), at(to, 0))
					advance(imm(vectorBytes()), pattern, to)
				})
				advance(imm(vectorBytes()), from)
			})
		}
	}
	either(flag("stream"), all(stream), all(storeOnward))
}

func expand() {
	to, row, offsets, rowBytes := argument("out"), argument("rows"), argument("offsets"), argument("rowBytes")
	end := newLabel()
	eachSequence := func(fill func(cursor integer)) {
		countDown(argument("sequences"), func() {
			cursor := copyOf(to)
			advance(times(minus(at(offsets, 8), at(offsets, 0)), rowBytes), to)
			fill(cursor)
			advance(rowBytes, row)
			advance(imm(8), offsets)
		})
		jump(end)
	}
	for _, size := range []int{1, 4, 8} {
		// Even an empty sequence gets a round, which the next overwrites.
		inRounds := func(bytes int) func() {
			return func() {
				eachSequence(func(cursor integer) {
					v, each := repeated(size, at(row, 0)), min(bytes, vectorBytes())
					doWhile(less(cursor, to), func() {
						for i := 0; i < bytes; i += each {
							if i%cacheLine == 0 {
								prefetch(at(cursor, farAhead+i))
							}
							store(each, v, at(cursor, i))
						}
						advance(imm(bytes), cursor)
					})
				})
			}
		}
		when(isZero(minus(rowBytes, imm(size))), func() {
			when(flag("brief"), inRounds(32))
			inRounds(2 * cacheLine)()
		})
	}
	when(flag("stream"), func() {
		eachSequence(func(cursor integer) {
			while(less(cursor, to), func() {
				from, ahead, size := copyOf(row), addressOf(element(row, rowBytes, 1)), copyOf(rowBytes)
				doWhile(nonZero(size), func() { copyLines(cursor, from, ahead, size, 1, stream) })
			})
		})
	})
	shape := shapeOf(rowBytes)
	eachSequence(func(cursor integer) {
		tail := shape.last.load(element(row, shape.body, 1))
		while(less(cursor, to), func() {
			shape.copyBody(cursor, row, func(integer) {})
			storeOnward(tail, element(cursor, shape.body, 1))
			advance(rowBytes, cursor)
		})
	})
	place(end)
}
