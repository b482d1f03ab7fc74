package figure

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/tensorrepl/tensorrepl/visual/internal/scene"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Story is a list of ops, each with some facts and perhaps a picture.
type Story struct {
	Heading
	Entries []Entry
	// Open says that a notebook shows every entry at once, rather than one step at a time.
	Open bool
}

// Entry is an op, or a part of one that holds more.
type Entry struct {
	Depth       int
	Number      int // 0 for what is not an op
	Title, Took string
	Place, Code string
	Failed      bool
	Facts       []Fact
	Picture     func() Figure // it, or what it returns, may be nil
	Cut         string        // if set, the entry only stands for others that are left out
}

// Fact is a line about an op.
type Fact struct {
	Name   string
	Result bool
	Text   func(width int) styled.Line
	Wraps  bool // rather than being cut
}

// Words returns a fact's text that is the same at any width.
func Words(line styled.Line) func(int) styled.Line { return func(int) styled.Line { return line } }

// Inert returns a user's text with a space for each character that is not printable.
func Inert(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}

const (
	storyColumns = 100 // in a page or a picture
	nestIndent   = 2
)

// head returns the entry's first line, with its number in a column of the given width.
func (e Entry) head(numberWidth int) styled.Line {
	if e.Cut != "" {
		return styled.Concat(styled.Spaces(numberWidth+1), styled.Faint.Of("⋮ "+e.Cut))
	}
	number, style := "", styled.Plain
	if e.Number > 0 {
		number, style = strconv.Itoa(e.Number), styled.Strong
	}
	line := styled.Concat(styled.Faint.Of(number).Right(numberWidth), styled.Spaces(1), style.Of(e.Title))
	if e.Failed {
		line = styled.Concat(line, styled.Absent.Of(" failed"))
	}
	for _, part := range []string{e.Took, Inert(e.Place)} {
		if part != "" {
			line = styled.Concat(line, styled.Faint.Of(" · "+part))
		}
	}
	return line
}

func (e Entry) code(width int) styled.Line { return styled.Hue(0).Of(Inert(e.Code)).Shorten(width) }

// facts returns the lines of the facts, with their names in a column.
func (e Entry) facts(width int) (lines []styled.Line) {
	names := make([]styled.Line, len(e.Facts))
	for i, fact := range e.Facts {
		if names[i] = styled.Plain.Of(fact.Name).Clip(width / 3); fact.Result {
			names[i] = styled.Concat(styled.Strong.Of("→ "), names[i])
		}
	}
	column := styled.Widest(names) + 2
	for i, fact := range e.Facts {
		text := []styled.Line{fact.Text(width - column)}
		if fact.Wraps {
			text = text[0].Wrap(width-column, 0)
		}
		for _, line := range text {
			lines, names[i] = append(lines, styled.Concat(names[i].Left(column), line).Shorten(width)), nil
		}
	}
	return lines
}

func (s *Story) numberWidth() (width int) {
	for _, e := range s.Entries {
		width = max(width, len(strconv.Itoa(e.Number)))
	}
	return width
}

// Lines writes every entry out.
func (s *Story) Lines(width, _ int) []styled.Line {
	lines, numberWidth, code := s.lines(width), s.numberWidth(), ""
	for _, e := range s.Entries {
		indent := min(e.Depth*nestIndent, width/4)
		if e.Depth == 0 {
			lines = append(lines, nil)
		}
		lines = append(lines, styled.Concat(styled.Spaces(indent), e.head(numberWidth)))
		indent += numberWidth + 1
		body := e.facts(width - indent)
		if e.Code != "" && e.Code != code { // a line that holds several ops is shown once
			body, code = append([]styled.Line{e.code(width - indent)}, body...), e.Code
		}
		for _, line := range body {
			lines = append(lines, styled.Concat(styled.Spaces(indent), line))
		}
	}
	return lines
}

// Scene draws the text.
func (s *Story) Scene() *scene.Scene {
	page := s.page()
	page.Height -= lineHeight
	for _, line := range s.Lines(storyColumns, 0)[len(s.lines(storyColumns)):] {
		x := float64(margin)
		for _, span := range line {
			font := valueFont
			font.Bold = span.Style == styled.Strong
			color := map[styled.Style]scene.Color{styled.Faint: scene.Muted, styled.Absent: scene.Hue(5), styled.Hue(0): scene.Hue(0)}[span.Style]
			if strings.TrimSpace(span.Text) != "" {
				page.Add(scene.Label(span.Text, x, page.Height+lineHeight/2, scene.Start, font, color))
			}
			x += font.Measure(span.Text)
		}
		page.Height += lineHeight
	}
	page.Height += margin
	return page
}

// HTML returns the entries as a list that opens one step at a time.
func (s *Story) HTML(sources ...scene.Source) string {
	deck := scene.Deck{Title: styled.Strong.Of(s.Title).HTML(), Open: s.Open, Sources: sources}
	for _, note := range s.Notes {
		deck.Notes = append(deck.Notes, styled.Plain.Of(note).HTML())
	}
	numberWidth := s.numberWidth()
	for _, e := range s.Entries {
		width, head := storyColumns-e.Depth*nestIndent-numberWidth, e.head(numberWidth)
		card := scene.Card{Depth: e.Depth, Start: e.Failed}
		var body []string
		if room := storyColumns + 10 - head.Width() - e.Depth*nestIndent; styled.Width(e.Code) <= room {
			head = styled.Concat(head, styled.Spaces(2), e.code(room))
		} else {
			head, body = styled.Concat(head, styled.Spaces(2), e.code(max(room, 1))), append(body, e.code(4*width).HTML())
		}
		for _, line := range e.facts(max(width, 40)) {
			body = append(body, line.HTML())
		}
		card.Head, card.Body = head.HTML(), strings.Join(body, "\n")
		if e.Picture != nil {
			card.Picture = func() *scene.Scene {
				if picture := e.Picture(); picture != nil {
					return picture.Scene()
				}
				return nil
			}
			card.Instead = fmt.Sprintf("No room for the picture here; visual.Trace(f).Step(%d) draws it.", e.Number)
		}
		deck.Cards = append(deck.Cards, card)
	}
	return deck.HTML()
}
