// Package styled holds lines of text that know their width on a terminal and can be written plain,
// with ANSI colours or as HTML.
package styled

import (
	"html"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// Style says what a piece of text is, and leaves its look to the medium.
type Style uint8

// The styles. Colour never carries a meaning that the text does not.
const (
	Plain  Style = iota
	Faint        // labels, rules and cuts
	Strong       // headings
	Absent       // nulls, empty sequences and unset items
	firstHue
)

// Hues is the number of colours that tell items apart.
const Hues = 8

// Hue returns the style of the i-th item.
func Hue(i int) Style { return firstHue + Style(i%Hues) }

// sgr holds each style's ANSI parameters. The hues are mid-tones, legible on light and on dark.
var sgr = [firstHue + Hues]string{
	"", "2", "1", "35",
	"38;5;32", "38;5;172", "38;5;36", "38;5;175", "38;5;74", "38;5;166", "38;5;98", "38;5;100",
}

var css = [firstHue + Hues]string{Faint: "opacity:.65", Strong: "font-weight:bold", Absent: "color:#b565a7", firstHue: "color:#2f8fd6"}

// Span is text in one style. Text from a user must have been quoted, as [Quote] does.
type Span struct {
	Text  string
	Style Style
}

// Line is one line of text. Its methods never change it.
type Line []Span

// Of returns text as a line in this style.
func (s Style) Of(text string) Line { return Line{{text, s}} }

// Repeat returns n copies of text, or nothing when n is negative.
func (s Style) Repeat(text string, n int) Line { return s.Of(strings.Repeat(text, max(n, 0))) }

// Spaces returns n spaces.
func Spaces(n int) Line { return Plain.Repeat(" ", n) }

// Concat puts lines end to end.
func Concat(parts ...Line) Line { return slices.Concat(parts...) }

// Join puts lines end to end with a separator between them.
func Join(parts []Line, separator string) Line {
	var joined Line
	for i, part := range parts {
		if i > 0 {
			joined = append(joined, Span{Text: separator})
		}
		joined = append(joined, part...)
	}
	return joined
}

// Width returns the terminal columns that text takes.
func Width(text string) int {
	width := 0
	for _, r := range text {
		if r >= 0x80 && !isDrawing(r) {
			return uniseg.StringWidth(text)
		}
		width++
	}
	return width
}

// isDrawing reports whether r is one of the narrow characters that charts and listings are full of. Looking
// those up would take half the time of a chart.
func isDrawing(r rune) bool { return '─' <= r && r <= '▟' || r == '×' || r == '–' || r == '…' }

// Width returns the terminal columns that the line takes.
func (l Line) Width() int {
	width := 0
	for _, span := range l {
		width += Width(span.Text)
	}
	return width
}

// Widest returns the width of the widest line.
func Widest(lines []Line) int {
	width := 0
	for _, line := range lines {
		width = max(width, line.Width())
	}
	return width
}

// Blank reports whether the line holds only spaces.
func (l Line) Blank() bool { return l.trimmed() == nil }

// Left pads the line on the right, up to width.
func (l Line) Left(width int) Line { return Concat(l, Spaces(width-l.Width())) }

// Right pads the line on the left, up to width.
func (l Line) Right(width int) Line { return Concat(Spaces(width-l.Width()), l) }

// Centre pads the line on both sides with fill, up to width.
func (l Line) Centre(width int, fill string, style Style) Line {
	spare := width - l.Width()
	return Concat(style.Repeat(fill, spare/2), l, style.Repeat(fill, spare-spare/2))
}

// Clip ends a line that is wider than width with an ellipsis.
func (l Line) Clip(width int) Line {
	if l.Width() <= width {
		return l
	}
	var kept Line
	room := width - 1
	for _, span := range l {
		text := prefix(span.Text, room)
		kept = append(kept, Span{text, span.Style})
		if len(text) < len(span.Text) {
			break
		}
		room -= Width(text)
	}
	return append(kept, Span{"…", Faint})
}

// Shorten cuts a line that is wider than width, and counts the columns that it leaves out.
func (l Line) Shorten(width int) Line {
	whole := l.Width()
	if whole <= width {
		return l
	}
	kept := l.Clip(max(width-Cut(whole).Width(), 1))
	kept = kept[:len(kept)-1]
	return Concat(kept, Cut(whole-kept.Width()), Faint.Of("c")).Clip(width)
}

// Wrap breaks the line at spaces into lines of at most width, indenting all but the first.
func (l Line) Wrap(width, indent int) []Line {
	var lines []Line
	var current Line
	used := 0
	for _, span := range l {
		for word := range strings.SplitAfterSeq(span.Text, " ") {
			if used > indent && used+Width(strings.TrimSuffix(word, " ")) > width {
				lines = append(lines, current)
				current, used = Spaces(indent), indent
			}
			current = append(current, Span{word, span.Style})
			used += Width(word)
		}
	}
	return append(lines, current)
}

// String returns the text without its styles.
func (l Line) String() string {
	var b strings.Builder
	for _, span := range l {
		b.WriteString(span.Text)
	}
	return b.String()
}

// HTML returns the line escaped, with inline styles, which an untrusted notebook keeps.
func (l Line) HTML() string {
	var b strings.Builder
	for _, span := range l.merged() {
		if text := html.EscapeString(span.Text); css[span.Style] == "" {
			b.WriteString(text)
		} else {
			b.WriteString(`<span style="` + css[span.Style] + `">` + text + "</span>")
		}
	}
	return b.String()
}

// Text joins lines for a terminal of the given width, with no spaces at their ends.
func Text(lines []Line, width int, color bool) string {
	var b strings.Builder
	for i, line := range lines {
		if i > 0 {
			b.WriteByte('\n')
		}
		for _, span := range line.trimmed().Shorten(width).merged() {
			if color && span.Style != Plain {
				b.WriteString("\x1b[" + sgr[span.Style] + "m" + span.Text + "\x1b[0m")
			} else {
				b.WriteString(span.Text)
			}
		}
	}
	return b.String()
}

func (l Line) trimmed() Line {
	for i, span := range slices.Backward(l) {
		if text := strings.TrimRight(span.Text, " "); text != "" {
			return append(l[:i:i], Span{text, span.Style})
		}
	}
	return nil
}

// merged joins neighbours of one style, so that each costs one escape sequence or tag.
func (l Line) merged() Line {
	var merged Line
	for _, span := range l {
		switch last := len(merged) - 1; {
		case span.Text == "":
		case last >= 0 && merged[last].Style == span.Style:
			merged[last].Text += span.Text
		default:
			merged = append(merged, span)
		}
	}
	return merged
}

// prefix returns the most whole characters of text that fit in width.
func prefix(text string, width int) string {
	rest, state := text, -1
	for rest != "" {
		_, after, w, next := uniseg.FirstGraphemeClusterInString(rest, state)
		if w > width {
			break
		}
		rest, state, width = after, next, width-w
	}
	return text[:len(text)-len(rest)]
}
