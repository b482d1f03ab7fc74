package worker

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl"
)

// namesListed is how many lost names a message spells out.
const namesListed = 30

// memory is what the supervisor knows of a session: enough to say what died with a worker, and to set up the next.
type memory struct {
	dir, device string
	env         []string
	history     []string // a worker keeps none, and asks for it
	names       map[string]bool
}

func (m *memory) remember(code string, p *progress) {
	if p.Reset {
		m.history, m.names = nil, nil
	}
	if m.names == nil {
		m.names = map[string]bool{}
	}
	for _, name := range p.Names {
		m.names[name] = true
	}
	for _, text := range p.History {
		if i := strings.Index(code, text); i >= 0 { // share the copy in the front end's own history
			text = code[i : i+len(text)]
		}
		m.history = append(m.history, text)
	}
	m.dir, m.device = cmp.Or(p.Dir, m.dir), cmp.Or(p.Device, m.device)
	if p.Env != nil {
		m.env = p.Env
	}
}

// lose forgets the names of a dead worker, and returns the failure that reports them.
func (m *memory) lose(message string) *repl.Failure {
	names := slices.Sorted(maps.Keys(m.names))
	m.names = nil
	lost := "lost: nothing that an earlier cell declared"
	if len(names) > 0 {
		lost = "lost: " + strings.Join(names[:min(len(names), namesListed)], ", ")
		if len(names) > namesListed {
			lost += fmt.Sprintf(" and %d more", len(names)-namesListed)
		}
		lost += "; run their cells again"
	}
	return &repl.Failure{Kind: repl.Crash, Message: message, Detail: []string{
		lost,
		"kept: the folder, the environment, the device, and the history for %save",
	}}
}
