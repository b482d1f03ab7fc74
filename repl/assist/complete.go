package assist

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl"
)

// Complete returns what could stand in place of the word before the cursor, likeliest first.
func (a *Assistant) Complete(code string, at int) repl.Completions {
	c := locate(code, at)
	var candidates []repl.Candidate
	switch c.within {
	case token.STRING:
		candidates = a.completeText(c)
	case token.IDENT:
		candidates = a.completeName(c)
	}
	return repl.Completions{Start: c.start, End: c.at, Candidates: candidates}
}

func (a *Assistant) completeName(c cursor) []repl.Candidate {
	s, ok := a.check(c, placeholder)
	if !ok && c.Last == token.PERIOD {
		return nil
	} else if !ok {
		s = a.topLevel()
	}
	objects := slices.DeleteFunc(s.names(), func(obj types.Object) bool { return obj.Name() == placeholder || obj.Name() == "_" })
	var keywords []repl.Candidate
	for keyword := token.BREAK; keyword.IsKeyword() && s.operand() == nil && c.prefix() != ""; keyword++ {
		if strings.HasPrefix(keyword.String(), c.prefix()) {
			keywords = append(keywords, repl.Candidate{Text: keyword.String(), Kind: "keyword"})
		}
	}
	objects = matching(objects, types.Object.Name, c.prefix(), len(keywords) == 0)

	wanted := s.wantedType()
	slices.SortFunc(objects, func(x, y types.Object) int {
		return cmp.Or(cmp.Compare(unlikeliness(x, wanted), unlikeliness(y, wanted)), strings.Compare(x.Name(), y.Name()))
	})
	candidates := make([]repl.Candidate, len(objects))
	for i, obj := range objects {
		candidates[i] = repl.Candidate{Text: obj.Name(), Kind: kind(obj), Signature: summary(obj)}
	}
	return append(candidates, keywords...)
}

// topLevel returns a site outside any code, where the live names are all that is visible.
func (a *Assistant) topLevel() site { return site{Analysis: a.engine.Analyze("")} }

// matching returns the items whose name starts with prefix. Failing that, a lenient match ignores
// case, and failing that too it looks anywhere in the name.
func matching[T any](items []T, name func(T) string, prefix string, lenient bool) []T {
	lower := strings.ToLower(prefix)
	for _, matches := range []func(string) bool{
		func(s string) bool { return strings.HasPrefix(s, prefix) },
		func(s string) bool { return strings.HasPrefix(strings.ToLower(s), lower) },
		func(s string) bool { return len(prefix) > 2 && strings.Contains(strings.ToLower(s), lower) },
	} {
		var found []T
		for _, item := range items {
			if matches(name(item)) {
				found = append(found, item)
			}
		}
		if len(found) > 0 || !lenient {
			return found
		}
	}
	return nil
}

// wantedType returns the type of the parameter that the name is an argument for, or nil.
func (s site) wantedType() types.Type {
	for call, i := range s.calls() {
		if signature := s.signature(call); signature != nil && call.Args[i] == s.name && i < signature.Params().Len() {
			return signature.Params().At(i).Type()
		}
		break
	}
	return nil
}

// unlikeliness orders candidates: what fits the call, fields, other names, packages, and Go's own names.
func unlikeliness(obj types.Object, wanted types.Type) int {
	switch obj := obj.(type) {
	case *types.Var:
		if wanted != nil && types.AssignableTo(obj.Type(), wanted) {
			return 0
		} else if obj.IsField() {
			return 1
		}
	case *types.PkgName:
		return 3
	}
	if obj.Parent() == types.Universe {
		return 4
	}
	return 2
}
