// Package runes cuts streams of bytes only between characters.
package runes

import "unicode/utf8"

// Whole returns text without the unfinished character at its end, if it has one.
func Whole(text string) string {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax+1); i-- {
		if !utf8.RuneStart(text[i]) {
			continue
		}
		if !utf8.FullRuneInString(text[i:]) {
			return text[:i]
		}
		break
	}
	return text
}

// Joiner carries an unfinished character from one piece of a stream to the next.
type Joiner struct{ Partial string }

// Next returns the whole characters that have arrived with piece.
func (j *Joiner) Next(piece []byte) string {
	text := j.Partial + string(piece)
	whole := Whole(text)
	j.Partial = text[len(whole):]
	return whole
}
