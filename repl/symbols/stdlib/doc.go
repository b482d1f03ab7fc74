// Package stdlib holds the generated symbols of the standard library.
package stdlib

//go:generate go run ../internal/generate
