package spec

import (
	"strings"
	"testing"
)

func TestIsTemporary(t *testing.T) {
	for program, want := range map[string]bool{
		"/tmp/go-build2215/b001/exe/tensorrepl":                   true,
		"/any/cache/ab/" + strings.Repeat("ab", 32) + "-d/tensor": true,
		"/home/go-build/bin/tensorrepl":                           false,
		"/usr/local/bin/tensorrepl":                               false,
	} {
		if got := isTemporary(program); got != want {
			t.Errorf("%s: got %t", program, got)
		}
	}
}
