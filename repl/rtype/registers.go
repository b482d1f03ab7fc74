package rtype

import "reflect"

// registers is how many of them carry arguments, and again results, on amd64. Arm64 has more.
const registers = 9

// InRegisters reports whether a call is sure to pass arguments of these types, or return such results, in registers.
// Each word then takes the next register, so a function may be called with an interface's two words in its place, or
// as if it had no results.
func InRegisters(types []reflect.Type) bool {
	total := 0
	for _, t := range types {
		total += registersFor(t)
	}
	return total <= registers
}

func registersFor(t reflect.Type) (count int) {
	switch t.Kind() {
	case reflect.Array:
		return registers + 1 // all but the shortest go on the stack
	case reflect.Struct:
		for field := range t.Fields() {
			count += registersFor(field.Type)
		}
		return count
	case reflect.Slice:
		return 3
	case reflect.String, reflect.Interface, reflect.Complex64, reflect.Complex128:
		return 2
	}
	return 1
}
