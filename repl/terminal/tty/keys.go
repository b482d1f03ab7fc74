package tty

import (
	"bufio"
	"bytes"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Key is one key press, or one paste.
type Key struct {
	Name string // Typed, Pasted, or a name such as "enter", "ctrl-a", "alt-b" or "shift-tab"
	Text string // what was typed or pasted
}

// The names of keys that carry text.
const (
	Typed  = "typed"
	Pasted = "pasted"
)

const (
	escape = '\x1b'
	// sequenceGap is the longest pause inside an escape sequence. After it, Escape was a key of its own.
	sequenceGap = 50 * time.Millisecond
)

// readKeys decodes keys until r ends.
func readKeys(r io.Reader) <-chan Key {
	keys := make(chan Key, 256)
	go func() {
		defer close(keys)
		d := decoder{bufio.NewReader(r), keys}
		for {
			if err := d.next(); err != nil {
				return
			}
		}
	}()
	return keys
}

type decoder struct {
	*bufio.Reader
	keys chan<- Key
}

func (d decoder) next() error {
	r, _, err := d.ReadRune()
	switch {
	case err != nil:
		return err
	case r == escape:
		return d.escaped()
	case r == '\r' && d.Buffered() > 0:
		if following, _ := d.Peek(1); following[0] == '\n' {
			return nil
		}
	}
	d.keys <- runeKey(r)
	return nil
}

func runeKey(r rune) Key {
	switch {
	case r == '\r' || r == '\n':
		return Key{Name: "enter"}
	case r == '\t':
		return Key{Name: "tab"}
	case r == '\b' || r == '\x7f':
		return Key{Name: "backspace"}
	case r < ' ':
		return Key{Name: "ctrl-" + string(unicode.ToLower(r+'@'))}
	}
	return Key{Name: Typed, Text: string(r)}
}

// escaped decodes what follows an escape byte.
func (d decoder) escaped() error {
	if d.Buffered() == 0 {
		// Reporting Escape at once needs no timer, and is harmless if the rest of a sequence is only late.
		since := time.Now()
		d.keys <- Key{Name: "escape"}
		if _, err := d.Peek(1); err != nil || time.Since(since) > sequenceGap {
			return err
		}
	}
	r, _, err := d.ReadRune()
	switch {
	case err != nil:
		return err
	case r == '[' || r == 'O':
		return d.sequence()
	case r == escape:
		d.keys <- Key{Name: "escape"}
		return d.UnreadRune()
	}
	d.keys <- modified(runeKey(r), "alt-")
	return nil
}

func modified(key Key, modifiers string) Key {
	switch {
	case modifiers == "":
		return key
	case key.Name == Typed:
		return Key{Name: modifiers + key.Text}
	}
	return Key{Name: modifiers + key.Name}
}

// sequence decodes a control sequence: numbers separated by semicolons, then a final character.
func (d decoder) sequence() error {
	var parameters []byte
	for {
		b, err := d.ReadByte()
		switch {
		case err != nil:
			return err
		case b < ' ':
			return d.UnreadByte()
		case b < '@':
			parameters = append(parameters, b)
		case b == '~' && string(parameters) == "200":
			return d.paste()
		default:
			if key, known := sequenceKey(string(parameters), b); known {
				d.keys <- key
			}
			return nil
		}
	}
}

func sequenceKey(parameters string, final byte) (Key, bool) {
	var numbers [3]int
	for i, field := range strings.SplitN(parameters, ";", len(numbers)) {
		numbers[i], _ = strconv.Atoi(field) // an absent number means 0
	}
	modifiers := ""
	for bit, name := range []string{"shift-", "alt-", "ctrl-"} {
		if max(numbers[1]-1, 0)&(1<<bit) != 0 {
			modifiers = name + modifiers
		}
	}
	var name string
	switch {
	case final == 'u':
		return modified(runeKey(rune(numbers[0])), modifiers), true
	case final == '~' && numbers[0] == 27:
		return modified(runeKey(rune(numbers[2])), modifiers), true
	case final == '~':
		name = map[int]string{1: "home", 3: "delete", 4: "end", 5: "page-up", 6: "page-down", 7: "home", 8: "end"}[numbers[0]]
	default:
		name = map[byte]string{'A': "up", 'B': "down", 'C': "right", 'D': "left", 'F': "end", 'H': "home", 'Z': "shift-tab"}[final]
	}
	return Key{Name: modifiers + name}, name != ""
}

func (d decoder) paste() error {
	var pasted []byte
	for {
		part, err := d.ReadBytes('~')
		if err != nil {
			return err
		}
		pasted = append(pasted, part...)
		if text, ended := bytes.CutSuffix(pasted, []byte("\x1b[201~")); ended {
			d.keys <- Key{Name: Pasted, Text: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))}
			return nil
		}
	}
}
