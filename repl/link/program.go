package link

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/tensorrepl/tensorrepl/repl/check"
	"github.com/tensorrepl/tensorrepl/repl/generic"
)

// program is the go/ssa view of the packages in use. An ssa.Program cannot forget one, so it is renewed now and then.
type program struct {
	*ssa.Program
	units int
}

const unitsPerProgram = 64

// add builds a unit, whose top-level variables are members of another package.
func (p *program) add(scope *check.Scope, unit *check.Unit, variables *types.Package) *ssa.Package {
	if p.units%unitsPerProgram == 0 {
		p.Program = ssa.NewProgram(scope.Fset, ssa.InstantiateGenerics|ssa.BareInits|ssa.BuildSerially)
		for _, pkg := range scope.Generics() {
			p.include(pkg)
		}
	}
	p.units++
	for id := range unit.Info.Instances {
		if fn, ok := unit.Info.Uses[id].(*types.Func); ok && check.OriginOf(fn.Pkg()) == nil {
			unit.Info.Uses[id] = generic.Substitute(fn)
		}
	}
	pkg := p.CreatePackage(unit.Package, unit.Files, unit.Info, false)
	p.include(variables)
	p.includeUses(unit.Info)
	pkg.Build()
	return pkg
}

// include makes a package's members known, with their bodies if some are generic.
func (p *program) include(pkg *types.Package) {
	if pkg == nil || p.Package(pkg) != nil {
		return
	}
	files, info := generic.Syntax(pkg)
	if origin := check.OriginOf(pkg); origin != nil && origin.Info != nil && pkg.Scope().Lookup(check.MainName) != nil {
		files, info = origin.Files, origin.Info
	}
	p.CreatePackage(pkg, files, info, false)
	if info != nil {
		p.includeUses(info)
	}
}

func (p *program) includeUses(info *types.Info) {
	for _, obj := range info.Uses {
		switch obj.(type) {
		case *types.Func, *types.Var:
			if obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() {
				p.include(obj.Pkg())
			}
		}
	}
}
