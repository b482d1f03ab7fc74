// Package library holds the generated symbols of this module's public packages. Regenerate it when their API changes.
package library

//go:generate go run ../internal/generate
