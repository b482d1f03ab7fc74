package listing

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// List describes a TensorList.
func List(list *array.List, room Room) Page {
	c := list.Contents()
	facts := []string{"element shape " + c.Shape.String()}
	if c.Lists != nil {
		facts = nil
	}
	if c.MaxSize >= 0 {
		facts = append(facts, "at most "+styled.Counted(c.MaxSize, "item"))
	}
	return Page{
		Title: title(listType(c), append(facts, c.Device.Name())...),
		Table: members("item", Value{list: list}.parts(), room, func(k int) member {
			switch {
			case c.Lists == nil:
				return tensorMember(c.Items[k])
			case c.Lists[k] == nil:
				return member{}
			}
			return member{listType(c.Lists[k].Contents()), func(room Room) Page { return List(c.Lists[k], room) }}
		}),
	}
}

func listType(c array.Contents) string { return fmt.Sprintf("list of %d × %v", c.Len(), c.DType) }

// member is one of several values whose types differ: a bundle's tensor, a list's item, a record's field.
type member struct {
	kind string
	open func(Room) Page
}

func tensorMember(a *array.Array) member {
	switch {
	case a == nil:
		return member{}
	case !wholeTensor(a).isNested():
		return member{kind: a.Type()}
	}
	return member{a.Type(), func(room Room) Page { return Tensor(a, room) }}
}

// entryMember describes the one entry of a field.
func entryMember(field *array.Array) member {
	if isSequence(field) && !field.IsNull(0) {
		return tensorMember(field.Child())
	}
	return tensorMember(field.AsScalar())
}

// members tabulates each one's name or index, type and values.
func members(key string, p parts, room Room, describe func(k int) member) Table {
	if p.count == 0 {
		return Table{}
	}
	t := Table{Keys: 2, Head: []Row{{heading(key, p.names == nil), heading("type", false), heading("values", false)}}}
	kept := ends(p.count, room.Rows-1)
	rows := map[int]Row{}
	styled.Walk(p.count, kept, func(k int) {
		m, label := describe(k), heading(strconv.Itoa(k), true)
		if p.names != nil {
			label = Cell{Text: styled.Strong.Of(array.Label(p.names[k]))}
		}
		rows[k] = Row{label, {Text: cutType(cmp.Or(m.kind, " "), room.Width*2/5)}, {Open: m.open}}
		t.Body = append(t.Body, rows[k])
	}, func(n int) { t.Body = append(t.Body, Row{cutRow(n, 3)}) })
	width := t.roomBeside(room.Width)
	for _, k := range kept {
		rows[k][2].Text = p.at(k).Inline(Usual, width)
	}
	return t
}
