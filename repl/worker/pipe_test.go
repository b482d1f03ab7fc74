package worker

import (
	"bytes"
	"strings"
	"testing"
)

func TestAPipeLetsGoOfItsEncoderOnlyAfterALargeMessage(t *testing.T) {
	var pipe bytes.Buffer
	s, sizes := newSender[event](&pipe), []int{0, 1, 2 * keptBuffer, 2 * keptBuffer, 2, keptBuffer / 2}
	for _, size := range sizes {
		before := s.encoder
		s.send(event{Text: strings.Repeat("a", size)})
		if renewed := s.encoder != before; renewed != (size > keptBuffer) {
			t.Errorf("after %d bytes, renewed: %t", size, renewed)
		}
	}
	next := receiver[event](&pipe)
	for _, size := range sizes {
		if e, ok := next(); !ok || len(e.Text) != size {
			t.Fatalf("got %d bytes and %t, want %d", len(e.Text), ok, size)
		}
	}
	if _, ok := next(); ok {
		t.Error("a message came from an empty pipe")
	}
}
