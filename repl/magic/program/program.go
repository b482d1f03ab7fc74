// Package program writes a history of cells as one Go program.
package program

import (
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/engine"
)

// Write returns the program, and notes on what it could not carry over.
func Write(_ *engine.Engine, history []string) (source string, notes []string) {
	return strings.Join(history, "\n") + "\n", nil
}
