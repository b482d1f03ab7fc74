// Package visual shows values and what ops do to them: as text in a terminal, and as tables and
// interactive charts in a notebook.
package visual

import (
	"cmp"
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual/display"
	"github.com/tensorrepl/tensorrepl/visual/internal/listing"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Render returns a tensor, a list, a rank table, a chart, a gonum matrix or plot, or a go-echarts chart as a cell
// shows it: as text, and also as HTML if the medium is rich. It reports false for any other value, and for nil.
// Printing reads only what it shows, so its cost does not grow with the value.
func Render(v any, m display.Medium) (display.Data, bool) {
	if pointer := reflect.ValueOf(v); pointer.Kind() == reflect.Pointer && (pointer.IsNil() || pointer.Elem().IsZero()) {
		return display.Data{}, false
	}
	var describe func(listing.Room) listing.Page
	switch v := v.(type) {
	case selfRendering:
		return v.render(m), true
	case *ragged.Tensor:
		describe = func(room listing.Room) listing.Page { return listing.Tensor((*array.Array)(v), room) }
	case *ragged.List:
		describe = func(room listing.Room) listing.Page { return listing.List((*array.List)(v), room) }
	case *ops.RankTable:
		describe = func(room listing.Room) listing.Page { return listing.Ranks(v, room) }
	case mat.Matrix:
		describe = func(room listing.Room) listing.Page { return listing.Matrix(v, room) }
	default:
		return renderForeign(v, m)
	}

	width, height := window(m)
	const chrome, fewestRows, mostRows = 6, 8, 40 // the prompts, the title and the heads are no rows
	page := describe(listing.Room{Width: width, Rows: min(max(height-chrome, fewestRows), mostRows)})
	data := display.MIMEMap{display.MIMETypeText: styled.Text(page.Lines(width), width, m.Color)}
	if m.Rich {
		room := listing.Room{Width: notebookWidth(v), Rows: 15, Tree: true}
		data[display.MIMETypeHTML] = describe(room).HTML(room)
	}
	return display.Data{Data: data}, true
}

// notebookWidth lets a table of many fields be wider than the page, which scrolls sideways.
func notebookWidth(v any) int {
	const page, perField, widest = 96, 16, 320
	if x, ok := v.(*ragged.Tensor); ok {
		return min(max(page, perField*len(x.Fields())), widest)
	}
	return page
}

// selfRendering is a chart, or another of this package's values that shows itself.
type selfRendering interface {
	render(display.Medium) display.Data
}

// window returns the size to lay text out for.
func window(m display.Medium) (width, height int) {
	const narrowest, widest = 20, 200
	return min(max(cmp.Or(m.Width, 80), narrowest), widest), cmp.Or(m.Height, 28)
}
