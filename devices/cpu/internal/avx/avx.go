// Package avx holds the vector kernels of the CPU back end. Each is described once, in the folder gen, and
// assembled for both AVX2 and AVX-512. None touches a byte outside what it is given, and both tiers give the
// same bits. Call them only if [Enabled].
package avx

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

//go:generate go run ./gen

// Tier is a set of instructions. A processor that has one has those before it.
type Tier uint8

// The tiers.
const (
	None Tier = iota
	AVX2
	AVX512
)

func (t Tier) String() string { return [...]string{"plain Go", "AVX2", "AVX-512"}[t] }

// Active is the tier that the kernels use. GODEBUG=cpu.avx512f=off or cpu.avx2=off lowers it, as do tests.
var Active = best()

// Enabled reports whether the kernels can run.
func Enabled() bool { return runtime.GOARCH == "amd64" && Active != None }

func best() Tier {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA || !x.HasBMI2:
		return None
	case !x.HasAVX512F || !x.HasAVX512BW || !x.HasAVX512DQ || !x.HasAVX512VL:
		return AVX2
	}
	return AVX512
}
