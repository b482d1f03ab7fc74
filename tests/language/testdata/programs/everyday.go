// This program meets the common run-time errors, and passes its own types through the standard library.
package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"log/slog"
	"maps"
	"math"
	"math/big"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"text/tabwriter"
	"text/template"
	"time"
)

func try(name string, f func()) {
	defer func() { r := recover(); _, re := r.(runtime.Error); fmt.Printf("%s: %v %v\n", name, r, re) }()
	f()
}

type A struct {
	X int
	y string
}
type B struct {
	*A
	Z []any
	M map[string]A
}
type A0 int
type F float32
type St interface{ String() string }
type T int

func (t *T) String() string { return "T" + strconv.Itoa(int(*t)) }

type Fm struct{}

func (Fm) Format(f fmt.State, c rune) { w, _ := f.Width(); fmt.Fprint(f, string(c), w) }
func (Fm) LogValue() slog.Value       { return slog.StringValue("lv") }

type Opt[T any] struct {
	V  T
	Ok bool
}
type Pair[K comparable, V any] struct {
	K K
	V V
}

func Map[T, U any](s iter.Seq[T], f func(T) U) iter.Seq[U] {
	return func(y func(U) bool) {
		for v := range s {
			if !y(f(v)) {
				return
			}
		}
	}
}
func Kind[T any](v T) string {
	switch any(v).(type) {
	case int:
		return "int"
	case []T:
		return "no"
	case St:
		return "st"
	}
	var z T
	return fmt.Sprintf("%T", z)
}
func PS[T any, P interface {
	*T
	St
}](v T) string { return P(&v).String() }

type MyErr struct{ c int }

func (e *MyErr) Error() string { return fmt.Sprint("my", e.c) }
func nilErr() error            { var e *MyErr; return e }

type rot struct{ io.Reader }

func (r rot) Read(b []byte) (int, error) {
	n, e := r.Reader.Read(b)
	for i := range n {
		b[i]++
	}
	return n, e
}

type HF func(int) int

func (h HF) Twice(x int) int { return h(h(x)) }

type Mat [2][2]float64

func named() (x int, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
			x *= 2
		}
	}()
	x = 3
	for v := range slices.Values([]int{1, 2}) {
		defer fmt.Println("d", v)
		if v == 2 {
			panic("in")
		}
	}
	return
}

type state func() state

func main() {
	try("idx", func() { var a []int; i := -1; _ = a[i] })
	try("map", func() { m := map[any]int{}; m[[]int{1}] = 1 })
	try("mapget", func() { m := map[any]int{}; _ = m[A{}]; _ = m[B{}] })
	try("cmp", func() { var a, b any = B{}, B{}; _ = a == b })
	try("cmpf", func() { var a, b any = HF(nil), HF(nil); _ = a == b })
	try("div", func() { z := 0; _ = 1 % z })
	try("close", func() { var c chan int; close(c) })
	try("close2", func() { c := make(chan int); close(c); c <- 1 })
	try("sel", func() {
		c := make(chan int)
		close(c)
		select {
		case c <- 1:
		default:
		}
	})
	try("assert", func() { var a any = A{}; _ = a.(St) })
	try("assert2", func() {
		var a St = new(T)
		_ = a.(interface {
			St
			error
		})
	})
	try("embednil", func() { var b B; _ = b.X })
	try("nilfn", func() { var h HF; h.Twice(1) })
	try("nildefer", func() { var h func(); defer h(); fmt.Println("ran") })
	try("panicnil", func() { panic(nil) })
	try("wg", func() { var w sync.WaitGroup; w.Done() })
	try("repanic", func() { defer func() { panic(fmt.Sprint("re", recover())) }(); panic(1) })
	try("yield", func() {
		for range func(y func() bool) { y(); y() } {
			break
		}
	})
	try("conv", func() { _ = [3]int([]int{1}) })
	try("min", func() { slices.Min([]A0{}) })
	try("ins", func() { _ = slices.Insert([]int{1}, 3, 2) })
	try("del", func() { _ = slices.Delete([]int{1}, 1, 3) })
	try("nilerr", func() { fmt.Println(nilErr() == nil, nilErr()) })
	b := B{&A{1, "y"}, []any{nil, 1.0, A{}, F(0.1), T(1), struct{}{}, [0]int{}, 'x', uint8(3), errors.New("e") != nil}, map[string]A{"b": {}, "a": {}}}
	b2 := b
	b2.A = nil
	fmt.Printf("%v\n%+v\n%#v\n%T %d %s %x\n", b2, b2, b2, b.Z[3], *b.A, *b.A, *b.A)
	fmt.Printf("%5z %#v %T %T\n", Fm{}, Opt[Pair[string, []A]]{}, Map[int, A], make(<-chan Opt[error]))
	fmt.Println(Kind(1), Kind(new(T)), Kind[error](nil), Kind(Opt[F]{}), PS(T(4)))
	fmt.Println(slices.Collect(Map(maps.Keys(map[int]int{1: 1}), strconv.Itoa)), slices.Collect(slices.Chunk([]int{1, 2, 3}, 2)))
	fmt.Println(named())
	ps := []Pair[string, int]{}
	for i := range 40 {
		ps = append(ps, Pair[string, int]{strconv.Itoa(i), i * 7 % 5})
	}
	p2 := slices.Clone(ps)
	slices.SortFunc(p2, func(a, b Pair[string, int]) int { return cmp.Compare(a.V, b.V) })
	fmt.Println(p2)
	p2 = slices.Clone(ps)
	slices.SortStableFunc(p2, func(a, b Pair[string, int]) int { return cmp.Or(b.V-a.V, 0) })
	fmt.Println(p2, cap(p2))
	sort.Slice(ps, func(i, j int) bool { return ps[i].V < ps[j].V })
	fmt.Println(ps[:9])
	var s []int
	for i := range 600 {
		o := cap(s)
		s = append(s, i)
		if o != cap(s) && i > 4 {
			fmt.Print(cap(s), " ")
		}
	}
	fmt.Println(cap(append([]A(nil), make([]A, 5)...)), cap(append(make([]byte, 0), strings.Repeat("a", 33)...)), cap(slices.Grow(s[:3:3], 9)), cap(slices.Concat(s[:3], s[:2])), cap(slices.Insert(s[:3:3], 1, 1, 2)))
	var i8 int8 = 127
	i8++
	var u uint8 = 3
	f32 := F(0.1)
	nz := math.Copysign(0, -1)
	nan := math.NaN()
	fmt.Println(i8, i8/-1, -u, ^u, u<<7, i8>>9, f32*3+f32, float64(f32), 1/nz, min(nz, 0), max(nan, 1), nan == nan, !(nan < 1), -7/2, -7%int(u), uint8(i8), complex(f32, 1)*2i, u&^1, 1.0<<3)
	m := map[float64]int{nan: 1}
	m[nan]++
	m[nz] = 1
	fmt.Println(len(m), m)
	clear(m)
	fmt.Println(len(m))
	ms := map[string][]int{}
	ms["a"] = append(ms["a"], 1)
	mm := map[A]map[int]Mat{{}: {}}
	x := mm[A{}][1]
	x[1][1]++
	fmt.Println(ms, mm, x, x == Mat{})
	arr := [3]int{1, 2, 3}
	for i, v := range arr {
		arr[2] = 9
		fmt.Print(i, v)
	}
	i := 0
	i, arr[i] = 1, 5
	fmt.Println(arr, i)
	for i, r := range "a\xff世" {
		fmt.Print(i, r, string(r))
	}
	fmt.Println()
	out, _ := io.ReadAll(bufio.NewReader(rot{strings.NewReader("abc")}))
	fmt.Println(string(out))
	var j struct {
		A
		P *Opt[[]Pair[string, F]]
		R json.RawMessage
		N any
		D time.Duration `json:",string"`
	}
	fmt.Println(json.Unmarshal([]byte(`{"x":1,"P":{"V":[{"K":"k","V":0.1}]},"R":[1],"N":{"a":[1]},"D":"5"}`), &j), j.P, j.N, j.D)
	fmt.Println(json.Unmarshal([]byte(`{"V":"s"}`), &Opt[T]{}))
	_, err := json.Marshal(struct{ H HF }{})
	fmt.Println(err)
	xb, err := xml.Marshal(struct {
		XMLName xml.Name `xml:"r"`
		O       Opt[A]
	}{})
	fmt.Println(string(xb), err)
	xb, err = xml.Marshal(Opt[int]{})
	fmt.Println(string(xb), err)
	fmt.Println(template.Must(template.New("t").Parse(`{{range .S}}{{.}}{{end}} {{.H.Twice 3}} {{call .H 1}} {{.T}} {{.Q}}`)).Execute(os.Stdout, &struct {
		S iter.Seq[int]
		H HF
		T T
	}{slices.Values([]int{1, 2}), func(x int) int { return x * 2 }, 3}))
	rt := reflect.TypeOf(b)
	for f := range rt.Fields() {
		fmt.Println(f.Name, f.Type, f.Offset, f.Anonymous)
	}
	fmt.Println(rt.PkgPath(), rt.Comparable(), reflect.TypeFor[*T]().Method(0).Type, reflect.ValueOf(HF(func(x int) int { return x + 1 })).MethodByName("Twice").Call([]reflect.Value{reflect.ValueOf(1)})[0], reflect.DeepEqual(b2, b2), reflect.TypeOf(HF(nil)).ConvertibleTo(reflect.TypeOf(func(int) int { return 0 })), reflect.TypeOf(Opt[A]{}).Name())
	slog.New(slog.NewJSONHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == "time" {
			return slog.Attr{}
		}
		return a
	}})).Info("m", "a", Fm{}, "b", A{})
	var buf bytes.Buffer
	binary.Write(&buf, binary.BigEndian, struct {
		A uint16
		_ byte
		F F
	}{1, 0, 1})
	fmt.Println(buf.Bytes(), binary.LittleEndian.Uint16(buf.Bytes()))
	fmt.Println(new(big.Int).Exp(big.NewInt(2), big.NewInt(99), nil), regexp.MustCompile(`\w`).ReplaceAllStringFunc("ab", strings.ToUpper), new(3) != nil)
	ctx, cancel := context.WithCancelCause(context.Background())
	var n atomic.Int32
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() { <-ctx.Done(); n.Add(1) })
	}
	cancel(&MyErr{2})
	wg.Wait()
	fmt.Println(n.Load(), context.Cause(ctx), sync.OnceValue(func() A { return A{X: 1} })())
	done := make(chan bool)
	go func() { defer close(done); defer func() { fmt.Println(recover()) }(); runtime.Goexit() }()
	<-done
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', 0)
	fmt.Fprintln(w, "a\tb")
	w.Flush()
	var st state
	k := 0
	st = func() state {
		if k++; k > 2 {
			return nil
		}
		return st
	}
	for s := st; s != nil; s = s() {
	}
	fmt.Printf("%d %T\n", k, st)
	var wr io.Writer = os.Stdout
	_, isFile := wr.(*os.File)
	wr = os.Stderr
	_, isFile2 := wr.(*os.File)
	fmt.Println(isFile, isFile2)
outer:
	for i := range 3 {
		for v := range slices.Values(s) {
			switch {
			case v == 1:
				continue outer
			case i == 2:
				break outer
			default:
				fmt.Print(i)
				fallthrough
			case false:
				fmt.Print(".")
			}
		}
	}
}
