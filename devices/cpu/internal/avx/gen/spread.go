package main

func spreadKernels() {
	declare("// ExpandSlack is how many bytes [Expand] may write past its result, which spares it masks and branches.\nconst ExpandSlack = 128\n\n")
	kernel("Expand", "(out, rows *byte, offsets *int, sequences, rowBytes int)",
		"repeats each of the rows for every row of its sequence. RowBytes is 1 or a multiple of 4.", expand)
}

func expand() {
	to, row, offsets, rowBytes := argument("out"), argument("rows"), argument("offsets"), argument("rowBytes")
	eachSequence := func(fill func(cursor integer)) {
		countDown(argument("sequences"), func() {
			cursor := copyOf(to)
			advance(times(minus(at(offsets, 8), at(offsets, 0)), rowBytes), to)
			fill(cursor)
			advance(rowBytes, row)
			advance(imm(8), offsets)
		})
	}
	end := newLabel()
	for _, size := range []int{1, 4, 8} {
		when(isZero(minus(rowBytes, imm(size))), func() {
			eachSequence(func(cursor integer) {
				v := repeated(size, at(row, 0))
				doWhile(less(cursor, to), func() {
					for i := 0; i < 2*cacheLine; i += vectorBytes() {
						storeWhole(v, at(cursor, i))
					}
					advance(imm(2*cacheLine), cursor)
				})
			})
			jump(end)
		})
	}
	// A row is some whole vectors, and a last one that may be partial.
	body := minus(rowBytes, imm(1))
	update("ANDQ", imm(-vectorBytes()), body)
	words := minus(rowBytes, body)
	update("SHRQ", imm(2), words)
	last := firstItems(words, 4, vectorBytes(), 1)[0]
	eachSequence(func(cursor integer) {
		tail := last.load(element(row, body, 1))
		while(less(cursor, to), func() {
			i := copyOf(imm(0))
			while(less(i, body), func() {
				storeWhole(load(vectorBytes(), element(row, i, 1)), element(cursor, i, 1))
				advance(imm(vectorBytes()), i)
			})
			storeWhole(tail, element(cursor, body, 1))
			advance(rowBytes, cursor)
		})
	})
	place(end)
}
