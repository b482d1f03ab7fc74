// Package tensorrepl holds the source of the library's packages, from which the REPL reads their
// documentation. The library itself starts at packages ragged and ops; the program is cmd/tensorrepl.
package tensorrepl

import (
	"embed"
	"io/fs"
)

//go:embed devices/*.go ragged/*.go visual/display/*.go
var source embed.FS

// Source returns the Go files of the packages that a cell sees without importing them, examples included.
func Source() fs.FS { return source }
