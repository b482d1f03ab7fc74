// Package bundled holds the generated symbols of the other modules that every tensorrepl has: gonum and go-echarts.
//
// It is not for other programs to import: its names may change in any release.
package bundled

//go:generate go run ../internal/generate
