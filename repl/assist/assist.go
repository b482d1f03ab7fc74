// Package assist helps while a cell is being typed: it completes, documents, and says what a wrong name
// may have meant. All three start alike, by mending the unfinished code until it parses and asking
// the type checker about the name at the cursor. None of them runs users' code.
//
// It is not for other programs to import: its names may change in any release.
package assist

import (
	"go/types"

	"github.com/tensorrepl/tensorrepl/repl/engine"
)

// Assistant answers questions about one engine's scope. Its methods may be called from any goroutine.
// Cursors are byte offsets.
type Assistant struct {
	engine *engine.Engine
	manual manual
}

// New returns an assistant. It loads nothing until it is asked.
func New(e *engine.Engine) *Assistant { return &Assistant{engine: e} }

const modulePath = "github.com/tensorrepl/tensorrepl"

// qualifier names packages as a cell does.
func qualifier(p *types.Package) string {
	if p.Name() == "main" {
		return ""
	}
	return p.Name()
}

func typeString(t types.Type) string { return types.TypeString(t, qualifier) }

// namedType returns the name of the type that t is or points to, or nil.
func namedType(t types.Type) *types.TypeName {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj()
	}
	return nil
}

func isTensor(t types.Type) bool {
	name := namedType(t)
	return name != nil && name.Name() == "Tensor" && packagePath(name) == modulePath+"/ragged"
}

// packagePath returns the path of the package that declares obj.
func packagePath(obj types.Object) string {
	if obj.Pkg() == nil {
		return "builtin"
	}
	return obj.Pkg().Path()
}
