package listing

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Matrix describes a gonum matrix or vector.
func Matrix(m mat.Matrix, room Room) Page {
	rows, columns := m.Dims()
	page := Page{Title: title(fmt.Sprintf("%d × %d × float64", rows, columns), fmt.Sprintf("%T", m))}
	if rows == 0 || columns == 0 {
		return page
	}
	page.Table = fitGrid(columns, room.Width, func(g grid) Table {
		t := Table{Keys: 1, Head: []Row{append(Row{heading("row", true)}, g.row(columns, indexCell)...)}}
		styled.Walk(rows, ends(rows, room.Rows-1), func(i int) {
			t.Body = append(t.Body, append(Row{indexCell(i)}, g.row(columns, func(j int) Cell { return numberCell(m.At(i, j)) })...))
		}, func(n int) { t.Body = append(t.Body, Row{cutRow(n, 1+g.columns(columns))}) })
		return t
	})
	return page
}
