package listing

import (
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Ranks describes a rank table.
func Ranks(table *ops.RankTable, room Room) Page {
	n := table.Len()
	page := Page{Title: title("rank table of "+styled.Counted(n, "sequence"), "longest first")}
	if n == 0 {
		return page
	}
	_, longest := table.Entry(0)
	barWidth := min(longest, room.Width/3)
	t := Table{Keys: 1, Head: []Row{{heading("rank", true), heading("index", true), heading("length", true), {}}}}
	styled.Walk(n, ends(n, room.Rows-1), func(rank int) {
		index, length := table.Entry(rank)
		t.Body = append(t.Body, Row{indexCell(rank), keyCell(index), keyCell(length), {Text: styled.Hue(0).Of(styled.Bar(length, longest, barWidth))}})
	}, func(n int) { t.Body = append(t.Body, Row{cutRow(n, 4)}) })
	page.Table = t
	return page
}
