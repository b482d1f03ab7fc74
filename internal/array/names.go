package array

import "github.com/tensorrepl/tensorrepl/internal/fault"

// NamesAmong returns the names from a call's names and values in turn, and refuses one given twice.
func NamesAmong(op fault.Op, pairs []any) []string {
	const example = `"a", a, "b", b`
	if len(pairs)%2 != 0 {
		panic(op.Errorf("got %s; want names and values in turn, as in %s", fault.Count(len(pairs), "argument"), example))
	}
	names := make([]string, len(pairs)/2)
	for k := range names {
		name, ok := pairs[2*k].(string)
		if !ok {
			panic(op.Errorf("got a %T in place of name %d; want names and values in turn, as in %s", pairs[2*k], k+1, example))
		}
		names[k] = name
	}
	CheckDistinct(op, names)
	return names
}

// CheckDistinct refuses a name that is given twice.
func CheckDistinct(op fault.Op, names []string) {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name] {
			panic(op.Errorf("the name %q is given twice", name))
		}
		seen[name] = true
	}
}
