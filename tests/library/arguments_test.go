package library_test

import (
	"flag"
	"fmt"
	"go/types"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/repl/symbols"
	"github.com/tensorrepl/tensorrepl/tests/internal/rules"
)

var calls = flag.Int("calls", 300, "random calls of each op")

// everyOp returns the functions of package ops as cells find them.
func everyOp(t *testing.T) map[string]reflect.Value {
	pkg, err := symbols.Import("github.com/tensorrepl/tensorrepl/ops")
	if err != nil {
		t.Fatal(err)
	}
	functions := map[string]reflect.Value{}
	for _, name := range pkg.Scope().Names() {
		if f, ok := pkg.Scope().Lookup(name).(*types.Func); ok && f.Exported() {
			functions[name] = symbols.Value(f)
		}
	}
	return functions
}

// TestAnyArgumentsGiveAResultOrAnError also checks that each result keeps the rules of the data model.
func TestAnyArgumentsGiveAResultOrAnError(t *testing.T) {
	pool := argumentPool()
	for name, f := range everyOp(t) {
		t.Run(name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, uint64(len(name))))
			var arguments []reflect.Value
			defer func() {
				if crash := recover(); crash != nil {
					t.Errorf("%v\nfor %v\n%s", crash, mapped(arguments, describe), debug.Stack())
				}
			}()
			for range *calls {
				arguments = drawArguments(r, f.Type(), pool)
				_ = ragged.Try(func() {
					for _, result := range f.Call(arguments) {
						if err := rules.Check(result.Interface()); err != nil {
							panic(err.Error())
						}
					}
				})
			}
		})
	}
}

func describe(v reflect.Value) string {
	if x, ok := v.Interface().(T); ok && x != nil {
		return fmt.Sprintf("\n%s: %v", (*array.Array)(x).Type(), x)
	}
	return fmt.Sprint("\n", v)
}

// drawArguments picks values from the pool that fit each parameter, often the same one again, which makes more calls valid.
func drawArguments(r *rand.Rand, f reflect.Type, pool []any) (arguments []reflect.Value) {
	draw := func(want reflect.Type) {
		for {
			v := reflect.ValueOf(pool[r.IntN(len(pool))])
			if len(arguments) > 0 && r.IntN(30) == 0 {
				v = arguments[r.IntN(len(arguments))]
			}
			if !v.IsValid() {
				v = reflect.Zero(want)
			}
			if v.Type().AssignableTo(want) {
				arguments = append(arguments, v)
				return
			}
		}
	}
	for i := range f.NumIn() {
		if i < f.NumIn()-1 || !f.IsVariadic() {
			draw(f.In(i))
			continue
		}
		for k := range r.IntN(5) {
			if want := f.In(i).Elem(); want.Kind() == reflect.Interface && k%2 == 0 && r.IntN(4) > 0 {
				arguments = append(arguments, reflect.ValueOf(fmt.Sprint("field", k)))
			} else {
				draw(want)
			}
		}
	}
	return arguments
}

func argumentPool() []any {
	pool := []any{
		nil, 0, 0, 0, 1, 1, 2, 3, -1, -1, -2, ops.Whole, ops.Columns, math.MaxInt, math.MinInt, 0.5, true, "a", "b", "token",
		[]int{}, []int{1, 0, 2}, []any{}, []uint8{2}, []bool{true, false, true}, ops.Var(0, 2), ops.Ascending, ops.Descending,
		ragged.Float32, ragged.Float16, ragged.Bool, ragged.String, ragged.Variant,
		ops.Neg, func(T) T { return nil }, func(state, _ T) T { return state }, func(_, input T) T { return input },
		ops.LastOptions{}, ragged.NewList(ragged.Int64, nil), ragged.NewList(ragged.Int64, nil, nil, ragged.Of(1)), ragged.ListOfLists(nil),
	}
	ints := ragged.Of([][][]int{{{1, 0}, {}}, {}, {{0}}})
	beams := ops.Zip("token", ints, "score", 0.5, "parent", 0)
	bases := []T{
		ints, ops.Cast(ints, ragged.Float64), ops.Equal(ints, 0), ops.Gather(ragged.Of([]string{"", "a"}), ints), beams,
		ops.Gather(ops.Normal(1, ragged.Float64, 2, 3), ints), ops.Windows(ints, -1, 0, 2, nil), ops.Windows(beams, -1, 0, 1, 0),
		ops.Gather(ops.Zeros(ragged.Float32, 2, 0), ints), ops.Gather(ragged.Record("v", ops.Flatten(ints, 0)), ints),
		ops.Where([]bool{true, false, true}, ints, nil), ops.Where([]bool{true, false, true}, ops.Equal(ints, 0), nil),
		ops.Where([]bool{true, false, true}, beams, nil), ops.Where([]bool{false, true, true}, ops.Cast(ints, ragged.Float64), nil),
		ops.Windows(ops.Gather(ragged.Record("v", ops.Flatten(ints, 0)), ints), -1, 0, 2, nil),
	}
	for _, x := range bases {
		pool = append(pool, x, ops.Flatten(x, 1), x.Values(), ops.Last(x), ops.First(ops.Flatten(x, 1)), x.Values().At(0),
			ops.First(ops.Flatten(x, 1)).At(1), ops.Slice(x, ops.Whole, 0, 0), ops.Slice(x.Values(), ops.Whole, 0, 0), ops.Slice(x.Values(), ops.Whole, 0, 1))
	}
	return append(pool, ops.Pack(ints), ops.Rank(ints, 0), ops.Rank(ints, 1), ops.ListFromTensor(ints), ops.ListFromTensor(beams.Values()),
		ops.ListFromTensor(bases[10]), ops.ListFromTensor(ops.Last(ops.Flatten(bases[5], 0))), ops.Pack(bases[10]),
		[]T{beams, beams}, []L{ragged.NewList(ragged.Int64, nil)})
}
