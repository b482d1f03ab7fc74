package listing

import (
	"fmt"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/array"
)

// Level is a level of offsets anywhere in a tensor.
type Level struct {
	*array.Array
	Name string // such as "level 0" or "muons level 0": its number is the one that it has in that field
}

// Levels returns the first levels of a tensor, outermost first, and how many it has in all.
func Levels(a *array.Array, most int) (levels []Level, count int) {
	var visit func(a *array.Array, path string, number int)
	visit = func(a *array.Array, path string, number int) {
		switch a.Kind() {
		case array.Level:
			if count++; count <= most {
				levels = append(levels, Level{a, LevelName(path, number)})
			}
			visit(a.Child(), path, number+1)
		case array.Axis:
			visit(a.Child(), path, number)
		case array.Record:
			for k, field := range a.Fields() {
				visit(field, FieldPath(path, a.Names()[k]), number)
			}
		}
	}
	visit(a, "", 0)
	return levels, count
}

// LevelName names a level of the field at path.
func LevelName(path string, number int) string {
	return strings.TrimSpace(fmt.Sprint(path, " level ", number))
}

// FieldPath names a field of the record at path.
func FieldPath(path, name string) string { return joinPath(path, array.Label(name)) }

func joinPath(outer, name string) string {
	if outer == "" || name == "" {
		return outer + name
	}
	return outer + "." + name
}
