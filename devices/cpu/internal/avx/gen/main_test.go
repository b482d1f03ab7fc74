package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestTheKernelsAreUpToDate(t *testing.T) {
	for name, want := range generate() {
		if got, err := os.ReadFile(filepath.Join("..", name)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is stale (%v); run go generate ./devices/cpu/internal/avx", name, err)
		}
	}
}
