package trace

import "github.com/tensorrepl/tensorrepl/internal/device"

// products is pairs of matrices a and b, each with as many rows, whose products aᵀ·b wait to be added to a sum.
type products struct {
	a, b  []device.Buffer
	shape device.MatMulShape // of all of them, one under the other
}

// batchRows is how many rows make a product worth the memory that it writes.
const batchRows = 256

// AddProduct adds aᵀ·b, which has the given shape, to the cotangent of input i.
// A loop that uses one matrix of weights on a few rows at a
// time pays for one product with many rows, and not for a matrix of that size each time.
func (in Inputs) AddProduct(i int, a, b device.Buffer, shape device.MatMulShape) {
	step := in.steps[i]
	if step < 0 {
		return
	}
	if in.walk.mirror != nil || shape.K >= batchRows {
		in.Add(i, device.MatMul(a, b, shape))
		return
	}
	waiting := &in.walk.waitingFor(step).products
	if waiting.shape.N != shape.N || waiting.shape.K >= batchRows {
		in.walk.addProducts(step)
	}
	shape.K += waiting.shape.K
	*waiting = products{append(waiting.a, a), append(waiting.b, b), shape}
}

func (b *Backward) addProducts(step int) {
	waiting := &b.sums[step].waiting.products
	if waiting.a != nil {
		b.add(step, 0, device.MatMul(joined(waiting.a), joined(waiting.b), waiting.shape))
	}
	*waiting = products{}
}
