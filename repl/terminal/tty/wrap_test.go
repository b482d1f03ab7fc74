package tty

import (
	"strings"
	"testing"
)

func TestWrapWords(t *testing.T) {
	for width, want := range map[int]string{1: "a|long|名前|b", 6: "a long|名前 b", 11: "a long 名前|b", 13: "a long 名前 b"} {
		var got []string
		for _, row := range (Row{}).Add("a long 名前 b", "").WrapWords(width) {
			got = append(got, row.String())
		}
		if strings.Join(got, "|") != want {
			t.Errorf("at %d columns: got %q, want %s", width, got, want)
		}
	}
}
