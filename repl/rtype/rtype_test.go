package rtype

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"unsafe"
)

type (
	sampleStruct struct {
		A int8 `tag:"x"`
		_ *string
		fmt.Stringer
	}
	sampleArray   [3]string
	sampleChan    <-chan int
	sampleFunc    func(int, ...string) error
	sampleMap     map[string]float64
	samplePointer *int
	sampleSlice   []byte
	sampleFloat   float32
)

func (sampleStruct) M() {}
func (sampleArray) M()  {}
func (sampleChan) M()   {}
func (sampleFunc) M()   {}
func (sampleMap) M()    {}
func (sampleSlice) M()  {}
func (sampleFloat) M()  {}

// The compiler puts a type's uncommon part just after its descriptor, so finding it there checks the size of each.
func TestDescriptorsHaveTheCompilersLayout(t *testing.T) {
	for _, value := range []any{
		sampleStruct{}, sampleArray{}, sampleChan(nil), sampleFunc(nil), sampleMap(nil), samplePointer(nil),
		sampleSlice(nil), sampleFloat(0), new(sampleFloat),
	} {
		typ := reflect.TypeOf(value)
		h := headerOf(typ)
		u := (*uncommon)(unsafe.Add(unsafe.Pointer(h), descriptor(typ.Kind()).Size()))
		direct := slices.Contains([]reflect.Kind{reflect.Chan, reflect.Func, reflect.Map, reflect.Pointer}, typ.Kind())
		got := fmt.Sprint(h.size, h.align, reflect.Kind(h.kind), h.equal != nil, h.flags&flagNamed != 0, h.flags&flagDirect != 0, u.exported)
		want := fmt.Sprint(typ.Size(), typ.Align(), typ.Kind(), typ.Comparable(), typ.Name() != "", direct, typ.NumMethod())
		if got != want {
			t.Errorf("%s: got %s, want %s", typ, got, want)
		}
	}
}

func slotOf(in []reflect.Type, body func([]reflect.Value) []reflect.Value) *Slot {
	slot := new(Slot)
	slot.Set(reflect.MakeFunc(reflect.FuncOf(in, []reflect.Type{reflect.TypeFor[string]()}, false), body))
	return slot
}

func TestCompiledCodeCallsTheMethodsOfADraft(t *testing.T) {
	type mixer interface {
		Mix(int, float64, string, [2]int) string
	}
	for _, value := range []any{sampleArray{"a"}, sampleMap{"k": 1}, sampleSlice{1}, sampleFloat(2), struct{ X, Y int }{1, 2}} {
		d := New(Spec{Layout: reflect.TypeOf(value), String: "main.T", Named: true, PkgPath: "main", Methods: 1, PointerMethods: 1})
		signature := reflect.TypeFor[mixer]().Method(0).Type
		method := func(receiver reflect.Type) []Method {
			code := slotOf(slices.AppendSeq([]reflect.Type{receiver}, signature.Ins()), func(in []reflect.Value) []reflect.Value {
				runtime.GC()
				return []reflect.Value{reflect.ValueOf(fmt.Sprint(reflect.Indirect(in[0]), in[1], in[2], in[3], in[4]))}
			})
			return []Method{{Name: "Mix", Type: signature, Code: code}}
		}
		if err := d.SetMethods(method(d.Type()), method(reflect.PointerTo(d.Type()))); err != nil {
			t.Fatal(err)
		}
		pointer := reflect.New(d.Type())
		pointer.Elem().Set(reflect.ValueOf(value).Convert(d.Type()))
		for want, held := range map[string]any{"*main.T": pointer.Interface(), "main.T": pointer.Elem().Interface()} {
			want += fmt.Sprint(" ", value, " 7 0.5 s [8 9]")
			if got := fmt.Sprintf("%T %s", held, held.(mixer).Mix(7, 0.5, "s", [2]int{8, 9})); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestEntryPointsAreEvenlySpacedInOneFunction(t *testing.T) {
	first, last := runtime.FuncForPC(uintptr(entryPoint(0))), runtime.FuncForPC(uintptr(entryPoint(entryCount-1)))
	past := runtime.FuncForPC(uintptr(entryPoint(entryCount + 8)))
	if first.Entry() != uintptr(entryPoint(0)) || last.Entry() != first.Entry() || past.Entry() == first.Entry() {
		t.Errorf("the entries lie in %s, %s and %s", first.Name(), last.Name(), past.Name())
	}
}

func TestAMapIsTheSameMapWhenErased(t *testing.T) {
	type key struct {
		name string
		_    int8
		held any
	}
	original := map[key]int{}
	for i := range 100 {
		original[key{name: fmt.Sprint(i), held: i}] = i
	}
	typ := new(Eraser).Erase(reflect.TypeOf(original))
	erased := reflect.NewAt(typ, unsafe.Pointer(&original)).Elem()
	for k, want := range original {
		if got := erased.MapIndex(reflect.NewAt(typ.Key(), unsafe.Pointer(&k)).Elem()); !got.IsValid() || got.Int() != int64(want) {
			t.Fatalf("%v gives %v", k, got)
		}
	}
}

func TestTypesThatHoldThemselvesAreErased(t *testing.T) {
	type list []list
	type step func(step) step
	var e Eraser
	if erased := e.Erase(reflect.TypeFor[list]()); erased.Elem() != erased {
		t.Errorf("list is %s of %s", erased, erased.Elem())
	}
	if erased := e.Erase(reflect.TypeFor[step]()); erased.Field(0).Type.In(0) != erased {
		t.Errorf("step holds %s", erased.Field(0).Type)
	}
}
