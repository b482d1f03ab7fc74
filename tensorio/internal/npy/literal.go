package npy

import (
	"strconv"
	"strings"

	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// literal is a value in the Python text of a header: a string, a word such as 3 or True, or brackets around items.
// A dict's items are its keys and values in turn.
type literal struct {
	opener byte // a quote or a bracket; 0 for a word
	text   string
	items  []literal
}

func errHeader() error {
	return source.Errorf("the header is not one that NumPy writes: the file is damaged")
}

// parseLiteral reads the value that text starts with.
func parseLiteral(text string, depth int) (value literal, rest string) {
	const separators = " \n,:"
	if text = strings.TrimLeft(text, separators); text == "" || depth > 2*source.MaxDepth {
		panic(errHeader())
	}
	switch value.opener = text[0]; value.opener {
	case '\'', '"':
		for rest = text[1:]; !strings.HasPrefix(rest, text[:1]); {
			r, _, tail, err := strconv.UnquoteChar(rest, value.opener)
			if err != nil {
				panic(errHeader())
			}
			value.text, rest = value.text+string(r), tail
		}
		return value, rest[1:]
	case '(', '[', '{':
		for rest = text[1:]; ; {
			if rest = strings.TrimLeft(rest, separators); strings.IndexAny(rest, ")]}") == 0 {
				return value, rest[1:]
			}
			var item literal
			item, rest = parseLiteral(rest, depth+1)
			value.items = append(value.items, item)
		}
	}
	end := strings.IndexAny(text, separators+")]}")
	if end <= 0 {
		panic(errHeader())
	}
	return literal{text: text[:end]}, text[end:]
}

func (l literal) get(key string) literal {
	for i := 0; i+1 < len(l.items); i += 2 {
		if l.items[i].text == key {
			return l.items[i+1]
		}
	}
	panic(errHeader())
}

func (l literal) shape() []int {
	if l.opener != '(' {
		panic(errHeader())
	}
	sizes := make([]int, len(l.items))
	for i, item := range l.items {
		var err error
		if sizes[i], err = strconv.Atoi(strings.TrimSuffix(item.text, "L")); err != nil { // Python 2 wrote 3L
			panic(errHeader())
		}
	}
	return sizes
}
