package lex

import (
	"strings"
	"testing"
)

func FuzzTokensCoverTheCode(f *testing.F) {
	for _, seed := range []string{"0\xff\n00", "a := `x\r\ny` // c\r\rd\r\nb /* \r\n */ 'é", "x /* open", "\"a\rb\x00", "a &^= 1.e+ ... “"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, code string) {
		code = " " + code // the scanner refuses all of a text that starts like UTF-16
		end := 0
		for token := range Tokens(code) {
			if token.Start == token.End {
				continue
			}
			if token.Start < end || strings.Trim(code[end:token.Start], " \t\r\n\ufeff") != "" {
				t.Fatalf("in %q, %+v does not follow offset %d", code, token, end)
			}
			end = token.End
		}
		if strings.Trim(code[end:], " \t\r\n\ufeff") != "" {
			t.Fatalf("in %q, the tokens end at %d", code, end)
		}
	})
}
