package array_test

import (
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
)

func TestDiffNamesAMissingRow(t *testing.T) {
	for _, c := range []struct {
		a, b any
		want string
	}{
		{[][]int{{1, 2}, {}, {3, 4}, {5}}, [][]int{{1, 2}, {}, {4, 5}}, "b.Values() is a.Values() without row 2, which is a[2][0]"},
		{[][]int{{0}, {0}}, [][]int{{0, 0}, {0}}, "a.Values() is b.Values() without row 1, which is b[0][1]"},
		{[][][]string{{}, {{"a"}, {"b", "c"}}}, [][][]string{{}, {{"a"}, {"b"}}}, "b.Values() is a.Values() without row 2, which is a[1][1][1]"},
		{[][]int{{1, 2}, {3}}, [][]int{{1}, {4}}, ""},
	} {
		first := array.Diff(array.FromGo("", "", cpu.Device, c.a), array.FromGo("", "", cpu.Device, c.b))[0]
		if got, named := strings.CutPrefix(first, "a row is missing: "); named != (c.want != "") || named && got != c.want {
			t.Errorf("%v and %v: got %q, want %q", c.a, c.b, first, c.want)
		}
	}
}
