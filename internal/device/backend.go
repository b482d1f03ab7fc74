// Package device defines the few primitives that a back end implements, and that every op is composed from.
package device

import "github.com/tensorrepl/tensorrepl/internal/dtype"

// Info describes a device to users.
type Info interface {
	// Name is what selects the device: "cpu", "cuda:0".
	Name() string
	// Model describes the hardware.
	Model() string
	// Memory is the device's capacity in bytes.
	Memory() int
	// String returns the name.
	String() string
}

// Backend is a device's memory and primitives.
//
// A primitive fills dst, which the caller allocated and which may be empty. Callers have checked every
// position and size. Indices and offsets are Int64; offsets start at 0. Results repeat exactly from run
// to run, whatever the number of threads. A "cyclic" operand that is shorter than dst repeats.
type Backend interface {
	Info

	// Alloc returns n elements with arbitrary contents, or panics with a *fault.Error.
	Alloc(t dtype.DType, n int) Buffer
	Write(dst Buffer, src []byte)
	Read(dst []byte, src Buffer)

	// Iota sets dst[i] = start + i*step.
	Iota(dst Buffer, start, step int)
	// Progress is Iota in each sequence, from firsts[s] + shift. Absent firsts are zeros.
	Progress(dst, firsts, offsets Buffer, shift, step int)
	// Scan sets dst[i] to the sum of lengths[:i]; dst is one longer than lengths.
	Scan(dst, lengths Buffer)
	// Extent returns the least and greatest of a[i] - minus[i]. A is not empty; minus may be absent.
	Extent(a, minus Buffer) (least, greatest int)
	// Sort fills dst with the positions of keys in stable ascending order. The keys lie in [least, greatest].
	Sort(dst, keys Buffer, least, greatest int)
	// Group is Sort for keys from 0 up. It also fills offsets, which has a sequence of dst for each value.
	Group(dst, offsets, keys Buffer)
	// Count sets dst[v] to the number of keys that are v. The keys lie in [0, dst.Len()).
	Count(dst, keys Buffer)
	// Partition fills dst with the positions where mask is true, then those where it is false, each ascending.
	Partition(dst, mask Buffer) (trues int)
	// Compact returns the positions where mask is true, and sets kept[s] to how many of them are below offsets[s].
	// Both may be absent.
	Compact(kept, mask, offsets Buffer) (trues Buffer)
	// Mark sets mask to true at each of the offsets, and leaves the rest.
	Mark(mask, offsets Buffer)
	// Invert sets dst[indices[i]] = base + i and leaves the rest. The last duplicate wins.
	// What dst holds beforehand is below base.
	Invert(dst, indices Buffer, base int)
	// Resolve turns indices within sequences into positions that count through all of them, and reports whether every
	// index lies within its sequence. Groups divides the indices among the sequences; if it is absent, each has one.
	Resolve(dst, indices, groups, offsets Buffer) (within bool)
	// Descend turns runs of sequences into the runs of what those sequences hold.
	// Positions count through the levels, and through what they index, as if each were joined end to end.
	Descend(starts, bounds Buffer, levels []Buffer, runs Runs)

	// SortSequences fills dst with the positions of numbers or bools, stably sorted as [Keys] within each sequence.
	SortSequences(dst, keys, offsets Buffer, descending bool)
	// SortValues fills dst with the values at those positions.
	SortValues(dst, values, offsets Buffer, descending bool)
	// SortStrings is SortSequences for strings.
	SortStrings(dst Buffer, keys Keys, offsets Buffer, descending bool)
	// Compare is Map for Less, LessEqual or Equal of strings.
	Compare(fn Func, dst Buffer, a, b Keys)
	// Encode numbers the distinct keys in the order in which they first occur, and sets dst[i] to the number of
	// key i. It returns where each first occurs.
	Encode(dst Buffer, keys Keys) (firsts Buffer)
	// Find sets dst[i] to the first position at which known has key i, or to -1. Both have one dtype.
	Find(dst Buffer, known, keys Keys)

	// Join copies the parts end to end.
	Join(dst Buffer, parts []Buffer)
	// Move copies runs of rows, each of width elements. Positions count through the sources as if they
	// were joined end to end; no run crosses from one into the next. From one source, a plan without bounds
	// for rows of one element may name a position outside it, and gets the last element.
	Move(dst Buffer, sources []Buffer, runs Runs, width int)
	// CopyBlock copies a block of a matrix into a block of a row-major one, and leaves the rest of dst.
	CopyBlock(dst, src Buffer, block Block)
	// Pad copies each sequence into a slot of its own, cut to fit or made up with the row fill.
	Pad(dst, src, offsets, fill Buffer)
	// Windows gives each row of src an equal share of dst, and copies there the rows from start rows after it on,
	// with the row fill for those outside its sequence.
	Windows(dst, src, offsets, fill Buffer, start int)

	// Map sets dst[i] = fn(a[i], b[i]). Both are cyclic, though only one may be a row of several elements.
	// B is absent for a function of one argument. Dst may be a or b.
	Map(fn Func, dst, a, b Buffer)
	// Spread is Map with row s of b applied to every row of a's sequence s. Dst may be a.
	Spread(fn Func, dst, a, b, offsets Buffer)
	// Select sets dst[i] to yes[i] or no[i] as mask[i] says. Yes and no may be single elements.
	Select(dst, mask, yes, no Buffer)
	// Cast converts between any two fixed-size dtypes. The values fit.
	Cast(dst, src Buffer)
	// Reduce folds the rows of each sequence into one row, of zeros for an empty sequence.
	// Floats are summed in a way that keeps long sums accurate.
	Reduce(kind Reduction, dst, src, offsets Buffer)
	// Locate gives, for each element that Reduce would for Greatest or Least, the first row of its sequence that
	// holds it, or 0 for an empty sequence.
	Locate(kind Reduction, dst, src, offsets Buffer)
	// SumRows is Reduce's Sum of sequences that hold the rows of src, of width elements, at indices.
	SumRows(dst, src, indices, offsets Buffer, width int)
	// Accumulate sets each row, of width elements, to the sum of its sequence's rows up to and including it.
	Accumulate(dst, src, offsets Buffer, width int)
	// ScatterAdd sets dst to base, or zeros if that is absent, plus row i of updates at row indices[i].
	ScatterAdd(dst, base, indices, updates Buffer, width int)
	// MatMul multiplies two row-major matrices of floats.
	MatMul(dst, a, b Buffer, shape MatMulShape)
}

// Block says that element (i, j) goes from src[i*RowStep+j*ColumnStep] to dst[i*DstStep+j]. RowStep or ColumnStep is 1,
// and ColumnStep may be 0.
type Block struct {
	Rows, Columns                int
	RowStep, ColumnStep, DstStep int
}

// MatMulShape describes the product of an M×K matrix and a K×N one, either of which may be stored transposed.
type MatMulShape struct {
	M, K, N                int
	TransposeA, TransposeB bool
}

// Func is an elementwise function.
type Func uint8

// The elementwise functions. Max and Min propagate NaN. Bool counts as Uint8.
const (
	Add Func = iota
	Sub
	Mul
	Div // of integers, as Go's: b is not 0
	Rem // as Go's % or math.Mod
	Max
	Min
	Second // b, whatever a is
	Less   // this and the next two give Bool
	LessEqual
	Equal
	Pow // this and those below take floats, and treat special values as package math does
	Atan2
	TanhSlope    // a·(1 - b²), the gradient where Tanh gave b
	SigmoidSlope // a·b·(1 - b), likewise
	Exp          // this and those below take one argument
	Log
	Sqrt
	Sin
	Cos
	Sinh
	Cosh
	Tanh
	Sigmoid
	Floor
)

// Compares reports whether fn gives Bool.
func (fn Func) Compares() bool { return Less <= fn && fn <= Equal }

// Result returns the dtype that fn gives for arguments of dtype t.
func (fn Func) Result(t dtype.DType) dtype.DType {
	if fn.Compares() {
		return dtype.Bool
	}
	return t
}

// Reduction is a way to fold rows into one.
type Reduction uint8

// The reductions. Mean and SqrtN divide the sum of n floats by n and by √n. Greatest and Least propagate NaN.
const (
	Sum Reduction = iota
	Mean
	SqrtN
	Greatest
	Least
)
