package styled

import (
	"testing"

	"github.com/rivo/uniseg"
)

func TestWidthAgreesWithTheTables(t *testing.T) {
	for r := rune(0xa0); r < 0x3100; r++ {
		if text := "a" + string(r) + string(r) + "│"; Width(text) != uniseg.StringWidth(text) {
			t.Errorf("%q has width %d, want %d", text, Width(text), uniseg.StringWidth(text))
		}
	}
}
