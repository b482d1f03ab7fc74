// Package gonum holds the generated symbols of gonum.
package gonum

//go:generate go run ../internal/generate
