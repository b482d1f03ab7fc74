package worker

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tensorrepl/tensorrepl/repl"
)

// What a cell may put in a notebook. Text is paid for in bytes, with a surcharge for what a browser draws slowly.
const (
	textBurst    = 1_000_000
	textIncome   = 2_000 // a second, so that a long job can log for as long as it runs
	textResume   = 10_000
	lineCost     = 40
	switchCost   = 200 // from one stream to the other, which starts a new block
	displayCount = 2_000
	displayBytes = 100_000_000

	tailLines = 10
	tailBytes = 2_000
)

// budget cuts the output of a cell that shows more than a notebook can hold, and says what it cut.
type budget struct {
	next func(event)
	now  func() time.Time

	credit  int
	paid    time.Time // when income was last added
	stream  repl.Stream
	midLine bool

	cutting            bool
	cutBytes, cutLines int
	tail               string // the end of the text that was cut

	displays, bytes, cutDisplays int
	live                         map[string]bool // the IDs of the displays that were let through
}

func newBudget(next func(event)) *budget {
	return &budget{next: next, now: time.Now, credit: textBurst, paid: time.Now(), live: map[string]bool{}}
}

func (b *budget) add(e event) {
	switch e.Op {
	case opWrite:
		b.addText(e.Stream, e.Text)
	case opClear:
		*b = *newBudget(b.next)
		b.next(e)
	case opUpdate:
		if e.Content.size() <= displayBytes && (b.cutDisplays == 0 || b.live[e.Content.ID]) {
			b.next(e)
		}
	case opResult:
		b.report()
		b.addDisplay(e)
	default:
		b.addDisplay(e)
	}
}

func (b *budget) addDisplay(e event) {
	size := e.Content.size()
	if b.bytes+size > displayBytes || b.displays >= displayCount && e.Op != opResult {
		if b.cutDisplays++; b.cutDisplays == 1 {
			b.note("a cell can show %d displays and %d MB; cutting the rest", displayCount, displayBytes/1_000_000)
		}
		return
	}
	b.displays, b.bytes, b.live[e.Content.ID] = b.displays+1, b.bytes+size, true
	b.next(e)
}

func (b *budget) addText(stream repl.Stream, text string) {
	if seconds := b.now().Sub(b.paid) / time.Second; seconds > 0 {
		b.credit = min(textBurst, b.credit+int(seconds)*textIncome)
		b.paid = b.paid.Add(seconds * time.Second)
	}
	if b.cutting && b.credit >= textResume {
		b.report()
		b.cutting = false
	}
	if !b.cutting {
		if text = b.spend(stream, text); text == "" {
			return
		}
		b.cutting = true
		b.note("too much output for a notebook; cutting it until it slows down")
	}
	// Text that is cut costs too, so a flood stays cut.
	lines := strings.Count(text, "\n")
	b.credit = max(0, b.credit-len(text)-lines*lineCost)
	b.cutBytes, b.cutLines, b.stream = b.cutBytes+len(text), b.cutLines+lines, stream
	b.tail = lastLines(b.tail + text[max(0, len(text)-tailBytes-1):])
}

// spend passes on the lines of text that the credit covers, and returns the rest.
func (b *budget) spend(stream repl.Stream, text string) (rest string) {
	if stream != b.stream {
		b.stream, b.credit = stream, b.credit-switchCost
	}
	n := 0
	for line := range strings.Lines(text) {
		cost := len(line) + strings.Count(line, "\n")*lineCost
		if cost > b.credit {
			break
		}
		n, b.credit = n+len(line), b.credit-cost
	}
	b.write(stream, text[:n])
	return text[n:]
}

// lastLines returns the end of text, from the start of a line if it has several.
func lastLines(text string) string {
	start := max(0, len(text)-tailBytes)
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	body, lineStart := strings.TrimSuffix(text, "\n"), -1
	for range tailLines {
		i := strings.LastIndexByte(body, '\n')
		if i < start {
			if start == 0 || lineStart < 0 {
				return text[start:]
			}
			break
		}
		body, lineStart = body[:i], i+1
	}
	return text[lineStart:]
}

// report says what has been cut since the last report, and shows how the text ended.
func (b *budget) report() {
	if lost := b.cutBytes - len(b.tail); lost > 0 {
		b.note("%d lines (%d bytes) were cut; the last ones follow", b.cutLines-strings.Count(b.tail, "\n"), lost)
	}
	b.write(b.stream, b.tail)
	if b.cutDisplays > 0 {
		b.note("displays that were cut: %d", b.cutDisplays)
	}
	b.cutBytes, b.cutLines, b.cutDisplays, b.tail = 0, 0, 0, ""
}

func (b *budget) note(format string, args ...any) {
	text := "[" + fmt.Sprintf(format, args...) + "]\n"
	if b.midLine {
		text = "\n" + text
	}
	b.write(repl.Stderr, text)
}

func (b *budget) write(stream repl.Stream, text string) {
	if text != "" {
		b.midLine = !strings.HasSuffix(text, "\n")
		b.next(event{Op: opWrite, Stream: stream, Text: text})
	}
}
