// Package tensorrepl holds the files from which the REPL reads its help, so that the help cannot
// go stale. The library itself starts at packages ragged and ops; the program is cmd/tensorrepl.
package tensorrepl

import (
	"embed"
	"io/fs"
)

//go:embed devices/*.go ops/*.go ragged/*.go tensorio/*.go visual/*.go visual/display/*.go
var source embed.FS

// Source returns the Go files of the packages that a cell sees without importing them, examples included.
func Source() fs.FS { return source }

//go:embed docs/peers.md
var peers string

// Peers returns the page of the manual that maps other libraries' names to ours.
func Peers() string { return peers }
