package parquetcol

import (
	"strings"

	pq "github.com/parquet-go/parquet-go/format"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// node is a node of the tensor, with the levels that mark its entries in the columns below it.
type node struct {
	kind     array.Kind // Leaf, Level or Record
	label    string
	names    []string
	children []*node

	repeats uint8 // a value starts an entry if its repetition level is at most this,
	exists  uint8 // and its definition level at least this;
	defined uint8 // the entry is null below this

	element *pq.SchemaElement // of a leaf
	column  int

	part part // once the file is read
}

// place is where in the schema an element lies.
type place struct {
	label                    string
	depth                    int
	repeats, exists, defined uint8
}

// schemaParser consumes the elements, which are in depth-first order.
type schemaParser struct {
	elements []pq.SchemaElement
	leaves   int
}

func parseSchema(elements []pq.SchemaElement) (root *node, leaves int) {
	p := schemaParser{elements: elements}
	return p.record(p.next(), place{}), p.leaves
}

func (p *schemaParser) peek() *pq.SchemaElement {
	if len(p.elements) == 0 {
		panic(source.Errorf("the schema lacks elements that it announces: the file is damaged"))
	}
	return &p.elements[0]
}

func (p *schemaParser) next() *pq.SchemaElement {
	e := p.peek()
	p.elements = p.elements[1:]
	return e
}

func newNode(kind array.Kind, at place) *node {
	if at.depth > source.MaxDepth {
		panic(source.Errorf("the schema nests more than %d deep", source.MaxDepth))
	}
	return &node{kind: kind, label: strings.TrimPrefix(at.label, "."), repeats: at.repeats, exists: at.exists, defined: at.defined}
}

// field reads the next element with its repetition.
func (p *schemaParser) field(at place) *node {
	e := p.next()
	switch e.RepetitionType.V {
	case pq.Repeated:
		return p.list(at, func(inner place) *node { return p.value(e, inner) })
	case pq.Optional:
		at.defined++
	}
	return p.value(e, at)
}

func (p *schemaParser) list(at place, item func(place) *node) *node {
	n := newNode(array.Level, at)
	n.children = []*node{item(place{at.label + "[]", at.depth + 1, at.repeats + 1, at.defined + 1, at.defined + 1})}
	return n
}

func (p *schemaParser) record(e *pq.SchemaElement, at place) *node {
	n := newNode(array.Record, at)
	for range e.NumChildren.V {
		name, inner := p.peek().Name, at
		inner.label, inner.depth = at.label+"."+array.Label(name), at.depth+1
		n.names, n.children = append(n.names, name), append(n.children, p.field(inner))
	}
	return n
}

// value reads an element whose repetition is accounted for. The rules for the older forms of lists are those
// of Parquet's LogicalTypes.md.
func (p *schemaParser) value(e *pq.SchemaElement, at place) *node {
	if e.NumChildren.V <= 0 {
		if !e.Type.Valid {
			panic(source.Errorf("the group %s has no columns", strings.TrimPrefix(at.label, ".")))
		}
		n := newNode(array.Leaf, at)
		n.element, n.column = e, p.leaves
		p.leaves++
		return n
	}
	annotation := logicalType(e)
	_, isList := annotation.(*pq.ListType)
	_, isMap := annotation.(*pq.MapType)
	if !isList && !isMap || e.NumChildren.V != 1 || p.peek().RepetitionType.V != pq.Repeated {
		return p.record(e, at)
	}
	repeated := p.next()
	return p.list(at, func(inner place) *node {
		switch {
		case isMap && repeated.NumChildren.V == 2:
			pair := p.record(repeated, inner)
			pair.names = []string{"key", "value"}
			return pair
		case repeated.NumChildren.V != 1 || p.peek().RepetitionType.V == pq.Repeated || repeated.Name == "array" || repeated.Name == e.Name+"_tuple":
			return p.value(repeated, inner)
		}
		return p.field(inner)
	})
}

// paths returns each leaf under n, after the nodes whose structure it is to give: those above it that no
// earlier leaf lies under.
func (n *node) paths(above []*node) (paths [][]*node) {
	if n.label != "" { // the root has an entry for each row
		above = append(above, n)
	}
	if n.kind == array.Leaf {
		return [][]*node{above}
	}
	for _, child := range n.children {
		paths, above = append(paths, child.paths(above)...), nil
	}
	return paths
}

// part is a node's share of a row group, or of the file.
type part struct {
	entries, nulls int
	valid, offsets device.Buffer
	values         *array.Array
}

// assemble returns the node's entries, of which some number are null only because their records are.
func (n *node) assemble(entries, excused int) *array.Array {
	p := n.part
	if n.label != "" && p.entries != entries {
		panic(source.Errorf("%s has %d values where %d should be: the file is damaged", n.label, p.entries, entries))
	}
	a := p.values
	switch n.kind {
	case array.Level:
		a = array.NewLevel(p.offsets, n.children[0].assemble(p.offsets.Int(entries), 0))
	case array.Record:
		fields := make([]*array.Array, len(n.children))
		for k, child := range n.children {
			fields[k] = child.assemble(entries, p.nulls)
		}
		a = column.Record(entries, n.names, fields)
	}
	if p.nulls == excused {
		return a
	}
	return a.WithValid(p.valid)
}
