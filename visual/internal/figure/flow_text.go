package figure

import (
	"slices"
	"strconv"

	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Lines puts the items before on odd lines and those after on even ones. Every wire then has its
// lines to itself, and the lines between hold the marks of what is cut.
func (f *Flow) Lines(width, height int) []styled.Line {
	room := min(max((height-8)/2, 6), 12)
	s := f.choose(room, min(room, 8))
	count := 2*max(len(s.before), len(s.after)) + 2
	wires := s.wires(count, width)

	fromWidth := max(len("from"), len(strconv.Itoa(f.Before.Count-1)))
	sideWidth := (width - wires[0].Width() - fromWidth - 4) / 2
	left := s.column(f.Before, s.before, count, 1, sideWidth, s.hue)
	right := s.column(f.After, s.after, count, 2, sideWidth, func(i int) int { return s.hue(f.Source.Int(i)) })
	right[0] = styled.Concat(right[0], styled.Faint.Of("from").Right(fromWidth+2))
	for k, i := range s.after {
		from := styled.Hue(s.hue(f.Source.Int(i))).Of(strconv.Itoa(f.Source.Int(i)))
		right[3+2*k] = styled.Concat(right[3+2*k], from.Right(fromWidth+2))
	}

	wires = slices.Insert(wires, 0, styled.Spaces(wires[0].Width()))
	lines := append(f.lines(width), nil, styled.Concat(
		styled.Strong.Of("before").Left(left[0].Width()+wires[0].Width()+2), styled.Strong.Of("after")))
	for i := range left {
		line := styled.Join([]styled.Line{left[i], wires[i], right[i]}, " ")
		if !line.Blank() {
			lines = append(lines, line)
		}
	}
	if profiles := s.profiles(); profiles != nil {
		lines = append(append(lines, nil), profileLines(profiles, width)...)
	}
	return lines
}

// column returns a header and count lines of one width, with the shown items on every other line
// from first.
func (s selection) column(side Side, shown []int, count, first, width int, hue func(int) int) []styled.Line {
	const longestBar, narrowestValues = 8, 11
	indexWidth := len(strconv.Itoa(max(side.Count-1, 0)))
	digits, barWidth := len(styled.Count(s.longest)), min(s.longest, longestBar)
	lengthWidth := 0
	if side.Lengths.Present() {
		barWidth = max(min(barWidth, width-indexWidth-digits-2), 1)
		lengthWidth = max(digits+1+barWidth, len("length")) + 1
	}
	valueWidth := width - indexWidth - lengthWidth - 2
	row := func(index, length, values styled.Line) styled.Line {
		line := index.Right(indexWidth)
		if side.Lengths.Present() {
			line = styled.Concat(line, styled.Spaces(2), length.Left(lengthWidth-2))
		}
		if valueWidth >= narrowestValues {
			line = styled.Concat(line.Left(indexWidth+lengthWidth+1), styled.Spaces(1), values)
		}
		return line
	}

	lines := make([]styled.Line, count)
	at := first
	styled.Walk(side.Count, shown, func(i int) {
		style := styled.Hue(hue(i))
		var length styled.Line
		if side.Lengths.Present() {
			length = styled.Concat(styled.Plain.Of(styled.Count(side.Lengths.Int(i))).Right(digits),
				style.Of(" "+styled.Bar(side.Lengths.Int(i), s.longest, barWidth)))
		}
		lines[at] = row(style.Of(strconv.Itoa(i)), length, side.Preview(i, valueWidth))
		at += 2
	}, func(n int) { lines[at-1] = styled.CutRows(n) })
	lines = slices.Insert(lines, 0, row(styled.Faint.Of("#"), styled.Faint.Of("length"), styled.Faint.Of("values")))

	used := max(styled.Widest(lines), len("before"))
	for i := range lines {
		lines[i] = lines[i].Left(used)
	}
	return lines
}
