package goroutine

import "testing"

func usedBelow(depth int) uintptr {
	if depth == 0 {
		return StackUsed()
	}
	return usedBelow(depth - 1)
}

func TestDescriptorHasTheRuntimesLayout(t *testing.T) {
	const depth = 10000
	if perCall := (usedBelow(depth) - usedBelow(0)) / depth; perCall < 8 || perCall > 256 {
		t.Errorf("a small call takes %d bytes of stack", perCall)
	}
	defer func() {
		if want := recover(); PanicValue() != want {
			t.Errorf("the panic in progress is %v, want %v", PanicValue(), want)
		}
	}()
	panic("this one")
}
