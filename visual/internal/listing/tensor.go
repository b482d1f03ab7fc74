package listing

import (
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// Tensor describes a tensor, a scalar or a bundle.
func Tensor(a *array.Array, room Room) Page {
	a = a.Paged()
	device := a.Device().Name()
	switch {
	case a.Kind() == array.Bundle:
		return Page{
			Title: title("bundle of "+styled.Counted(len(a.Names()), "tensor"), device),
			Table: members("name", wholeTensor(a).parts(), room, func(k int) member { return tensorMember(a.Fields()[k]) }),
		}
	case a.IsScalar() && wholeTensor(a).isNested() && len(a.Names()) > 0:
		return Page{
			Title: title("record", device),
			Table: members("field", wholeTensor(a).parts(), room, func(k int) member {
				return entryMember(a.Fields()[k])
			}),
		}
	case a.IsScalar():
		return Page{
			Title: title(Type(a), "scalar", device),
			Notes: []styled.Line{wholeTensor(a).Inline(Exact, room.Width)},
		}
	}
	page := Page{Title: title(Type(a), device), Notes: offsets(a, room.Width)}
	if a.Levels() > 0 {
		page.Title = title(Type(a), styled.Counted(a.Rows().Len(), "row"), device)
	}
	room.Rows -= len(page.Notes)
	page.Table = items(a, 0, a.Len(), room)
	return page
}

// Type returns a tensor's type, cut if it would take more than a few lines.
func Type(a *array.Array) string { return cutType(a.Type(), 320).String() }

// cutType cuts a type after a word, and counts the rest in bytes.
func cutType(text string, width int) styled.Line {
	if styled.Width(text) <= width {
		return styled.Plain.Of(text)
	}
	kept := styled.Plain.Of(text).Clip(width - styled.Cut(len(text)).Width()).String()
	kept = kept[:strings.LastIndexByte(kept, ' ')+1]
	return styled.Concat(styled.Plain.Of(kept), styled.Cut(len(text)-len(kept)), styled.Faint.Of("B"))
}

func title(kind string, facts ...string) styled.Line {
	return styled.Concat(styled.Strong.Of(kind), styled.Faint.Of(" · "+strings.Join(facts, " · ")))
}

// offsets returns a line for each level.
func offsets(a *array.Array, width int) []styled.Line {
	const mostLevels, widest = 5, 100
	levels, count := Levels(a, mostLevels)
	labels := make([]styled.Line, len(levels))
	for k, level := range levels {
		labels[k] = styled.Faint.Of(level.Name + " offsets ")
	}
	if count == 1 && a.Levels() == 1 {
		labels[0] = styled.Faint.Of("offsets ")
	}
	var lines []styled.Line
	indent := styled.Widest(labels)
	for k, level := range levels {
		values := wholeTensor(array.NewLeaf(level.Offsets())).Inline(Usual, min(width, widest)-indent)
		lines = append(lines, styled.Concat(labels[k].Left(indent), values))
	}
	if count > len(levels) {
		lines = append(lines, styled.CutRows(count-len(levels)))
	}
	return lines
}
