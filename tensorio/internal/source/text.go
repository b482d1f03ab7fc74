package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"runtime"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = "\ufeff"

// maxBlock bounds a line, so that positions in a block fit 32 bits.
const maxBlock = 1 << 30

// Text is a file of text.
type Text struct {
	*File
	Encoding  encoding.Encoding // nil for UTF-8; a byte-order mark overrides it
	BlockSize int               // about how much one goroutine parses at a time
}

// Block is a part of a text, in valid UTF-8.
type Block struct {
	Text  []byte // reused once the block is parsed
	Index int
	Line  int // on which it starts
}

// LineAt returns the line of a position in the block.
func (b Block) LineAt(at int) int { return b.Line + lineEnds(b.Text[:at]) }

func lineEnds(text []byte) int {
	if n := bytes.Count(text, []byte("\n")); n > 0 {
		return n
	}
	return bytes.Count(text, []byte("\r"))
}

// WholeLines returns the length of the lines in text that have ended.
func WholeLines(text []byte) int {
	if end := bytes.LastIndexByte(text, '\n'); end >= 0 {
		return end + 1
	}
	return bytes.LastIndexByte(text[:max(len(text)-1, 0)], '\r') + 1 // a last \r may be half of \r\n
}

// decoded returns the text as UTF-8, and whether a decoder made it so.
func (t Text) decoded() (_ io.Reader, transcoded bool) {
	r := bufio.NewReaderSize(t.Stream(), 64<<10)
	start, _ := r.Peek(len(byteOrderMark))
	if string(start) == byteOrderMark {
		_, _ = r.Discard(len(start))
		return r, false
	}
	if t.Encoding != nil {
		return transform.NewReader(r, unicode.BOMOverride(t.Encoding.NewDecoder())), true
	}
	if len(start) > 0 && start[0] >= 0xfe { // no UTF-8 starts so, and a mark of UTF-16 does
		return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), true
	}
	return r, false // as it is, because a decoder would replace bad bytes and copy the rest twice
}

// check refuses what was not text in its encoding, which a decoder marks with U+FFFD.
func (b Block) check(transcoded bool) {
	bad := bytes.IndexByte(b.Text, 0)
	if transcoded && bad < 0 {
		bad = bytes.IndexRune(b.Text, utf8.RuneError)
	}
	if bad >= 0 {
		panic(OnLine(b.LineAt(bad), `this is not text in the encoding used; name the right one, as in tensorio.Encoding("utf-16le")`))
	}
	if utf8.Valid(b.Text) {
		return
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(b.Text[at:])
		if r == utf8.RuneError && size == 1 {
			panic(OnLine(b.LineAt(at), `the byte 0x%02X is not valid UTF-8; name the file's encoding, as in tensorio.Encoding("windows-1252")`, b.Text[at]))
		}
		at += size
	}
}

// Whole returns all the text.
func (t Text) Whole() []byte {
	r, transcoded := t.decoded()
	var text bytes.Buffer
	text.Grow(t.size + bytes.MinRead)
	_, err := text.ReadFrom(r)
	Check(err, "the text")
	Block{Text: text.Bytes(), Line: 1}.check(transcoded)
	return text.Bytes()
}

// Head returns the whole lines in the first n bytes of the text, and whether that is all of it.
func (t Text) Head(n int) (_ []byte, whole bool) {
	r, transcoded := t.decoded()
	text, err := io.ReadAll(io.LimitReader(r, int64(n)))
	Check(err, "the text")
	if whole = len(text) < n; !whole {
		text = text[:WholeLines(text)]
	}
	Block{Text: text, Line: 1}.check(transcoded)
	return text, whole
}

// Parse cuts a text into at least one block and parses them on all cores. Cut returns the length of the
// whole records that a piece of text starts with.
func Parse[T any](t Text, cut func(text []byte) int, parse func(Block) T) []T {
	var (
		r, transcoded = t.decoded()
		parsers       tasks
		slots         []*T
		spare         = make(chan []byte, runtime.GOMAXPROCS(0)+2)
		rest          []byte
		line          = 1
	)
	for more := true; more && !parsers.failed(); {
		var text []byte
		select {
		case text = <-spare:
		default:
		}
		var end int
		text, end, more = t.readBlock(r, append(text[:0], rest...), line, cut)
		rest = append(rest[:0], text[end:]...)
		block, slot := Block{text[:end], len(slots), line}, new(T)
		slots, line = append(slots, slot), line+lineEnds(block.Text)
		parsers.start(func() {
			block.check(transcoded)
			*slot = parse(block)
			spare <- text
		})
	}
	parsers.wait()
	results := make([]T, len(slots))
	for i, slot := range slots {
		results[i] = *slot
	}
	return results
}

// readBlock appends to text until it holds a whole record or the file ends, and returns where records end.
func (t Text) readBlock(r io.Reader, text []byte, line int, cut func([]byte) int) (_ []byte, end int, more bool) {
	for end == 0 {
		if len(text) > maxBlock {
			panic(OnLine(line, "this line or quoted cell is longer than %d MiB", maxBlock>>20))
		}
		size := max(t.BlockSize, len(text))
		text = slices.Grow(text, size)
		n, err := io.ReadFull(r, text[len(text):len(text)+size])
		if text = text[:len(text)+n]; errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return text, len(text), false
		}
		Check(err, "the text")
		end = cut(text)
	}
	return text, end, true
}

// IsText reports whether a string would come back from any place in a file of text.
func IsText(s []byte) bool {
	return utf8.Valid(s) && bytes.IndexByte(s, 0) < 0 && !bytes.HasPrefix(s, []byte(byteOrderMark))
}
