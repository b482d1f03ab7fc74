package tty

import "testing"

func TestRowWidthsAndControls(t *testing.T) {
	for _, c := range []struct {
		text, shown string
		width       int
	}{
		{"世界", "世界", 4},
		{"e\u0301", "e\u0301", 1},
		{"👨‍👩‍👧", "👨‍👩‍👧", 2},
		{"\tx", "    x", 5},
		{"\x1b[2J\a", `\x1b[2J\a`, 9},
		{"\u009b\xff", `\u009b\xff`, 10},
		{"a\u202eb", `a\u202eb`, 8},
	} {
		if row := (Row{}).Add(c.text, ""); row.String() != c.shown || row.Width() != c.width {
			t.Errorf("%q shows as %q in %d columns, want %q in %d", c.text, row, row.Width(), c.shown, c.width)
		}
	}
}

func TestFitNeverSplitsAWideCharacter(t *testing.T) {
	for width, want := range map[int]string{1: "…", 2: "…", 3: "世…", 4: "世…", 5: "世界!"} {
		if got := (Row{}).Add("世界!", "").Fit(width).String(); got != want {
			t.Errorf("in %d columns: %q, want %q", width, got, want)
		}
	}
}

func TestAdvance(t *testing.T) {
	for text, want := range map[string]Position{
		"abcdefghij":          {0, 10},
		"abcdefghij\n":        {1, 0},
		"abcdefghijk":         {1, 1},
		"abcdefghi世":          {1, 2},
		"\x1b[1;31mab\x1b[0m": {0, 2},
		"50%\r6":              {0, 1},
		"a\tb":                {0, 9},
	} {
		if got := advance(Position{}, text, 10); got != want {
			t.Errorf("%q ends at %v, want %v", text, got, want)
		}
	}
}
