package tty

import (
	"io"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestReadKeys(t *testing.T) {
	for input, want := range map[string][]Key{
		"é世":                            {{Typed, "é"}, {Typed, "世"}},
		"\r\n\n\r":                      {{Name: "enter"}, {Name: "enter"}, {Name: "enter"}},
		"\x01\x1f\x7f\t":                {{Name: "ctrl-a"}, {Name: "ctrl-_"}, {Name: "backspace"}, {Name: "tab"}},
		"\x1b[A\x1bOB\x1b[Z":            {{Name: "up"}, {Name: "down"}, {Name: "shift-tab"}},
		"\x1b[1;5D\x1b[3~\x1b[3;5~":     {{Name: "ctrl-left"}, {Name: "delete"}, {Name: "ctrl-delete"}},
		"\x1bb\x1b\r\x1b\x7f":           {{Name: "alt-b"}, {Name: "alt-enter"}, {Name: "alt-backspace"}},
		"\x1b[13;2u\x1b[27;5;13~":       {{Name: "shift-enter"}, {Name: "ctrl-enter"}},
		"\x1b":                          {{Name: "escape"}},
		"\x1b\x1b[C":                    {{Name: "escape"}, {Name: "right"}},
		"\x1b[15~\x1b[?1;2cx":           {{Typed, "x"}},
		"\x1b[1\x03":                    {{Name: "ctrl-c"}},
		"\x1b[200~a~\r\n\tb\r\x1b[201~": {{Pasted, "a~\n\tb\n"}},
	} {
		var got []Key
		for key := range readKeys(strings.NewReader(input)) {
			got = append(got, key)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", input, got, want)
		}
	}
}

func TestEscapeThenAPauseIsAKeyOfItsOwn(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	keys := readKeys(r)
	_, _ = io.WriteString(w, "\x1b")
	if key := <-keys; key.Name != "escape" {
		t.Fatalf("got %q, want escape", key)
	}
	time.Sleep(2 * sequenceGap)
	_, _ = io.WriteString(w, "b")
	if key := <-keys; key != (Key{Typed, "b"}) {
		t.Errorf("got %q, want a typed b", key)
	}
}
