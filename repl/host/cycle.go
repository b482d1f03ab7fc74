package host

import (
	"fmt"
	"io"
	"reflect"

	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// prints refuse a value that holds itself, on which package fmt would overflow the stack and end the process.
//
//nolint:gocritic // it overlooks Printable, and takes the closures for needless
func prints(name string) any {
	switch name {
	case "fmt.Print":
		return func(a ...any) (int, error) { return fmt.Print(Printable(a...)...) }
	case "fmt.Printf":
		return func(format string, a ...any) (int, error) { return fmt.Printf(format, Printable(a...)...) }
	case "fmt.Println":
		return func(a ...any) (int, error) { return fmt.Println(Printable(a...)...) }
	case "fmt.Sprint":
		return func(a ...any) string { return fmt.Sprint(Printable(a...)...) }
	case "fmt.Sprintf":
		return func(format string, a ...any) string { return fmt.Sprintf(format, Printable(a...)...) }
	case "fmt.Sprintln":
		return func(a ...any) string { return fmt.Sprintln(Printable(a...)...) }
	case "fmt.Fprint":
		return func(w io.Writer, a ...any) (int, error) { return fmt.Fprint(w, Printable(a...)...) }
	case "fmt.Fprintf":
		return func(w io.Writer, format string, a ...any) (int, error) {
			return fmt.Fprintf(w, format, Printable(a...)...)
		}
	case "fmt.Fprintln":
		return func(w io.Writer, a ...any) (int, error) { return fmt.Fprintln(w, Printable(a...)...) }
	case "fmt.Errorf":
		return func(format string, a ...any) error { return fmt.Errorf(format, Printable(a...)...) }
	}
	return nil
}

// Printable returns its arguments, or panics if package fmt would never finish one of them.
func Printable(values ...any) []any {
	for _, value := range values {
		if endless(reflect.ValueOf(value), 0) {
			panic(fault.Op("fmt").Errorf("this %T holds itself, so printing it would never end", value))
		}
	}
	return values
}

// endless follows a value as package fmt does: through no pointer but the first, and not past its own way to print.
func endless(v reflect.Value, depth int) bool {
	const deepest = 100_000
	if !v.IsValid() || isFlat(v.Type()) {
		return false
	}
	if v.CanInterface() && v.NumMethod() > 0 {
		switch v.Interface().(type) {
		case error, fmt.Stringer, fmt.Formatter:
			return false
		}
	}
	if depth > deepest {
		return true
	}
	switch v.Kind() {
	case reflect.Pointer:
		return depth == 0 && v.Type().Elem().Kind() != reflect.Interface && endless(v.Elem(), 1)
	case reflect.Interface:
		return endless(v.Elem(), depth+1)
	case reflect.Array, reflect.Slice:
		for i := 0; i < v.Len() && !isFlat(v.Type().Elem()); i++ {
			if endless(v.Index(i), depth+1) {
				return true
			}
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if endless(v.Field(i), depth+1) {
				return true
			}
		}
	case reflect.Map:
		for entries := v.MapRange(); !isFlat(v.Type().Elem()) && entries.Next(); {
			if endless(entries.Value(), depth+1) {
				return true
			}
		}
	}
	return false
}

func isFlat(t reflect.Type) bool { return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String }
