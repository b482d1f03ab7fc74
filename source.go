// Package tensorrepl holds the program's own source, from which it reads its help and builds itself with a user's
// packages. The library itself starts at packages ragged and ops; the program is cmd/tensorrepl.
//
// It is not for other programs to import: its names may change in any release.
package tensorrepl

import (
	"embed"
	"io/fs"
)

// Files are named by kind and not by folder, so that nothing that is left lying in a checkout gets into a binary.
//
//go:embed go.mod go.sum source.go course.go docs/peers.md notebooks/*.ipynb cmd/tensorrepl/*.go
//go:embed internal/*/*.go internal/*/*.s ragged/*.go ops/*.go tensorio/*.go tensorio/internal/*/*.go
//go:embed devices/*.go devices/*/*.go devices/internal/*/*.go devices/cuda/*.ptx devices/gpu/kernels/*.cl
//go:embed devices/cpu/internal/*/*.go devices/cpu/internal/*/*.s
//go:embed visual/*.go visual/*/*.go visual/internal/*/*.go visual/internal/*/*.js
//go:embed repl/*.go repl/*/*.go repl/*/*.[sh] repl/*/*/*.go repl/*/internal/*/*.go repl/generic/source/*.txt
//go:embed kernel/*.go kernel/*/*.go kernel/internal/*/*.go kernel/*/*.html kernel/*/*.py
var source embed.FS

// Source returns the module, as far as building cmd/tensorrepl needs it, and the examples.
func Source() fs.FS { return source }

//go:embed docs/peers.md
var peers string

// Peers returns the page of the manual that maps other libraries' names to ours.
func Peers() string { return peers }
