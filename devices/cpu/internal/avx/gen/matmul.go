package main

import "fmt"

// tileRows rows of results, of four vectors in AVX-512 and two in AVX2, fill the registers.
const tileRows = 6

func matMulKernels() {
	declare(fmt.Sprintf("// TileRows is how many rows of a product are worked out together.\nconst TileRows = %d\n\n", tileRows))
	for _, t := range []lanes{f32, f64} {
		kernel(fmt.Sprint("Multiply", 8*t.size), "(out, a, b *byte, rowStep, columnStep, bStep, outStep, rows, width, depth int, add bool)",
			"sets out to the product of a and b, or adds that to it. No size is 0, and the steps are in bytes.", func() { multiply(t) })
		kernel(fmt.Sprint("Transpose", 8*t.size), "(out, src *byte, outStep, srcStep, rows, columns int)",
			"turns rows of src into columns of out. Both sizes are whole multiples of 32 bytes, and the steps are in bytes.", func() { transpose(t) })
	}
}

// multiply goes across the product in strips of columns, and down each in tiles.
func multiply(t lanes) {
	most, end := byTier(4, 2), newLabel()
	while(atLeast(parameter("width"), imm(most*t.count())), func() {
		strip(t, most, whole(vectorBytes()))
		update("ADDQ", imm(most*vectorBytes()), parameter("out"))
		update("ADDQ", imm(most*vectorBytes()), parameter("b"))
		update("SUBQ", imm(most*t.count()), parameter("width"))
	})
	for vectors := most; vectors >= 1; vectors-- {
		before := imm((vectors - 1) * t.count())
		when(greater(parameter("width"), before), func() {
			strip(t, vectors, firstItems(minus(parameter("width"), before), t.size, vectorBytes(), 1)[0])
			jump(end)
		})
	}
	place(end)
}

// strip works out some vectors of every row, of which the last has the given span.
func strip(t lanes, vectors int, last span) {
	spanOf := func(i int) span {
		if i == vectors-1 {
			return last
		}
		return whole(vectorBytes())
	}
	top, end := copyOf(imm(0)), newLabel()
	doWhile(less(top, parameter("rows")), func() {
		// A row that the tile lacks repeats its last one, and is not stored.
		lastRow := minus(minus(parameter("rows"), top), imm(1))
		var rows [tileRows]integer
		var sums [tileRows][]vector
		for i := range rows {
			rows[i] = times(smaller(imm(i), lastRow), parameter("rowStep"))
			for range vectors {
				sums[i] = append(sums[i], zeros())
			}
		}
		a, b, columnStep, bStep := times(top, parameter("rowStep")), argument("b"), argument("columnStep"), argument("bStep")
		advance(parameter("a"), a)
		next := times(parameter("rowStep"), imm(2*tileRows))
		advance(a, next)
		countDown(argument("depth"), func() {
			prefetch(at(next, 0)) // all of a later tile, if the rows of a are adjacent
			advance(imm(tileRows*t.size), next)
			var across []vector
			for j := range vectors {
				across = append(across, spanOf(j).load(at(b, j*vectorBytes())))
			}
			for i, row := range rows {
				factor := repeated(t.size, element(a, row, 1))
				for j, v := range across {
					t.addProduct(sums[i][j], v, factor)
				}
			}
			advance(columnStep, a)
			advance(bStep, b)
		})
		to := times(top, parameter("outStep"))
		advance(parameter("out"), to)
		ahead := times(parameter("outStep"), imm(2*tileRows))
		for _, row := range sums {
			for j := 0; j < vectors*vectorBytes(); j += cacheLine {
				prefetch(element(to, ahead, 1).Offset(j)) // a shallow product would wait for its result's memory
			}
			when(flag("add"), func() {
				for j, sum := range row {
					assign(sum, t.add(sum, spanOf(j).load(at(to, j*vectorBytes()))))
				}
			})
			for j, sum := range row {
				spanOf(j).store(sum, at(to, j*vectorBytes()))
			}
			advance(parameter("outStep"), to)
			advance(imm(1), top)
			jumpIf(atLeast(top, parameter("rows")), end)
		}
	})
	place(end)
}

// transpose goes in squares of 32 bytes a side, in either tier.
func transpose(t lanes) {
	side, srcStep, outStep := 32/t.size, argument("srcStep"), argument("outStep")
	top := copyOf(imm(0))
	doWhile(less(top, parameter("rows")), func() {
		corner, to, left := times(top, srcStep), addressOf(element(argument("out"), top, t.size)), argument("columns")
		advance(parameter("src"), corner)
		doWhile(nonZero(left), func() {
			square, from := make([]vector, side), copyOf(corner)
			for i := range square {
				square[i] = load(32, at(from, 0))
				advance(srcStep, from)
			}
			// Interleaving rows transposes each quarter of the square; the quarters then change places.
			half := side / 2
			interleave := func(apart int, low, high func(a, b vector) vector, place func(i, which int) int) {
				next := make([]vector, side)
				for i := range side {
					if i&apart == 0 {
						next[place(i, 0)], next[place(i, 1)] = low(square[i], square[i+apart]), high(square[i], square[i+apart])
					}
				}
				square = next
			}
			shuffle := func(opcode string, how ...op) func(a, b vector) vector {
				return func(a, b vector) vector { return compute(opcode, append(how, b, a)...) }
			}
			interleave(1, shuffle(t.packed("UNPCKL")), shuffle(t.packed("UNPCKH")), func(i, which int) int { return i + which })
			if t == f32 {
				interleave(2, shuffle("VUNPCKLPD"), shuffle("VUNPCKHPD"), func(i, which int) int { return i + i&1 + which })
			}
			interleave(half, shuffle("VPERM2F128", imm(0x20)), shuffle("VPERM2F128", imm(0x31)), func(i, which int) int { return i + which*half })
			for _, v := range square {
				store(32, v, at(to, 0))
				advance(outStep, to)
			}
			advance(imm(32), corner)
			advance(imm(-side), left)
		})
		advance(imm(side), top)
	})
}
