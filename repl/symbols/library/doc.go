// Package library holds the generated symbols of this module's public packages. Regenerate it when their API changes.
//
// It is not for other programs to import: its names may change in any release.
package library

//go:generate go run ../internal/generate
