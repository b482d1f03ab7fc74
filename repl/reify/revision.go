package reify

import (
	"go/types"
	"reflect"
	"sync/atomic"

	"github.com/tensorrepl/tensorrepl/repl/rtype"
)

// Handle is the latest revision of a type. Running code may use it from any goroutine.
type Handle struct {
	types   *Types
	current atomic.Pointer[reflect.Type]
}

// Handle returns the handle of a type.
func (t *Types) Handle(typ types.Type) *Handle {
	current := t.Real(typ)
	if t.handles[current] == nil {
		t.handles[current] = &Handle{types: t}
		t.handles[current].set(current)
	}
	return t.handles[current]
}

func (h *Handle) set(t reflect.Type) { h.current.Store(&t) }

// Type returns the latest revision.
func (h *Handle) Type() reflect.Type { return *h.current.Load() }

// Latest returns the latest revision of another type.
func (h *Handle) Latest(other reflect.Type) reflect.Type { return h.types.Latest(other) }

// Latest returns the latest revision of a type.
func (t *Types) Latest(typ reflect.Type) reflect.Type {
	revisions := *t.revisions.Load()
	if len(revisions) == 0 {
		return typ
	}
	if next, ok := revisions[typ]; ok {
		return t.Latest(next)
	}
	if typ.Name() != "" {
		return typ
	}
	return rtype.Rebuild(typ, t.Latest)
}
