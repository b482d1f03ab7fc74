package tty

import (
	"strings"

	"github.com/rivo/uniseg"
)

// advance returns where printing text leaves the cursor. A full line leaves it at column width.
func advance(at Position, text string, width int) Position {
	for text != "" {
		if text[0] == escape {
			text = afterSequence(text)
			continue
		}
		cluster, rest, columns, _ := uniseg.FirstGraphemeClusterInString(text, -1)
		switch text = rest; cluster {
		case "\n", "\r\n":
			at = Position{Row: at.Row + 1}
		case "\r":
			at.Column = 0
		case "\b":
			at.Column = max(at.Column-1, 0)
		case "\t":
			at.Column = min(at.Column/8*8+8, width-1)
		default:
			if at.Column+columns > width {
				at = Position{Row: at.Row + 1}
			}
			at.Column += columns
		}
	}
	return at
}

// afterSequence skips the escape sequence that text starts with.
func afterSequence(text string) string {
	if rest, ok := strings.CutPrefix(text, "\x1b["); ok {
		return rest[strings.IndexFunc(rest, func(r rune) bool { return r >= '@' })+1:]
	}
	return text[min(2, len(text)):]
}
