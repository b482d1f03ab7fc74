package scene

import "github.com/tensorrepl/tensorrepl/visual/internal/styled"

// Color is a role in a palette, so that one scene serves a light and a dark page.
type Color uint8

// The roles. live.js knows the first four by number.
const (
	Ink Color = iota
	Muted
	Grid
	Paper
	firstHue
)

// Hue returns the colour of the i-th item.
func Hue(i int) Color { return firstHue + Color(i%styled.Hues) }

type palette [firstHue + styled.Hues]string

// The first six hues are Okabe and Ito's, which stay apart under colour blindness.
var (
	light = palette{
		"#1c2128", "#59636e", "#d5dae0", "#ffffff",
		"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7057c4", "#8c8a1c",
	}
	dark = palette{
		"#e8ecf1", "#a3adb8", "#3a4048", "#111111",
		"#2f8fd6", "#e69f00", "#1db88c", "#dd8fba", "#8fd3fa", "#ee7428", "#a08bf0", "#d8d04a",
	}
)
