package link

import (
	"strconv"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/check"
)

// retire lets go of the code of a declaration that has been replaced by one that earlier code cannot follow.
func (l *Linker) retire(decl *check.Decl) {
	if decl.IsVariable() {
		return
	}
	id := strconv.Itoa(decl.ID)
	mentions := func(key string) bool { return strings.Contains(key, "#"+id+";") || strings.Contains(key, "#"+id+"[") }
	for key, function := range l.functions {
		code := l.lowered[function.slot]
		if strings.HasPrefix(key+" ", id+" ") { // whoever still calls it holds its slot
			if code != nil {
				code.Withdraw() // invalidate will no longer find it
			}
			delete(l.functions, key)
			delete(l.lowered, function.slot)
		} else if code != nil && mentions(key) {
			// Nothing tells when the last value of a replaced type has gone, so its methods stay for ever.
			function.slot.Set(dormant(function.signature, code, nil))
		}
	}
}
