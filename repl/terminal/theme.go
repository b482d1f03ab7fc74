package terminal

import (
	"os"

	"github.com/tensorrepl/tensorrepl/repl/terminal/editor"
	"github.com/tensorrepl/tensorrepl/repl/terminal/tty"
)

// theme holds every style in use. The zero theme is plain.
type theme struct {
	editor.Theme
	keyword, builtin, text, number, failure tty.Style
}

// themeOf returns the theme for what is written to f. Its colours are mid-tones, legible on black
// and on white, so the terminal need not be asked for its background.
func themeOf(f *os.File) theme {
	if !colored(f) {
		return theme{}
	}
	return colorTheme
}

var colorTheme = theme{
	Theme:   editor.Theme{Prompt: "1;38;5;32", Faint: "38;5;243", Selected: "7"},
	keyword: "38;5;133",
	builtin: "38;5;30",
	text:    "38;5;28",
	number:  "38;5;166",
	failure: "38;5;161",
}
