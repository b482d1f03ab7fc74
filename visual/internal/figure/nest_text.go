package figure

import (
	"strconv"

	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Lines draws a level as its offsets over its spans, and rows as cells.
func (n *Nest) Lines(width, _ int) []styled.Line {
	all := bands(n.Top)
	nameWidth, overhang := min(max(widestName(all), len("offsets")), width/4), overhang(all)
	l := n.arrange(width-nameWidth-2-overhang, 1)
	named := func(name, line styled.Line) styled.Line {
		return styled.Concat(name.Shorten(nameWidth).Left(nameWidth+2), line)
	}

	lines := append(n.lines(width), nil)
	for _, b := range all {
		if b.isLevel() {
			var offsets styled.Line
			for _, e := range l.edges(b) {
				offsets = styled.Concat(offsets.Left(e.x), styled.Plain.Of(strconv.Itoa(e.offset)))
			}
			lines = append(lines, named(styled.Faint.Of("offsets"), offsets))
		}
		lines = append(lines, named(styled.Strong.Of(b.Name), spanLine(l.spans[b], b.isLevel())))
	}
	if profiles := l.profiles(all); profiles != nil {
		lines = append(lines, nil)
		for _, p := range profiles {
			lines = append(lines, profileLines([]profile{p}, width)...)
		}
	}
	return lines
}

func spanLine(spans []span, level bool) styled.Line {
	opening, joint, closing, fill := "│", "│", "│", " "
	if level {
		opening, joint, closing, fill = "├", "┼", "┤", "─"
	}
	var line styled.Line
	for k, s := range spans {
		style, border, inside := styled.Hue(s.hue), opening, fill
		label := styled.Concat(styled.Spaces(1), s.label, styled.Spaces(1))
		if s.kind == cut {
			style, label = styled.Faint, s.label
		}
		if s.kind != entry {
			inside = " "
		}
		if k > 0 && spans[k-1].x1 == s.x0 {
			border = joint
		}
		line = styled.Concat(line.Left(s.x0), style.Of(border), label.Centre(s.x1-s.x0-1, inside, style))
		if k+1 == len(spans) || spans[k+1].x0 > s.x1 {
			line = styled.Concat(line, style.Of(closing))
		}
	}
	return line
}

func widestName(all []*Band) int {
	width := 0
	for _, b := range all {
		width = max(width, styled.Width(b.Name))
	}
	return width
}

// overhang returns the columns that the last offsets take to the right of the spans.
func overhang(all []*Band) int {
	width := 1
	for _, b := range all {
		if b.isLevel() {
			width = max(width, len(strconv.Itoa(b.Offset(b.Count))))
		}
	}
	return width
}
