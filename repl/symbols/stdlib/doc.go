// Package stdlib holds the generated symbols of the standard library.
//
// It is not for other programs to import: its names may change in any release.
package stdlib

//go:generate go run ../internal/generate
