package figure

import (
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Mapping shows tensors before and after any op, in stages from left to right. An item is a row, and each
// entry in it a cell that has the hue of the item it came from.
type Mapping struct {
	Heading
	Bare     bool // a picture has no heading
	Partial  bool // some rows have only the links of their ends
	Stages   [][]Panel
	Links    []Link
	reversed bool
}

// Panel is a tensor or a list.
type Panel struct {
	Name, Type string
	Count      int
	Scalar     bool
	Rows       []Row // ascending
	// Lengths and Preview describe every item. They are set if the lengths are to be plotted.
	Lengths device.Buffer
	Preview Preview
}

// Row is an item.
type Row struct {
	Index  int
	Length int // -1 unless it has entries
	Whole  Cell
	Cell   func(k int) Cell
	From   string // its sources in the stage before
}

// Cell is an item, or an entry of one.
type Cell struct {
	Look Look
	Hue  int
	Text func(width int) styled.Line
	Tip  string
}

// Look is what became of a cell, or where it came from.
type Look uint8

// The looks.
const (
	Own     Look = iota // it is, or comes from, the item of its hue
	Mixed               // it comes from several items, or one that is not drawn
	Fill                // it comes from no item
	Dropped             // it reaches no result
)

// RowAt is the place of a row in a mapping.
type RowAt struct{ Stage, Panel, Row int }

// Link joins a row to one in the next stage.
type Link struct{ From, To RowAt }

// Reverse turns the mapping round, as a gradient does.
func (m *Mapping) Reverse() {
	slices.Reverse(m.Stages)
	for i, link := range m.Links {
		link.From.Stage, link.To.Stage = len(m.Stages)-1-link.From.Stage, len(m.Stages)-1-link.To.Stage
		m.Links[i] = Link{link.To, link.From}
	}
	m.reversed = true
}

func (m *Mapping) row(at RowAt) Row { return m.Stages[at.Stage][at.Panel].Rows[at.Row] }

// slot is a cell as it is written, or a cut.
type slot struct {
	Cell
	text styled.Line
	cut  int
}

// slots returns a row's cells at both ends, at most keep of them, each within a width.
func (r Row) slots(keep, width int) (slots []slot) {
	if r.Length <= 0 || keep == 0 {
		text := r.Whole.Text(width)
		if r.Length == 0 {
			text = styled.Absent.Of(hollowLabel)
		}
		return []slot{{Cell: r.Whole, text: text}}
	}
	styled.Walk(r.Length, styled.Ends(r.Length, keep), func(k int) {
		cell := r.Cell(k)
		slots = append(slots, slot{Cell: cell, text: cell.Text(width)})
	}, func(n int) { slots = append(slots, slot{text: styled.Cut(n), cut: n}) })
	return slots
}

// cut says how to write a panel's rows within some columns, when a cell takes padding more than its text:
// how many cells to keep of each, or 0 to write each row whole, and the width of their text.
func (p Panel) cut(columns, padding int) (keep, width int) {
	const mostCells, widest = 16, 18
	longest := 0
	for _, row := range p.Rows {
		longest = max(longest, row.Length)
		for _, k := range styled.Ends(max(row.Length, 0), mostCells) {
			width = max(width, row.Cell(k).Text(widest).Width())
		}
	}
	if longest == 0 {
		return 0, columns - padding
	}
	if keep = min(columns/(width+padding), mostCells); keep >= longest {
		return longest, width
	}
	if keep = min((columns-styled.Cut(longest).Width()-1)/(width+padding), mostCells); keep < 2 {
		return 0, columns - padding
	}
	return keep, width
}

// profiles returns the lengths that are to be plotted, of at most two panels.
func (m *Mapping) profiles() (profiles []profile) {
	for _, stage := range [][]Panel{m.Stages[0], m.Stages[len(m.Stages)-1]}[:min(len(m.Stages), 2)] {
		if p := stage[0]; p.Lengths.Present() {
			plot := profile{name: "lengths of " + p.Name, lengths: p.Lengths, preview: p.Preview}
			for _, row := range p.Rows {
				if row.Whole.Look == Own {
					plot.marked = append(plot.marked, marker{row.Index, row.Whole.Hue})
				}
			}
			profiles = append(profiles, plot)
		}
	}
	return profiles
}

func (p Panel) indices() (indices []int) {
	for _, row := range p.Rows {
		indices = append(indices, row.Index)
	}
	return indices
}

// walk visits the rows and the cuts between them.
func (p Panel) walk(visit func(j int, row Row), skip func(n int)) {
	j := 0
	styled.Walk(p.Count, p.indices(), func(int) { visit(j, p.Rows[j]); j++ }, skip)
}
