package visual

import (
	"slices"
	"sync"
	"time"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/visual/display"
	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
)

// ProgressBar shows how far a long job has come, and redraws itself in place at most ten times a
// second, so that it can be told of every step. It is safe to use from many goroutines.
type ProgressBar struct {
	mu         sync.Mutex
	meter      figure.Meter
	plotted    [][]float64 // for each of the meter's curves
	start, due time.Time
	handle     *display.Handle
}

// Progress shows a bar for a job of total steps. It panics with a [*ragged.Error] if total is negative.
//
//	bar := visual.Progress("training", 500)
//	for range bar.Steps() {
//		bar.Plot("loss", step())
//	}
func Progress(label string, total int) *ProgressBar {
	if total < 0 {
		panic(fault.Op("Progress").Errorf("total is %d; want a number of steps, from 0 up", total))
	}
	p := &ProgressBar{meter: figure.Meter{Label: caption(label), Total: total}, start: time.Now()}
	p.due, p.handle = p.start.Add(frameTime), display.Live(frame{Chart{&p.meter}})
	return p
}

const frameTime = 100 * time.Millisecond

func (p *ProgressBar) given(op fault.Op) *ProgressBar {
	if p == nil || p.handle == nil {
		panic(op.Errorf("the bar is nil; want one from visual.Progress"))
	}
	return p
}

// Steps counts from 0 up to the total, for a range loop. The bar moves on after each turn, and is
// finished however the loop ends.
func (p *ProgressBar) Steps() func(yield func(int) bool) {
	total := p.given("Steps").meter.Total
	return func(yield func(int) bool) {
		defer p.Done()
		for i := 0; i < total && yield(i); i++ {
			p.Add(1)
		}
	}
}

// Add moves the bar on by n steps, and finishes it at the total.
func (p *ProgressBar) Add(n int) {
	p.given("Add").mu.Lock()
	defer p.mu.Unlock()
	p.meter.Done = max(p.meter.Done+n, 0)
	p.draw(p.meter.Done >= p.meter.Total)
}

// Plot adds a number, or a scalar tensor, to the line of that name in a chart under the bar.
// It panics with a [*ragged.Error] if value is not one number, or would start a ninth line.
func (p *ProgressBar) Plot(name string, value any) {
	const op fault.Op = "Plot"
	name = caption(name)
	numbers := numbersOf(op, name, argument(op, name, value))
	if n := numbers.Data.Len(); n != 1 {
		panic(op.Errorf("%s has %d numbers; want one, such as ops.Total gives", name, n))
	}
	p.given(op).mu.Lock()
	defer p.mu.Unlock()
	curves := &p.meter.Curves.All
	k := slices.IndexFunc(*curves, func(c figure.Curve) bool { return c.Name == name })
	if k < 0 {
		if k = len(*curves); k == figure.MostCurves {
			panic(op.Errorf("%s would be a line too many: a bar has at most %d", name, figure.MostCurves))
		}
		*curves = append(*curves, figure.Curve{Name: name})
		p.plotted = append(p.plotted, nil)
	}
	p.plotted[k] = append(p.plotted[k], device.Get[float64](numbers.Floats(), 0))
	if p.meter.Over {
		p.show() // no later step will
	}
}

// Done finishes the bar where it stands, for a job that stops short of its total.
func (p *ProgressBar) Done() {
	p.given("Done").mu.Lock()
	defer p.mu.Unlock()
	p.draw(true)
}

// Chart returns the bar as it stands, with its lines, to save or to show again.
func (p *ProgressBar) Chart() *Chart {
	p.given("Chart").mu.Lock()
	defer p.mu.Unlock()
	return p.chart()
}

func (p *ProgressBar) chart() *Chart {
	meter := p.meter
	meter.Curves.All = slices.Clone(meter.Curves.All)
	for k, values := range p.plotted {
		meter.Curves.All[k].Values.Data = device.Upload(cpu.Device, values...)
	}
	return &Chart{&meter}
}

// String returns the bar as plain text.
func (p *ProgressBar) String() string {
	if p == nil || p.handle == nil {
		return "<nil>"
	}
	return p.Chart().String()
}

func (p *ProgressBar) draw(last bool) {
	now := time.Now()
	if p.meter.Over || !last && now.Before(p.due) {
		return
	}
	p.meter.Elapsed, p.meter.Over = now.Sub(p.start), last
	p.show()
	// Long lines are slow to draw, and drawing may take only a tenth of the job's time.
	p.due = time.Now().Add(max(frameTime, 10*time.Since(now)))
}

func (p *ProgressBar) show() {
	if chart := p.chart(); p.meter.Over && p.meter.Curves.All != nil {
		p.handle.Update(chart)
	} else {
		p.handle.Update(frame{*chart})
	}
}

// frame is a chart that is not worth bringing to life, since the next will replace it.
type frame struct{ chart Chart }

func (f frame) String() string { return f.chart.String() }

func (f frame) render(m display.Medium) display.Data {
	data := display.MIMEMap{display.MIMETypeText: f.chart.text(m)}
	if m.Rich {
		data[display.MIMETypeHTML] = f.chart.figure.Scene().Still()
	}
	return display.Data{Data: data}
}
