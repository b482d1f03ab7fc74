package link

import (
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"sync"
	"weak"

	"github.com/traefik/yaegi/interp"

	"github.com/tensorrepl/tensorrepl/repl/lower"
	"github.com/tensorrepl/tensorrepl/repl/rtype"
)

// interpret returns the function that code declares.
func interpret(code *lower.Code) (reflect.Value, error) {
	all, symbols := append(slices.Clip(code.Copies), code), map[string]reflect.Value{}
	for _, c := range all {
		maps.Copy(symbols, c.Symbols)
	}
	// Yaegi writes to Stderr as a panic passes through a function, after a search of that function's file.
	interpreter := interp.New(interp.Options{Stderr: io.Discard})
	if err := interpreter.Use(interp.Exports{"h/h": symbols}); err != nil {
		return reflect.Value{}, err
	}
	header := "package main; import . \"h\"; "
	for _, c := range all {
		if _, err := interpreter.Eval(header + c.Source); err != nil {
			return reflect.Value{}, fmt.Errorf("internal error: %w\n%s", err, c.Source)
		}
		header = "package main; "
	}
	return code.Finish(interpreter.Symbols("main")["main"][code.Name]), nil
}

// dormant returns a function that has no interpreter until it is called. An interpreter takes about 100 kB, which every
// collection would scan. The body that was made already, if any, serves a call that comes before a collection.
func dormant(signature reflect.Type, code *lower.Code, made *rtype.Body) reflect.Value {
	lingering := weak.Make(made)
	wake := sync.OnceValue(func() rtype.Body {
		if body := lingering.Value(); body != nil {
			return *body
		}
		fn, _ := interpret(code) // it did so before
		return *rtype.BodyOf(fn)
	})
	return reflect.MakeFunc(signature, func(in []reflect.Value) []reflect.Value { return wake()(in) })
}
