package jsoncol

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

func read(reader func(source.Text) *array.Array, text []byte, blockSize int) (a *array.Array, err error) {
	err = source.Catch(func() {
		a = reader(source.Text{File: source.New(bytes.NewReader(text), len(text), 0), BlockSize: blockSize})
	})
	return a, err
}

// FuzzReadLines checks that the result does not depend on where blocks end, that it survives being
// written and read again, and that nothing is taken for JSON that is not.
func FuzzReadLines(f *testing.F) {
	for _, seed := range []string{
		"{\"a\":1}\n{\"b\":[[]],\"a\":2.5}\nnull\n{}\n{\"b\":[null,[\"x\\n\"]]}",
		"1\n18446744073709551615\nnull\nnull\n2", "9223372036854775808\n-1\n3", "9007199254740993\n0.5",
		"[true]\n[]\n[null,false]", "1\n\"x\"", "[{\"a\":{\"b\":1}},{\"a\":null},{}]\n[]", "-0.1e-2\nNaN",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		whole, err := read(ReadLines, text, len(text)+1)
		split, splitErr := read(ReadLines, text, 1)
		if (err == nil) != (splitErr == nil) {
			t.Fatalf("in one block: %v; in many: %v", err, splitErr)
		}
		if err != nil || !utf8.Valid(text) {
			return
		}
		again, err := read(Read, Append(nil, whole, "\n"), 1)
		if err != nil {
			t.Fatal(err)
		}
		for _, other := range []*array.Array{split, again} {
			if diff := array.Diff(whole, other); diff != nil {
				t.Fatal(diff)
			}
		}
		strict := strings.NewReplacer("NaN", "0", "Infinity", "0", "\ufeff", "").Replace(string(text))
		for decoder := json.NewDecoder(strings.NewReader(strict)); decoder.More(); {
			if err := decoder.Decode(new(json.RawMessage)); err != nil {
				t.Fatalf("accepted what encoding/json refuses: %v", err)
			}
		}
	})
}

func TestErrorInALaterBlockHasItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"1\n2\n\n3\n?\n4\n?":   "5:1: expected a value",
		"null\n1\n2\n3\n\"x\"": "5: the value is a string here but a number on line 2",
	} {
		if _, err := read(ReadLines, []byte(text), 1); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestDecimalsAreCorrectlyRounded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	literals := make([]string, 50_000)
	for i := range literals {
		literals[i] = strconv.FormatFloat(random.NormFloat64()*math.Pow10(random.IntN(12)-3), 'f', 1+random.IntN(19), 64)
	}
	a, err := read(Read, []byte(strings.Join(literals, "\n")), 1)
	if err != nil {
		t.Fatal(err)
	}
	for i, got := range a.Values().([]float64) {
		if want, _ := strconv.ParseFloat(literals[i], 64); math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%s: got %v, want %v", literals[i], got, want)
		}
	}
}
