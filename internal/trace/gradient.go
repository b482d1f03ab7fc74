package trace

import (
	"time"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// Gradient is what a backward walk did for one recorded call.
type Gradient struct {
	Of *Call
	// Totals holds the cotangent of each column that the walk has pulled back.
	Totals map[*Column]device.Buffer
	// Parts holds what the call's steps added to the cotangents of their inputs.
	Parts map[*Column][]Part
}

// Part is a share of a column's cotangent, from element At on.
type Part struct {
	At     int
	Values device.Buffer
}

// mirror records a backward walk as calls that are nested like those it undoes.
type mirror struct {
	recorder *Recorder
	root     *Call
	totals   map[*Column]device.Buffer
	calls    map[*Call]*Call
	pulling  *Column
}

// newMirror returns nil unless the goroutine is recording.
func newMirror() *mirror {
	r := Current()
	if r == nil {
		return nil
	}
	return &mirror{recorder: r, root: r.open, totals: map[*Column]device.Buffer{}, calls: map[*Call]*Call{}}
}

// of returns the gradient of a call. The root stands for what lies outside the ops that the walk passes.
func (m *mirror) of(forward *Call) *Call {
	if forward == nil || !forward.Within(m.root.Parent) || forward == m.root.Parent || forward.Parent == m.root.Parent {
		return m.root
	}
	if m.calls[forward] == nil {
		gradient := &Gradient{Of: forward, Totals: m.totals, Parts: map[*Column][]Part{}}
		m.calls[forward] = &Call{Name: forward.Name, IsPart: forward.IsPart, Site: forward.Site, Returned: true, Gradient: gradient}
		m.recorder.adopt(m.of(forward.Parent), m.calls[forward])
	}
	return m.calls[forward]
}

// pull runs the gradient of the step that made a column, which is nil if that step was not recorded.
func (m *mirror) pull(column *Column, cotangent device.Buffer, run func()) {
	if m.pulling = column; column == nil {
		run()
		return
	}
	m.totals[column] = cotangent
	call, start := m.of(column.Call), time.Now()
	run()
	m.recorder.settle()
	for took := time.Since(start); call != m.root; call = call.Parent {
		call.Took += took
	}
}

// add notes a share for input i of the step that is being pulled.
func (m *mirror) add(i int, part Part) {
	if m.pulling == nil {
		return
	}
	m.recorder.bytes += part.Values.Size()
	input := m.pulling.inputs[i]
	for call := m.of(m.pulling.Call); call != m.root; call = call.Parent {
		call.Gradient.Parts[input] = append(call.Gradient.Parts[input], part)
	}
}
