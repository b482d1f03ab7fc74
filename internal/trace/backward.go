package trace

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// Backward is one walk of a tape from its results to its watched columns.
type Backward struct {
	tape   *Tape
	steps  []entry
	sums   []sum
	others []*Mark // one for each other tape that the cotangents depend on
	mirror *mirror
}

// sum is the cotangent of a column so far. It is written in place only once the walk owns it.
type sum struct {
	value   device.Buffer
	owned   bool
	waiting *shares
}

// shares is parts of a cotangent that are cheaper to add together than one by one.
type shares struct {
	rows     map[int]rows // by width
	bands    []band
	products products
}

func (b *Backward) waitingFor(step int) *shares {
	s := &b.sums[step]
	if s.waiting == nil {
		s.waiting = new(shares)
	}
	return s.waiting
}

// total returns the cotangent of a step's column so far.
func (b *Backward) total(step int) device.Buffer {
	if b.sums[step].waiting != nil {
		b.addBands(step)
		b.addProducts(step)
		b.addRows(step)
	}
	return b.sums[step].value
}

func joined(parts []device.Buffer) device.Buffer {
	if len(parts) == 1 {
		return parts[0]
	}
	return device.Join(parts...)
}

// Backward starts a walk over the steps recorded so far.
func (t *Tape) Backward() *Backward {
	t.mu.Lock()
	defer t.mu.Unlock()
	b := &Backward{tape: t, steps: t.steps, sums: make([]sum, len(t.steps))}
	for _, other := range t.others {
		b.others = append(b.others, &Mark{tape: other, step: -1})
	}
	return b
}

// Seed gives the cotangent of a result, and reports whether that result is on the tape.
func (b *Backward) Seed(result *Mark, cotangent device.Buffer, cotangentMark *Mark) bool {
	step := result.on(b.tape)
	b.add(step, 0, cotangent)
	if cotangentMark != nil {
		b.others = append(b.others, cotangentMark)
	}
	return step >= 0
}

// Run pulls the cotangents back through every step.
func (b *Backward) Run() {
	b.mirror = newMirror()
	for i := len(b.steps) - 1; i >= 0; i-- {
		if step, cotangent := b.steps[i], b.total(i); step.pull != nil && cotangent.Present() {
			b.sums[i] = sum{}
			if pull := func() { step.pull(cotangent, Inputs{b, step.inputs}) }; b.mirror == nil {
				pull()
			} else {
				b.mirror.pull(step.recorded, cotangent, pull)
			}
		}
	}
}

// Cotangent returns what reached a watched column, absent if nothing did, and the mark for a column that
// holds it. The walk itself is not traced, so that mark makes an enclosing walk fail rather than miss a term.
func (b *Backward) Cotangent(watched *Mark) (device.Buffer, *Mark) {
	step := watched.on(b.tape)
	return b.total(step), Record(Step{Pull: refuseSecondOrder}, b.steps[step].size, b.others...)
}

func refuseSecondOrder(device.Buffer, Inputs) {
	panic(fault.Op("Grad").Errorf("the result depends on another gradient, and second derivatives are not supported"))
}

func (b *Backward) add(step, at int, part device.Buffer) {
	if step < 0 {
		return
	}
	s, size, dev := &b.sums[step], b.steps[step].size, part.Device()
	switch {
	case !s.value.Present() && part.Len() == size:
		s.value = part
		return
	case !s.value.Present():
		s.value = device.Filled(dev, part.DType(), size, 0)
	case !s.owned && part.Len() == size:
		s.value, s.owned = device.Map(device.Add, s.value, part), true
		return
	case !s.owned:
		s.value = device.Join(s.value)
	}
	s.owned = true
	window := s.value.Slice(at, at+part.Len())
	dev.Map(device.Add, window, window, part)
}

// Inputs receives the cotangents of a step's inputs, numbered as they were given to [Record].
type Inputs struct {
	walk  *Backward
	steps []int
}

// Wants reports whether input i needs a cotangent.
func (in Inputs) Wants(i int) bool { return in.steps[i] >= 0 }

// Add adds to the cotangent of input i.
func (in Inputs) Add(i int, cotangent device.Buffer) { in.AddAt(i, 0, cotangent) }

// AddAt adds to the cotangent of input i, from element at on.
func (in Inputs) AddAt(i, at int, part device.Buffer) {
	if in.walk.mirror != nil && in.Wants(i) {
		in.walk.mirror.add(i, Part{at, part})
	}
	in.walk.add(in.steps[i], at, part)
}
