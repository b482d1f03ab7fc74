package rtype

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
)

func TestACallInRegistersMayPassWordsAndIgnoreResults(t *testing.T) {
	var got string
	fullest := func(flag bool, first any, list []int, last any, n int) (string, []int, any, error) {
		got = fmt.Sprintf("%v %T %v %v %T %v %v", flag, first, *first.(*int), list, last, *last.(*string), n)
		return got, list, last, nil
	}
	own := reflect.TypeOf(fullest)
	for _, types := range [][]reflect.Type{slices.Collect(own.Ins()), slices.Collect(own.Outs())} {
		if !InRegisters(types) || InRegisters(append(types, reflect.TypeFor[bool]())) {
			t.Fatalf("%v should just fit", types)
		}
	}
	var arguments []reflect.Value
	var in []reflect.Type
	for _, v := range []any{true, TypeWord(reflect.TypeFor[*int]()), new(1), []int{2}, TypeWord(reflect.TypeFor[*string]()), new("3"), 4} {
		arguments, in = append(arguments, reflect.ValueOf(v)), append(in, reflect.TypeOf(v))
	}
	for _, fn := range []reflect.Value{reflect.ValueOf(fullest), reflect.MakeFunc(own, reflect.ValueOf(fullest).Call)} {
		got = ""
		Retype(fn, reflect.FuncOf(in, nil, false)).Call(arguments)
		if want := "true *int 1 [2] *string 3 4"; got != want {
			t.Errorf("the function saw %q, want %q", got, want)
		}
	}
}

func TestTheBodyOfAMadeFunctionCanBeWrapped(t *testing.T) {
	made := reflect.MakeFunc(reflect.TypeFor[func(a, b int) (int, int)](), func(in []reflect.Value) []reflect.Value { return in })
	body := BodyOf(made)
	inner := *body
	*body = func(in []reflect.Value) []reflect.Value { return inner([]reflect.Value{in[1], in[0]}) }
	if a, b := made.Interface().(func(a, b int) (int, int))(1, 2); a != 2 || b != 1 {
		t.Errorf("got %d and %d, want them swapped", a, b)
	}
}
