package magic

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
)

// printable quotes text that would otherwise control the terminal.
func printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return strconv.QuoteToGraphic(text)
	}
	return text
}

// scaled writes a quantity to three figures, in the largest of the units that suits; each is 1000 of the one before.
func scaled(quantity float64, units ...string) string {
	for len(units) > 1 && quantity >= 999.5 {
		quantity, units = quantity/1000, units[1:]
	}
	if quantity >= 999.5 {
		return fmt.Sprintf("%.0f %s", quantity, units[0])
	}
	return fmt.Sprintf("%.3g %s", quantity, units[0])
}

func byteSize(n float64) string { return scaled(n, "B", "kB", "MB", "GB", "TB") }

// table aligns columns by their width on the screen, which text/tabwriter does not know.
func table(rows [][]string) string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			line += cell + strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)+2)
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}
