package explain

import (
	"fmt"
	"slices"
	"sync"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

const (
	mostPanels = 3  // in a stage
	mostRows   = 12 // in a stage
	tipWidth   = 60
)

// Picture draws what a call did.
func (r *Run) Picture(call *trace.Call) figure.Figure {
	alone := *r
	alone.makers = nil // no step numbers are in view
	if m := alone.mapping(call, true); m != nil {
		return m
	}
	entry := r.heading(call)
	entry.Facts = r.facts(call)
	return &figure.Story{Heading: figure.Heading{Title: Title(call)}, Entries: []figure.Entry{entry}}
}

// panel is an operand in a picture.
type panel struct {
	operand
	values       operand // what is written in it: itself, or its cotangent
	shown        []int
	hollowLosses func() []int // set in the first stage; asked only if a hollow item is drawn
	hue          int          // of its first row, in the first stage
}

// drawing is a picture of a step in the making.
type drawing struct {
	step
	stages [][]*panel
	used   trace.Selection // nil if not known
}

// mapping draws a call, or returns nil if it has nothing to draw. One that stands alone has words around it.
func (r *Run) mapping(call *trace.Call, alone bool) figure.Figure {
	forward := call
	if call.Gradient != nil {
		forward = call.Gradient.Of
	}
	d := drawing{step: r.step(forward)}
	if !d.arrange(call.Gradient) {
		return nil
	}
	m := &figure.Mapping{Heading: figure.Heading{Title: Title(call)}, Bare: !alone}
	if d.Returned && !d.opaque {
		d.used = d.step.used()
	}
	if d.used != nil {
		for _, p := range d.stages[0] {
			p.hollowLosses = sync.OnceValue(func() []int { return d.hollowLosses(p.operand) })
		}
	}
	d.choose()
	for k := range d.stages {
		m.Stages = append(m.Stages, d.stage(m, k, alone))
	}
	if call.Gradient != nil {
		m.Reverse()
	}
	if alone {
		m.Notes = d.notes()
	}
	return m
}

// arrange puts the operands in stages, and reports whether there are any.
func (d *drawing) arrange(g *trace.Gradient) bool {
	stages := [][]operand{d.carried, d.branches(), d.out}
	if !d.Returned || len(d.carried) == 0 {
		stages[0] = d.in
	}
	for k, operands := range stages {
		var panels []*panel
		for _, o := range operands {
			values, reached := o, true
			if g != nil && k == 0 {
				values, reached = o.passed(g)
			} else if g != nil {
				values, reached = o.given(g)
			}
			if reached && len(panels) < mostPanels {
				panels = append(panels, &panel{operand: o, values: values})
			}
		}
		if panels != nil {
			d.stages = append(d.stages, panels)
		}
	}
	return d.stages != nil && (len(d.out) > 0 || !d.Returned)
}

// branches returns the results of a Cond's branches.
func (d *drawing) branches() (results []operand) {
	for _, part := range d.Calls {
		if d.Name == "Cond" && part.Returned {
			results = append(results, d.run.operands(trace.Value{Name: part.Name, Value: part.Out[0].Value})...)
		}
	}
	return results
}

// choose picks the rows: both ends of the last stage, and where another is too long, the sources of the next.
func (d *drawing) choose() {
	var sources []trace.Selection
	for k, panels := range slices.Backward(d.stages) {
		room := mostRows / min(len(panels), 2)
		for _, p := range panels {
			if p.count() <= room {
				p.shown = styled.Ends(p.count(), room)
				continue
			}
			for _, from := range sources {
				if i := p.firstItemIn(from); i >= 0 && len(p.shown) < min(room, styled.Hues) && !slices.Contains(p.shown, i) {
					p.shown = append(p.shown, i)
				}
			}
			// An item that gave nothing is worth showing if the others stay in their places.
			inPlace := k+1 < len(d.stages) && !slices.ContainsFunc(p.shown, func(i int) bool { return !slices.Contains(d.stages[k+1][0].shown, i) })
			if ends := styled.Ends(p.count(), room/2); len(p.shown) == 0 || len(p.shown) < 3 && len(panels) == 1 || inPlace && d.stages[k+1][0].count() == p.count() {
				p.shown = append(p.shown, ends...)
			}
			slices.Sort(p.shown)
			p.shown = slices.Compact(p.shown)
		}
		sources = nil
		for _, p := range panels {
			for _, i := range p.shown {
				sources = append(sources, d.sources(p.item(i)).Selection)
			}
		}
	}
	hue := 0
	for _, p := range d.stages[0] {
		p.hue, hue = hue, hue+len(p.shown)
	}
}

// stage describes the rows of stage k, and adds the links to them.
func (d *drawing) stage(m *figure.Mapping, k int, alone bool) (panels []figure.Panel) {
	for n, p := range d.stages[k] {
		drawn := figure.Panel{Name: p.values.name, Type: p.kind(), Count: p.count(), Scalar: p.list == nil && p.tensor.IsScalar()}
		if alone && len(p.shown) < p.count() && p.list == nil && p.tensor.Kind() == array.Level {
			drawn.Lengths = device.Lengths(p.tensor.Offsets())
			drawn.Preview = func(i, width int) styled.Line { return p.values.item(i).inline(width) }
		}
		for j, i := range p.shown {
			row := d.row(k, p, i, p.hue+j)
			if k > 0 {
				sources := d.sources(p.item(i))
				m.Partial = m.Partial || sources.partial
				row.From = d.from(operandsOf(d.stages[k-1]), sources)
				for _, from := range d.rowsIn(k-1, sources.Selection) {
					m.Links = append(m.Links, figure.Link{From: from, To: figure.RowAt{Stage: k, Panel: n, Row: j}})
				}
			}
			drawn.Rows = append(drawn.Rows, row)
		}
		panels = append(panels, drawn)
	}
	return panels
}

func operandsOf(panels []*panel) (operands []operand) {
	for _, p := range panels {
		operands = append(operands, p.operand)
	}
	return operands
}

// rowsIn returns the drawn rows of a stage that are among sources.
func (d *drawing) rowsIn(stage int, sources trace.Selection) (rows []figure.RowAt) {
	for n, p := range d.stages[stage] {
		for j, i := range p.shown {
			if d.holds(sources, p.item(i)) {
				rows = append(rows, figure.RowAt{Stage: stage, Panel: n, Row: j})
			}
		}
	}
	return rows
}

// row describes item i. In the first stage it has the given hue.
func (d *drawing) row(stage int, p *panel, i, hue int) figure.Row {
	item, values := p.item(i), p.values.item(i)
	cell := func(e, value entry, name string) figure.Cell {
		c := figure.Cell{Hue: hue, Text: value.inline, Tip: name + "\n" + value.inline(tipWidth).String()}
		if stage > 0 {
			return d.traced(c, e)
		}
		if d.used != nil && len(d.carried) > 0 && len(d.run.elements(e)) > 0 && !d.holds(d.used, e) {
			c.Look, c.Tip = figure.Dropped, c.Tip+"\ndropped"
		}
		return c
	}
	name := p.values.name
	if p.list != nil || !p.tensor.IsScalar() {
		name = at(name, i)
	}
	row := figure.Row{Index: i, Length: -1}
	span, ok := item.inside()
	if ok {
		row.Length = span.Len()
		row.Whole = cell(item, values, name+", length "+styled.Count(span.Len()))
		row.Cell = func(k int) figure.Cell {
			return cell(entry{item.node.Child(), span.Lo + k}, entry{values.node.Child(), span.Lo + k}, at(name, k))
		}
	} else {
		row.Whole = cell(item, values, name)
	}
	if span.Len() == 0 && p.hollowLosses != nil && slices.Contains(p.hollowLosses(), i) {
		row.Whole.Look, row.Whole.Tip = figure.Dropped, row.Whole.Tip+"\ndropped"
	}
	return row
}

// traced gives a cell of a result the hue of the item that it came from.
func (d *drawing) traced(c figure.Cell, e entry) figure.Cell {
	if d.opaque {
		c.Look = figure.Mixed
		return c
	}
	sources := d.sources(e)
	from := d.from(operandsOf(d.stages[0]), sources)
	if from == "" {
		hollow := e.node != nil && len(d.run.elements(e)) == 0 // no value of it is made up
		if c.Look = figure.Fill; hollow || d.from(d.carried, sources) != "" || len(d.carried) == 0 {
			c.Look = figure.Mixed
		}
		return c
	}
	c.Look, c.Tip = figure.Mixed, c.Tip+"\nfrom "+from
	// Of several arguments, the first gives the hue, if just one of its items does.
	if rows := d.rowsIn(0, sources.Selection); len(rows) > 0 && !sources.partial {
		p := d.stages[0][rows[0].Panel]
		if only := p.shown[rows[0].Row]; p.onlyItemIn(sources.Selection, only) {
			c.Look, c.Hue = figure.Own, p.hue+rows[0].Row
		}
	}
	return c
}

// notes says what else the call was given, and what it dropped.
func (d *drawing) notes() (notes []string) {
	drawn := operandsOf(d.stages[0])
	for _, v := range d.arguments[:min(len(d.arguments), mostValues)] {
		for _, fact := range d.run.valueFacts(v, false) {
			if !slices.ContainsFunc(drawn, func(o operand) bool { return o.name == fact.Name }) {
				notes = append(notes, fmt.Sprintf("%s: %s", fact.Name, fact.Text(72).Shorten(72)))
			}
		}
	}
	switch {
	case d.Err != nil:
		notes = append(notes, "error: "+figure.Inert(d.Err.Error()))
	case d.opaque:
		notes = append(notes, d.plainly())
	case d.Returned:
		for _, loss := range d.losses(d.used) {
			notes = append(notes, "dropped "+loss)
		}
	}
	if more := len(d.out) - mostPanels; more > 0 {
		notes = append(notes, styled.Counted(more, "more result")+" not drawn")
	}
	return notes
}
