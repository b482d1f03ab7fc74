package host

import (
	"image"
	"math"
	"reflect"
	"strings"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// Go's runtime ends the process when the system refuses it memory, so sizes are checked before it sees them.

// fits reports whether Go would try to allocate n elements, and not panic.
func fits(elem reflect.Type, n int) bool {
	const largest = 1 << 48
	return n >= 0 && (elem.Size() == 0 || uintptr(n) <= largest/elem.Size())
}

func requireRoom(caller string, bytes float64) {
	const surelyFits = 1 << 20
	if bytes > surelyFits && bytes > float64(cpu.Device.Memory()) {
		size := fault.Bytes(int(min(bytes, math.MaxInt/2)))
		panic(fault.Op(caller).Errorf("out of memory: this needs %s, and there is %s in all", size, fault.Bytes(cpu.Device.Memory())))
	}
}

// Bounded returns a compiled function, which checks first if its arguments say how much it will allocate.
// The name is as types.Func.FullName gives it.
func Bounded(name string, fn reflect.Value) reflect.Value {
	unit, factors := demand(name)
	if factors == nil || !fn.IsValid() {
		return fn
	}
	return reflect.MakeFunc(fn.Type(), func(in []reflect.Value) []reflect.Value {
		bytes := unit
		for _, i := range factors {
			bytes *= magnitude(in[i])
		}
		requireRoom(name[strings.LastIndex(name, ".")+1:], bytes)
		return fn.Call(in)
	})
}

// demand says that a function allocates a unit of bytes times the magnitudes of some arguments. A receiver is the first.
func demand(name string) (unit float64, factors []int) {
	const mat = "gonum.org/v1/gonum/mat."
	switch name {
	case "strings.Repeat", "bytes.Repeat":
		return 1, []int{0, 1}
	case "(*strings.Builder).Grow", "(*bytes.Buffer).Grow", "bufio.NewReaderSize", "bufio.NewWriterSize":
		return 1, []int{1}
	case "math/rand.Perm", "math/rand/v2.Perm", mat + "NewVecDense", mat + "NewDiagDense":
		return 8, []int{0}
	case "(*math/rand.Rand).Perm", "(*math/rand/v2.Rand).Perm":
		return 8, []int{1}
	case "container/ring.New":
		return 32, []int{0}
	case "(*math/big.Int).Lsh", "(*math/big.Int).SetBit":
		return 1.0 / 8, []int{2}
	case "reflect.MakeSlice":
		return 1, []int{0, 2}
	case "image.NewGray", "image.NewAlpha", "image.NewPaletted":
		return 1, []int{0}
	case "image.NewRGBA", "image.NewNRGBA":
		return 4, []int{0}
	case mat + "NewDense":
		return 8, []int{0, 1}
	case mat + "NewSymDense", mat + "NewTriDense":
		return 8, []int{0, 0}
	}
	return 0, nil
}

// magnitude is a number itself, a length, a rectangle's area or the size of a slice type's elements.
func magnitude(v reflect.Value) float64 {
	switch value := v.Interface().(type) {
	case int:
		return float64(max(value, 0))
	case uint:
		return float64(value)
	case image.Rectangle:
		return float64(max(value.Dx(), 0)) * float64(max(value.Dy(), 0))
	case reflect.Type:
		return float64(value.Elem().Size())
	}
	return float64(v.Len())
}
