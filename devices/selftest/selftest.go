// Package selftest compares a device with the CPU, primitive by primitive, on seeded random inputs.
//
// It is not for other programs to import: its names may change in any release.
package selftest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// Sweep says how hard to try. Each primitive is tried in each of its forms, for each dtype that the device has.
type Sweep struct {
	Seed uint64
	// Sizes are about how many elements a trial has. They are taken in turn.
	Sizes []int
	// Least and Most bound the trials of a primitive, by repeating its forms or by drawing some. 0 is no bound.
	Least, Most int
	// Strict asks for more than OpenCL promises: subnormal floats, and correctly rounded division and roots.
	Strict bool
}

// Short is a sweep for a user to wait for.
func Short() Sweep { return Sweep{Sizes: []int{0, 1, 37, 1025, 4099, 70001}, Least: 24} }

// Run returns how many trials it made, and the first difference in each primitive that has one.
func (s Sweep) Run(d devices.Device) (trials int, err error) {
	dev := d.(device.Backend)
	var faults []error
	for number, p := range primitives() {
		random := rand.New(rand.NewPCG(s.Seed, uint64(number)))
		forms := p.formsOn(dev)
		random.Shuffle(len(forms), func(i, j int) { forms[i], forms[j] = forms[j], forms[i] })
		count := max(len(forms), s.Least)
		if s.Most > 0 {
			count = min(count, s.Most)
		}
		for i := range count {
			t := &trial{Rand: random, dev: dev, form: forms[i%len(forms)], n: s.Sizes[i%len(s.Sizes)], strict: s.Strict}
			trials++
			if err := fault.Catch(func() { p.try(t) }); err != nil {
				faults = append(faults, fmt.Errorf("%s of %v, form %d, size %d (seed %d, trial %d): %w", p.name, t.dtype, t.variant, t.n, s.Seed, i, err))
				break
			}
		}
	}
	return trials, errors.Join(faults...)
}

// primitive is the test of one.
type primitive struct {
	name     string
	variants int
	allows   func(form) bool
	try      func(*trial)
}

// form is a dtype, and a number that picks the function, the kind of reduction, or the like.
type form struct {
	dtype   dtype.DType
	variant int
}

func (p primitive) formsOn(dev device.Backend) (forms []form) {
	for _, t := range dtypesOn(dev) {
		for variant := range p.variants {
			forms = append(forms, form{t, variant})
		}
	}
	return slices.DeleteFunc(forms, func(f form) bool { return !p.allows(f) })
}

func dtypesOn(dev device.Backend) (all []dtype.DType) {
	for t := dtype.Bool; t <= dtype.Float64; t++ {
		if fault.Catch(func() { dev.Alloc(t, 0) }) == nil {
			all = append(all, t)
		}
	}
	return all
}
