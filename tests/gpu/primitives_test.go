package gpu_test

import (
	"flag"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/devices/gpu"
	"github.com/tensorrepl/tensorrepl/devices/selftest"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

var (
	effort = flag.String("effort", "normal", "of the comparison with the CPU: least (for simulators), normal or most (for GPUs)")
	seed   = flag.Uint64("seed", 1, "of the comparison with the CPU")
)

// The sizes lie at the edges of a group, a tile, a radix tile, and the passes of a merge or a long sum.
var sweeps = map[string]selftest.Sweep{
	"least":  {Sizes: []int{1025, 0, 300, 2100, 1, 33}, Least: 8, Most: 12},
	"normal": {Sizes: []int{0, 1, 2, 65, 255, 256, 257, 1023, 1024, 1025, 2047, 2048, 2049, 4097, 9000, 20011, 70001}, Least: 68},
	"most":   {Sizes: []int{0, 1, 33, 256, 1025, 2049, 9000, 70001, 300007, 1 << 20, 3000017}, Least: 66},
}

func sweep(t *testing.T, d *gpu.Device) {
	s, found := sweeps[*effort]
	if !found {
		t.Fatalf("no effort %q", *effort)
	}
	s.Seed, s.Strict = *seed, true
	trials, err := s.Run(d)
	t.Log(trials, "trials")
	if err != nil {
		t.Error(err)
	}
}

// noting is a driver that notes which kernels are launched, each without the suffix of its type.
type noting struct {
	gpu.Driver
	launched map[string]bool
}

var typeSuffix = regexp.MustCompile(`_(\d+|integer|half|float\d+)$`)

func (n noting) Launch(kernel string, groups int, args []gpu.Arg) error {
	n.launched[typeSuffix.ReplaceAllString(kernel, "")] = true
	return n.Driver.Launch(kernel, groups, args)
}

func TestDeviceAgreesWithTheCPU(t *testing.T) {
	launched := map[string]bool{}
	sweep(t, gpu.New(noting{driverUnderTest(t), launched}))
	for _, match := range regexp.MustCompile(`(?m)^KERNEL (?:OF\()?(\w+)`).FindAllStringSubmatch(gpu.Source(true), -1) {
		if !launched[match[1]] {
			t.Errorf("nothing launched the kernel %s", match[1])
		}
	}
}

func TestDeviceConvertsEveryHalf(t *testing.T) {
	d := deviceUnderTest(t)
	patterns := device.Download[byte](device.Cast(device.Iota(cpu.Device, 1<<16, 0, 1), dtype.Uint16))
	for _, half := range []dtype.DType{dtype.Float16, dtype.BFloat16} {
		all := device.UploadBytes(cpu.Device, half, patterns)
		exact := device.Download[float32](device.Cast(all, dtype.Float32))
		var hard []float32 // on each side of every tie
		for i, v := range exact[1:] {
			tie := exact[i]/2 + v/2
			hard = append(hard, math.Nextafter32(tie, 0), tie, math.Nextafter32(tie, 2*tie))
		}
		for _, input := range []device.Buffer{all, device.Upload(cpu.Device, append(hard, 65519, 65520, math.MaxFloat32)...)} {
			convert := func(b device.Buffer) []float32 {
				return device.Download[float32](device.Cast(device.Cast(b, half), dtype.Float32))
			}
			got, want := convert(input.To(d)), convert(input)
			for i := range want {
				if math.Float32bits(got[i]) != math.Float32bits(want[i]) && !(math.IsNaN(float64(got[i])) && math.IsNaN(float64(want[i]))) {
					t.Fatalf("value %d, from %v through %v, is %v; want %v", i, input.DType(), half, got[i], want[i])
				}
			}
		}
	}
}

// Sums of values so unequal would differ if their order did.
func TestDeviceRepeatsItsSums(t *testing.T) {
	d := deviceUnderTest(t)
	const n = 40_000
	values := device.Map(device.Sinh, device.Cast(device.MapConstant(device.Rem, device.Iota(d, n, -n*3, 7), 41), dtype.Float32), device.Buffer{})
	targets := device.MapConstant(device.Rem, device.Iota(d, n, 0, 1), 3)
	sums := func() []byte {
		scattered := d.Alloc(dtype.Float32, 3)
		d.ScatterAdd(scattered, device.Buffer{}, targets, values, 1)
		return device.Download[byte](device.Join(scattered, device.Fold(device.Sum, values, 1)))
	}
	if first := sums(); !slices.Equal(first, sums()) {
		t.Error("the same sums came out differently")
	}
}

// faulty is a driver that gets one kernel's size wrong.
type faulty struct {
	gpu.Driver
	by int
}

func (f faulty) Launch(kernel string, groups int, args []gpu.Arg) error {
	if kernel == "choose" && args[len(args)-1].Offset > 1 {
		args[len(args)-1].Offset += f.by
	}
	return f.Driver.Launch(kernel, groups, args)
}

func TestDeviceCheckCatchesAMissedElement(t *testing.T) {
	d := gpu.New(faulty{driverUnderTest(t), -1})
	_, err := selftest.Sweep{Sizes: []int{40}, Most: 1}.Run(d)
	if err == nil || !strings.HasPrefix(err.Error(), "Select of") || strings.Contains(err.Error(), "\n") {
		t.Errorf("want a fault in Select alone, got: %v", err)
	}
}

func TestDeviceCountsPast32Bits(t *testing.T) {
	const n, period = 1<<32 + 1000, 251
	d := deviceUnderTest(t)
	if *effort != "most" || d.Properties().LargestBlock < n || d.Memory() < 3*n {
		t.Skip("needs -effort=most, and a large device")
	}
	values := device.Repeat(device.Cast(device.Iota(d, period, 0, 1), dtype.Uint8), n)
	rotated := device.Spans(device.Upload(d, 7, 0), device.Upload(d, n-7, 7)).Move(1, values)
	taken := device.Rows(device.Upload(d, 0, 1<<31, n-8, n-1)).Move(1, rotated)
	got := device.Download[uint8](device.Join(taken, device.Fold(device.Sum, rotated, 1)))
	const sum = n/period*(period*(period-1)/2) + n%period*(n%period-1)/2
	if want := []uint8{7, (1<<31 + 7) % period, (n - 1) % period, 6, sum % 256}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
