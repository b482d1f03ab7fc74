//go:build !amd64

package cpu

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (job sumJob[T]) sum(out []T)                                    { job.sumGo(out) }
func arithmetic[T dtype.Number | int](fn device.Func, dst, a, b []T) { arithmeticGo(fn, dst, a, b) }

func (t tile[T]) add() { t.addGo() }

func transcendental[T dtype.Number](fn device.Func, dst, a, b []T) { transcendentalGo(fn, dst, a, b) }

func spreadScalars[T dtype.Number](device.Func, []T, []T, []T, []int) bool { return false }

func extremes[T dtype.Number](greatest bool, out, in []T, offsets []int, width int) {
	extremesGo(greatest, out, in, offsets, width)
}
