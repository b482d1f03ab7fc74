package figure

import (
	"strconv"
	"strings"

	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Lines puts the stages side by side if they fit, and otherwise one under another. Without colour, a
// dropped cell is in parentheses and fill in angle brackets.
func (m *Mapping) Lines(width, _ int) []styled.Line {
	const gap = 4
	looks, across := map[Look]bool{}, -gap
	columns := make([][]styled.Line, len(m.Stages))
	for k, panels := range m.Stages {
		for n, p := range panels {
			if n > 0 {
				columns[k] = append(columns[k], nil)
			}
			columns[k] = append(columns[k], m.panelLines(p, width, looks)...)
		}
		across += styled.Widest(columns[k]) + gap
	}
	lines := append(m.lines(width), nil)
	if across <= width {
		lines = append(lines, sideBySide(columns, gap)...)
	} else {
		for k, column := range columns {
			if k > 0 {
				lines = append(lines, nil)
			}
			lines = append(lines, column...)
		}
	}
	var legend []string
	if looks[Dropped] {
		legend = append(legend, "( ) is dropped")
	}
	if looks[Fill] {
		legend = append(legend, "‹ › is fill, from no row")
	}
	if legend != nil {
		lines = append(lines, nil, styled.Faint.Of(strings.Join(legend, "; ")))
	}
	if profiles := m.profiles(); profiles != nil {
		lines = append(append(lines, nil), profileLines(profiles, width)...)
	}
	return lines
}

func sideBySide(columns [][]styled.Line, gap int) (lines []styled.Line) {
	left := 0
	for _, column := range columns {
		for i, line := range column {
			if i == len(lines) {
				lines = append(lines, nil)
			}
			lines[i] = styled.Concat(lines[i].Left(left), line)
		}
		left += styled.Widest(column) + gap
	}
	return lines
}

func (m *Mapping) panelLines(p Panel, width int, looks map[Look]bool) []styled.Line {
	indexWidth := len(strconv.Itoa(max(p.Count-1, 0)))
	keep, cellWidth := p.cut(width*5/9-indexWidth, 2)
	var rows []styled.Line
	var sources []string
	p.walk(func(_ int, row Row) {
		var cells []styled.Line
		for _, s := range row.slots(keep, cellWidth) {
			looks[s.Look] = looks[s.Look] || s.Look == Dropped || !valueless(s)
			if text := s.line(); keep > 0 && row.Length > 0 {
				cells = append(cells, text.Right(cellWidth+2))
			} else {
				cells = append(cells, text)
			}
		}
		index := styled.Faint.Of(strconv.Itoa(row.Index))
		if p.Scalar {
			index = nil
		}
		rows, sources = append(rows, styled.Concat(index.Right(indexWidth), styled.Spaces(1), styled.Concat(cells...))), append(sources, row.From)
	}, func(n int) { rows, sources = append(rows, styled.CutRows(n)), append(sources, "") })
	widest := styled.Widest(rows)
	for i, from := range sources {
		if from != "" {
			rows[i] = styled.Concat(rows[i].Left(widest+1), styled.Faint.Of(map[bool]string{false: "← ", true: "→ "}[m.reversed]+from)).Clip(width)
		}
	}
	return append([]styled.Line{styled.Strong.Of(p.Name).Clip(width), styled.Faint.Of(p.Type).Shorten(width * 5 / 9)}, rows...)
}

// valueless reports whether a slot holds no value: a cut, an empty sequence, a null or an unset item.
func valueless(s slot) bool {
	text := s.text.String()
	return s.cut > 0 || text == hollowLabel || text == "[]" || text == "null" || text == "unset"
}

func (s slot) line() styled.Line {
	switch text := s.text.String(); {
	case s.Look == Own && s.cut == 0:
		return styled.Hue(s.Hue).Of(" " + text + " ")
	case s.Look == Dropped:
		return styled.Faint.Of("(" + text + ")")
	case s.Look == Mixed || valueless(s):
		return styled.Concat(styled.Spaces(1), s.text, styled.Spaces(1))
	default:
		return styled.Faint.Of("‹" + text + "›")
	}
}
