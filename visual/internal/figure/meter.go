package figure

import (
	"fmt"
	"time"

	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Meter shows how far a job has come, over curves of what it has measured.
type Meter struct {
	Label       string
	Done, Total int
	Elapsed     time.Duration
	Over        bool
	Curves      Curves
}

func (m *Meter) share() float64 {
	if m.Total == 0 {
		return 1
	}
	return min(float64(m.Done)/float64(m.Total), 1)
}

func (m *Meter) status() string {
	count := fmt.Sprintf("%s of %s (%d%%)", styled.Count(m.Done), styled.Count(m.Total), int(100*m.share()))
	elapsed := m.Elapsed.Round(time.Millisecond)
	if elapsed > time.Second {
		elapsed = elapsed.Round(100 * time.Millisecond)
	}
	switch {
	case m.Over && m.Done < m.Total:
		return fmt.Sprintf("%s, stopped after %v", count, elapsed)
	case m.Over:
		return fmt.Sprintf("%s in %v", count, elapsed)
	case m.Done == 0:
		return count
	}
	left := time.Duration(min(float64(m.Elapsed)*(1/m.share()-1), 1<<62))
	return fmt.Sprintf("%s, %v left", count, left.Round(time.Second))
}

// Lines puts the bar on one line.
func (m *Meter) Lines(width, height int) []styled.Line {
	label := styled.Strong.Of(m.Label).Shorten(width / 3)
	// The bar's width does not follow the status, which changes from frame to frame.
	barWidth := min(max(width-label.Width()-2*len(styled.Count(m.Total))-len("   of  (100%), 59m59s left"), 5), 30)
	filled := int(m.share() * float64(barWidth))
	lines := styled.Concat(label, styled.Spaces(1), styled.Hue(0).Repeat("█", filled), styled.Faint.Repeat("░", barWidth-filled),
		styled.Plain.Of(" "+m.status())).Wrap(width, 2)
	return append(lines, m.Curves.plotLines(width, height)...)
}

// Scene puts the bar under its words.
func (m *Meter) Scene() *scene.Scene {
	const top, width, thickness = 32, pageWidth - 2*margin, 8
	page := &scene.Scene{Width: pageWidth, Height: top + thickness + 10, Alt: m.Label + ": " + m.status()}
	page.Add(scene.Label(styled.Plain.Of(m.Label).Shorten(48).String(), margin, top/2, scene.Start, labelFont, scene.Ink),
		scene.Label(m.status(), margin+width, top/2, scene.End, noteFont, scene.Muted),
		scene.Mark{At: box(margin, top, width, thickness), Color: scene.Grid, Fill: 1},
		scene.Mark{At: box(margin, top, width*m.share(), thickness), Color: scene.Hue(0), Fill: 1})
	if m.Curves.All != nil {
		m.Curves.draw(page)
	}
	return page
}
