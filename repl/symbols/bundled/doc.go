// Package bundled holds the generated symbols of the other modules that every tensorrepl has: gonum and go-echarts.
package bundled

//go:generate go run ../internal/generate
