package trace

import (
	"sort"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// Relation says which elements each element of a column was made from. Those count through the step's
// inputs as if they were joined end to end. Making one costs nothing: it is
// worked out only when asked.
type Relation struct {
	// blocks visits at least those that have an element in out, which is not empty.
	blocks  func(r *Relation, c *Column, out Span, visit func(block))
	plan    device.Runs
	offsets device.Buffer
	width   int
	shift   int // or another size
	inPlace bool
}

// block says that elements of out read those of in that lie as far into a row of width elements.
// So with a width of 1 each reads all, and with the width of both spans each reads one.
type block struct {
	out, in Span
	width   int
}

// project emits the elements of to that go with the elements of set in from.
func project(set Set, from, to Span, width int, emit func(Span)) {
	if len(set) == 1 && from.Len() > 0 && set[0].Lo <= from.Lo && from.Hi <= set[0].Hi {
		emit(to)
		return
	}
	var places Union // in a row
	for _, s := range set.Touching(from) {
		s = s.Clip(from)
		switch lo := (s.Lo - from.Lo) % width; {
		case s.Len() >= width:
			emit(to)
			return
		case lo+s.Len() > width:
			places.Add(Span{lo, width})
			places.Add(Span{0, lo + s.Len() - width})
		default:
			places.Add(Span{lo, lo + s.Len()})
		}
	}
	for row, places := to.Lo, places.Set(); row < to.Hi && len(places) > 0; row += width {
		for _, s := range places {
			emit(Span{row + s.Lo, row + s.Hi})
		}
	}
}

// Shifted is the relation of a column whose element i is element i+shift.
func Shifted(shift int) Relation {
	return Relation{shift: shift, blocks: func(r *Relation, c *Column, _ Span, visit func(block)) {
		visit(block{Span{0, c.size}, Span{r.shift, r.shift + c.size}, c.size})
	}}
}

// Elementwise is the relation of a column whose element i reads element i of each input. A shorter input repeats.
func Elementwise() Relation {
	return Relation{inPlace: true, blocks: func(_ *Relation, c *Column, _ Span, visit func(block)) {
		for k := range c.inputs {
			visit(block{Span{0, c.size}, c.input(k), c.input(k).Len()})
		}
	}}
}

// Moved is the relation of a column that a plan moved, in rows of width elements.
func Moved(plan device.Runs, width int) Relation {
	return Relation{plan: plan, width: width, blocks: func(r *Relation, _ *Column, out Span, visit func(block)) {
		eachSequence(r.plan.Bounds, r.plan.Starts, r.rows(out), func(_ int, rows Span, start int) {
			start += r.plan.Shift
			visit(block{r.elements(rows), r.elements(Span{start, start + rows.Len()}), rows.Len() * r.width})
		})
	}}
}

// Folded is the relation of a column whose row s reads the rows of sequence s, each element its own place in them.
func Folded(offsets device.Buffer, width int) Relation {
	return Relation{offsets: offsets, width: width, blocks: func(r *Relation, _ *Column, out Span, visit func(block)) {
		rows := r.rows(out)
		bounds := device.Download[int](r.offsets.Slice(rows.Lo, rows.Hi+1))
		for i := range rows.Len() {
			visit(block{r.elements(Span{rows.Lo + i, rows.Lo + i + 1}), r.elements(Span{bounds[i], bounds[i+1]}), r.width})
		}
	}}
}

// Along is the relation of a column whose rows each read all rows of their sequence, as in [Folded].
func Along(offsets device.Buffer, width int) Relation {
	return Relation{offsets: offsets, width: width, blocks: func(r *Relation, _ *Column, out Span, visit func(block)) {
		eachSequence(r.offsets, device.Buffer{}, r.rows(out), func(_ int, rows Span, _ int) {
			visit(block{r.elements(rows), r.elements(rows), r.width})
		})
	}}
}

// Running is [Along] for rows that read no later row.
func Running(offsets device.Buffer, width int) Relation {
	return Relation{offsets: offsets, width: width, blocks: func(r *Relation, _ *Column, out Span, visit func(block)) {
		// The second half of a sequence reads all of the first, and so on within each half.
		var halve func(rows Span)
		halve = func(rows Span) {
			switch middle := (rows.Lo + rows.Hi) / 2; {
			case r.elements(rows).Clip(out).Len() <= 0:
			case rows.Len() == 1:
				visit(block{r.elements(rows), r.elements(rows), r.width})
			default:
				visit(block{r.elements(Span{middle, rows.Hi}), r.elements(Span{rows.Lo, middle}), r.width})
				halve(Span{rows.Lo, middle})
				halve(Span{middle, rows.Hi})
			}
		}
		eachSequence(r.offsets, device.Buffer{}, r.rows(out), func(_ int, rows Span, _ int) { halve(rows) })
	}}
}

// Padded is the relation of a column that has each sequence of its first input, cut or made up to a length
// with the one row of its second.
func Padded(offsets device.Buffer, length, width int) Relation {
	return Relation{offsets: offsets, width: width, shift: length, blocks: func(r *Relation, c *Column, out Span, visit func(block)) {
		first, last := out.Lo/(r.shift*r.width), (out.Hi-1)/(r.shift*r.width)
		bounds := device.Download[int](r.offsets.Slice(first, last+2))
		for i := range last + 1 - first {
			slot, kept := (first+i)*r.shift, min(bounds[i+1]-bounds[i], r.shift)
			visit(block{r.elements(Span{slot, slot + kept}), r.elements(Span{bounds[i], bounds[i] + kept}), kept * r.width})
			visit(block{r.elements(Span{slot + kept, slot + r.shift}), c.input(1), r.width})
		}
	}}
}

// Scattered is the relation of a column that is its first input, with row i of the second added to row targets[i].
func Scattered(targets device.Buffer, width int) Relation {
	return Relation{offsets: targets, width: width, blocks: func(r *Relation, c *Column, out Span, visit func(block)) {
		visit(block{c.input(0), c.input(0), c.size})
		rows := r.rows(out)
		early, inTime := device.MapConstant(device.Less, r.offsets, rows.Lo), device.MapConstant(device.Less, r.offsets, rows.Hi)
		order, n := device.Partition(device.Map(device.Less, early, inTime))
		updates := device.Rows(order.Slice(0, n))
		targets := device.Download[int](updates.Move(1, r.offsets))
		for k, i := range device.Download[int](updates.Starts) {
			at := c.size + i*r.width
			visit(block{r.elements(Span{targets[k], targets[k] + 1}), Span{at, at + r.width}, r.width})
		}
	}}
}

// Product is the relation of the product of two matrices.
func Product(shape device.MatMulShape) Relation {
	return Relation{width: shape.N, shift: shape.K, blocks: func(r *Relation, c *Column, out Span, visit func(block)) {
		visit(block{Span{0, c.size}, c.input(1), r.width})
		for row, rows := r.rows(out).Lo, r.rows(out); row < rows.Hi; row++ {
			visit(block{r.elements(Span{row, row + 1}), Span{row * r.shift, (row + 1) * r.shift}, 1})
		}
	}}
}

// Grouped is the relation of a column whose elements in group g each read all that every input has in group g.
// Bounds returns the offsets of the groups: in the column, then in each input.
func Grouped(bounds ...device.Buffer) Relation {
	return Relation{offsets: bounds[0], blocks: func(r *Relation, c *Column, out Span, visit func(block)) {
		for k, in := range bounds[1:] {
			base, start := c.input(k).Lo, -1
			eachSequence(r.offsets, in.Ends(), out, func(g int, elements Span, end int) {
				if start < 0 {
					start = in.Int(g)
				}
				visit(block{elements, Span{base + start, base + end}, 1})
				start = end
			})
		}
	}}
}

func (r *Relation) rows(elements Span) Span {
	return Span{elements.Lo / r.width, (elements.Hi + r.width - 1) / r.width}
}

func (r *Relation) elements(rows Span) Span { return Span{rows.Lo * r.width, rows.Hi * r.width} }

// eachSequence visits the sequences that hold some rows, with their values if there are any.
// Without offsets, each row is a sequence.
func eachSequence(offsets, values device.Buffer, rows Span, visit func(s int, rows Span, value int)) {
	const batch = 1 << 14 // fetched at once
	owner := func(row int) int {
		if !offsets.Present() {
			return row
		}
		return sort.Search(offsets.Len(), func(s int) bool { return offsets.Int(s) > row }) - 1
	}
	for first, end := owner(rows.Lo), owner(rows.Hi-1)+1; first < end; first += batch {
		n := min(batch, end-first)
		var bounds, numbers []int
		if offsets.Present() {
			bounds = device.Download[int](offsets.Slice(first, first+n+1))
		}
		if values.Present() {
			numbers = device.Download[int](values.Slice(first, first+n))
		}
		for i := range n {
			held, value := Span{first + i, first + i + 1}, 0
			if bounds != nil {
				held = Span{bounds[i], bounds[i+1]}
			}
			if numbers != nil {
				value = numbers[i]
			}
			visit(first+i, held, value)
		}
	}
}
