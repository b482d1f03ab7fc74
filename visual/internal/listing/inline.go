package listing

import (
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// worthCutting is the least room in which part of a value says more than leaving it out.
const worthCutting = 24

// Inline writes the value on one line. What does not fit in width is cut and counted. Only a number,
// or the mark of a cut, is wider when it has to be.
func (v Value) Inline(digits Digits, width int) styled.Line {
	if !v.isNested() {
		line, _ := v.single(digits, width)
		return line
	}
	if line, fits := v.whole(digits, width); fits {
		return line
	}
	p := v.parts()
	shown := p.fitting(digits, width)
	if len(shown) == 0 && p.names != nil {
		// A value without its name still tells one record from another.
		p.nameless = true
		shown = p.fitting(digits, width)
	}
	var lines []styled.Line
	styled.Walk(p.count, p.kept(len(shown)),
		func(k int) { lines = append(lines, shown[k]) },
		func(n int) { lines = append(lines, styled.Cut(n)) })
	return p.enclose(lines)
}

// fitting writes as many of the parts as fit in width.
func (p parts) fitting(digits Digits, width int) map[int]styled.Line {
	shown := map[int]styled.Line{}
	room := width - len(p.opener+p.closer)
	for len(shown) < p.count {
		k := p.next(shown)
		left := room - p.label(k).Width()
		if after := p.count - len(shown) - 1; after > 0 {
			left -= len(p.separator) + styled.Cut(after).Width()
		}
		line, fits := p.at(k).whole(digits, left)
		if !fits && (left >= worthCutting || len(shown) == 0 && left >= worthCutting/2) {
			line = p.at(k).Inline(digits, left)
			fits = line.Width() <= left
		}
		if !fits {
			break
		}
		shown[k] = styled.Concat(p.label(k), line)
		room -= shown[k].Width() + len(p.separator)
	}
	return shown
}

// whole writes the value with nothing cut, and gives up once that is wider than width.
func (v Value) whole(digits Digits, width int) (line styled.Line, fits bool) {
	if !v.isNested() {
		line, whole := v.single(digits, width)
		return line, whole && line.Width() <= width
	}
	p := v.parts()
	var lines []styled.Line
	room := width - len(p.opener+p.closer) + len(p.separator)
	for k := range p.count {
		if room -= len(p.separator) + p.label(k).Width(); room <= 0 {
			return nil, false
		}
		part, fits := p.at(k).whole(digits, room)
		if !fits {
			return nil, false
		}
		lines, room = append(lines, styled.Concat(p.label(k), part)), room-part.Width()
	}
	line = p.enclose(lines)
	return line, line.Width() <= width
}

func (p parts) label(k int) styled.Line {
	if p.names == nil || p.nameless {
		return nil
	}
	return styled.Faint.Of(array.Label(p.names[k]) + ": ")
}

// kept returns which parts to show when there is room for keep: the first fields, or both ends of a sequence.
func (p parts) kept(keep int) []int {
	if p.names != nil {
		return styled.Ends(keep, keep)
	}
	return styled.Ends(p.count, keep)
}

// next returns the part that room for one more would add to those shown.
func (p parts) next(shown map[int]styled.Line) int {
	kept := p.kept(len(shown) + 1)
	for shown[kept[0]] != nil {
		kept = kept[1:]
	}
	return kept[0]
}

func (p parts) enclose(lines []styled.Line) styled.Line {
	return styled.Concat(styled.Plain.Of(p.opener), styled.Join(lines, p.separator), styled.Plain.Of(p.closer))
}
