// These declarations are what inputs.txt and cases.txt may call. They are the first cell of a session, and a file of
// the compiled program.
package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tensorio"
)

type T = *ragged.Tensor

var (
	seed     = must(strconv.Atoi(os.Getenv("PEERS_SEED")))
	scale    = must(strconv.ParseFloat(os.Getenv("PEERS_SCALE"), 64))
	dtype    = map[string]ragged.DType{"float32": ragged.Float32, "float64": ragged.Float64, "int64": ragged.Int64}[os.Getenv("PEERS_DTYPE")]
	dataPath = os.Getenv("PEERS_DATA")
	scratch  = os.Getenv("PEERS_SCRATCH")
)

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

// Inputs

func about(n int) int { return max(int(float64(n)*scale), 8) }

// draw returns the kth stream of random numbers of the run's dtype.
func draw(k int, shape ...any) T {
	if dtype == ragged.Int64 {
		return ops.RandomInts(seed+k, 1000, shape...)
	}
	return ops.Uniform(seed+k, dtype, shape...)
}

func drawLike(k int, dense T) T {
	var shape []any
	for _, size := range dense.Shape() {
		shape = append(shape, size)
	}
	return draw(k, shape...)
}

func centred(k int, shape ...any) T {
	return ops.Mul(ops.Normal(seed+k, ragged.Float32, shape...), 0.2)
}

func permutation(n int) T {
	return ops.ArgSort(ops.RandomInts(seed+n, 1<<40, n), ops.Whole, ops.Ascending)
}

// mostlyEmpty returns sequences of which one in twenty holds 1 to 18 numbers.
func mostlyEmpty(n int) T {
	lengths := ops.Maximum(ops.Sub(ops.RandomInts(seed, 360, n), 341), 0)
	return ragged.FromLengths(draw(1, int(ops.Total(lengths).Nested().(int64))), lengths)
}

// sentences returns 1 to 20 words each, from 30,000 whose frequencies follow Zipf's law.
func sentences(n int) T {
	words := []string{"the"}
	for _, r := range ops.RandomInts(seed, 1<<50, min(n, 30_000)).Data().([]int64) {
		words = append(words, strconv.FormatInt(r>>(r%40), 36))
	}
	ranks := ops.Pow(float64(len(words)), ops.Uniform(seed+1, ragged.Float64, n, ops.Var(1, 20)))
	return ops.Gather(ragged.Of(words), ops.Sub(ops.Cast(ranks, ragged.Int64), 1))
}

func muons(n int) T {
	pt := ops.Uniform(seed, ragged.Float32, n, ops.Var(0, 6))
	return ops.Zip("pt", pt, "eta", ops.Cast(ops.Log(ops.Add(pt, 1)), ragged.Float64), "charge", ops.Cast(ops.Less(pt, 0.5), ragged.Int64))
}

// evenItems deals the rows into at most n items of one size, and drops what is left over.
func evenItems(rows T, n int) T {
	n = min(n, rows.Len())
	shape := append([]int{n, rows.Len() / n}, rows.Shape()[1:]...)
	return ragged.Dense(ops.Slice(rows, ops.Whole, 0, shape[0]*shape[1]), shape...)
}

// goSlices returns sequences of scalars as a [][]float32, or the like.
func goSlices(x T) any {
	data, offsets := reflect.ValueOf(x.Data()), x.Offsets(0)
	nested := reflect.MakeSlice(reflect.SliceOf(data.Type()), x.Len(), x.Len())
	for i := range x.Len() {
		nested.Index(i).Set(data.Slice(offsets[i], offsets[i+1]))
	}
	return nested.Interface()
}

func load(name string) T { return tensorio.MustLoad(filepath.Join(dataPath, name)) }

// saved writes a table, of which x is the only column unless it has records for items, and returns the path.
func saved(x T, name string) string {
	if x.Levels() > 0 || x.DType() != ragged.Struct {
		x = ragged.Record("x", x)
	}
	path := filepath.Join(scratch, name)
	return must(path, tensorio.Save(path, x))
}

// Functions for ops to call

func first(results ...any) T { return results[0].(T) }
func double(x T) T           { return ops.Mul(x, 2) }
func shift(x T) T            { return ops.Add(x, 100) }
func decay(state, x T) T     { return ops.Add(ops.Mul(state, 0.5), x) }

func square(x T) T                { return ops.Mul(x, x) }
func squareGradient(x, _, dy T) T { return ops.Mul(ops.Mul(x, dy), 2) }

const hidden = 64

func linear(x, w, b T) T { return ops.Add(ops.MatMul(x, ops.Transpose(w)), b) }
func gate(x T, k int) T  { return ops.Slice(x, ops.Columns, k*hidden, (k+1)*hidden) }

// surprise is a GRU language model's mean loss on each next word.
func surprise(p, batch T) T {
	inputs, targets := ops.Slice(batch, 0, 0, -1), ops.Slice(batch, 0, 1, nil)
	fromWords := linear(ops.Gather(p.Field("embedding"), inputs), p.Field("wx"), p.Field("bx"))
	wh, bh := ops.Transpose(p.Field("wh")), p.Field("bh")
	states, _ := ops.Scan(fromWords, 0, ops.Zeros(ragged.Float32, 1, hidden), func(h, x T) T {
		fromState := ops.Add(ops.MatMul(h, wh), bh)
		reset := ops.Sigmoid(ops.Add(gate(x, 0), gate(fromState, 0)))
		update := ops.Sigmoid(ops.Add(gate(x, 1), gate(fromState, 1)))
		fresh := ops.Tanh(ops.Add(gate(x, 2), ops.Mul(reset, gate(fromState, 2))))
		return ops.Add(fresh, ops.Mul(update, ops.Sub(h, fresh)))
	})
	logProbs := ops.LogSoftmax(linear(states, p.Field("wo"), p.Field("bo")), ops.Columns)
	return ops.Neg(ops.Mean(ops.GatherWithin(logProbs, ops.Columns, targets), ops.Whole))
}

// train takes one step of gradient descent, so long that a wrong gradient would show in the weights.
func train(p, batch T) T {
	return ops.Sub(p, ops.Mul(ops.Grad(func(p T) T { return surprise(p, batch) }, p), 100))
}

// The time to move bytes

const cacheLine = 64

// size counts the bytes of the elements and offsets.
func size(xs ...T) (total int) {
	for _, x := range xs {
		elements := x.DType().Size()
		for _, axis := range x.Shape() {
			elements *= axis
		}
		total += elements + 8*x.Levels()*x.Len()
	}
	return total
}

// mover returns a function that only reads and writes so many bytes, on all cores, with the runtime's own loops.
func mover(read, written int) func() {
	from, to, cores := bytes.Repeat([]byte{1}, read), bytes.Repeat([]byte{1}, written), runtime.GOMAXPROCS(0)
	return func() {
		var running sync.WaitGroup
		for k := range cores {
			from, to := from[k*read/cores:(k+1)*read/cores], to[k*written/cores:(k+1)*written/cores]
			running.Go(func() {
				copied := copy(to, from)
				bytes.IndexByte(from[copied:], 0)
				clear(to[copied:])
			})
		}
		running.Wait()
	}
}

// Answers to the driver

func report(start time.Time) { fmt.Println(time.Since(start).Seconds()) }

// export writes the first of its arguments for the peers to read, as the one column of "exported.arrow".
func export(results ...any) {
	var x T
	switch v := results[0].(type) {
	case *ragged.List:
		x = ops.ListConcat(v).Values()
	default:
		x = ragged.Of(v)
	}
	if len(x.Shape()) == 0 && x.DType() == ragged.Struct {
		x = x.Field(x.Fields()[0])
	}
	if len(x.Shape()) == 0 {
		x = ragged.Of([]any{x.Nested()})
	}
	saved(ragged.Record("x", x), "exported.arrow")
}
