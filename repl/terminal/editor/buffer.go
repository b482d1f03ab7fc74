package editor

import (
	"strings"
	"unicode"

	"github.com/tensorrepl/tensorrepl/repl/terminal/tty"
)

// buffer is text and a byte offset in it. It is a value, so a copy is a snapshot.
type buffer struct {
	text   string
	cursor int
}

// atEnd returns a buffer with the cursor after text.
func atEnd(text string) buffer { return buffer{text, len(text)} }

// replace puts text in place of a range, and the cursor after it.
func (b *buffer) replace(start, end int, text string) {
	b.text, b.cursor = b.text[:start]+text+b.text[end:], start+len(text)
}

func (b *buffer) insert(text string) { b.replace(b.cursor, b.cursor, text) }

// cut removes and returns the text between the cursor and offset.
func (b *buffer) cut(offset int) string {
	start, end := min(b.cursor, offset), max(b.cursor, offset)
	removed := b.text[start:end]
	b.replace(start, end, "")
	return removed
}

func (b *buffer) lineStart(offset int) int { return strings.LastIndexByte(b.text[:offset], '\n') + 1 }

func (b *buffer) lineEnd(offset int) int {
	rest, _, _ := strings.Cut(b.text[offset:], "\n")
	return offset + len(rest)
}

func (b *buffer) lineBeforeCursor() string { return b.text[b.lineStart(b.cursor):b.cursor] }

// previousCharacter steps back over all that a reader takes for one character.
func (b *buffer) previousCharacter() int {
	start := b.lineStart(b.cursor)
	previous := max(start-1, 0)
	for offset := range tty.Cells(b.text[start:b.cursor], "") {
		previous = start + offset
	}
	return previous
}

func (b *buffer) nextCharacter() int {
	for offset := range tty.Cells(b.text[b.cursor:], "") {
		if offset > 0 {
			return b.cursor + offset
		}
	}
	return len(b.text)
}

func inWord(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

func betweenWords(r rune) bool { return !inWord(r) }

func (b *buffer) previousWord() int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(b.text[:b.cursor], betweenWords), inWord))
}

func (b *buffer) nextWord() int {
	return len(b.text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(b.text[b.cursor:], betweenWords), inWord))
}

// atColumn returns the offset of a column in the line that holds offset.
func (b *buffer) atColumn(offset, column int) int {
	start, end := b.lineStart(offset), b.lineEnd(offset)
	for i, cell := range tty.Cells(b.text[start:end], "") {
		if column -= cell.Width; column < 0 {
			return start + i
		}
	}
	return end
}
