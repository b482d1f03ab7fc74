package tensorio_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tensorio"
)

func write(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func describe(x *ragged.Tensor) string { return (*array.Array)(x).Type() + " = " + x.String() }

func TestTypesAreInferredOverTheWholeFile(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"integers.jsonl", "1\n-9223372036854775808\n9007199254740993\n", "3 × int64 = [1 -9223372036854775808 9007199254740993]"},
		{"unsigned.jsonl", "1\n18446744073709551615", "2 × uint64 = [1 18446744073709551615]"},
		{"late float.jsonl", "-1\n4611686018427387904\n2.5\n3", "4 × float64 = [-1 4.611686018427388e+18 2.5 3]"},
		{"both signs.jsonl", "9223372036854775808\n-1", "2 × float64 = [9.223372036854776e+18 -1]"},
		{"python.jsonl", "[NaN, Infinity, -Infinity, -0.0, 1E3]", "1 × var × float64 = [[NaN +Inf -Inf -0 1000]]"},
		{"bools.jsonl", "true\nnull\nfalse", "3 × ?bool = [true null false]"},
		{"escapes.jsonl", `["", "é\u00e9\ud83d\ude00", "a\"\\\n", "007"]`, `1 × var × string = [["" "éé😀" "a\"\\\n" "007"]]`},
		{"missing keys.jsonl", `{"z":1}` + "\n" + `{"a":"x","z":2}` + "\n{}", `3 × {z: ?int64, a: ?string} = [{z: 1, a: null} {z: 2, a: "x"} {z: null, a: null}]`},
		{"null record.jsonl", "null\n" + `{"a":[1]}`, "2 × ?{a: var × int64} = [null {a: [1]}]"},
		{"late type.jsonl", "[]\nnull\n[[], null]\n[[null, 1]]", "4 × ?var × ?var × ?int64 = [[] null [[] null] [[null 1]]]"},
		{"no type.jsonl", "[]\n[null]", "2 × var × ?float64 = [[] [null]]"},
		{"empty.jsonl", "", "0 × float64 = []"},
		{"array.json", "[\n {\"a\": [1,\n 2]},\n {\"a\": []}\n]\n", "2 × {a: var × int64} = [{a: [1 2]} {a: []}]"},
		{"object.json", `{"a": [1, 2], "b": "x"}`, `{a: var × int64, b: string} = {a: [1 2], b: "x"}`},
		{"lines.json", "[1]\n[2, 3]\n", "2 × var × int64 = [[1] [2 3]]"},
	} {
		x, err := tensorio.Load(write(t, c.name, c.text))
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := describe(x); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "{\"a\":\"é\",\"b\":[1]}\n{\"a\":\"\",\"b\":[]}\n"
	want := tensorio.MustLoad(write(t, "clean.jsonl", clean))
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		return text
	}
	for name, text := range map[string]string{
		"bom.jsonl":      "\ufeff" + clean,
		"le.jsonl":       utf16(unicode.LittleEndian),
		"be.ndjson":      utf16(unicode.BigEndian),
		"CRLF.JSONL":     strings.ReplaceAll(clean, "\n", "\r\n"),
		"cr.jsonl":       strings.ReplaceAll(clean, "\n", "\r"),
		"blank.jsonl":    "\n" + strings.ReplaceAll(clean, "\n", " \n\t\n"),
		"spaced.jsonl":   strings.NewReplacer(":", " : ", ",", " ,\t", "[", "[ ").Replace(clean),
		"unended.jsonl":  strings.TrimSpace(clean),
		"shuffled.jsonl": strings.Replace(clean, `"a":"","b":[]`, `"b":[],"\u0061":""`, 1),
	} {
		if got, err := tensorio.Load(write(t, name, text)); err != nil || !ragged.Equal(got, want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, want)
		}
	}
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	var ownKeys, manyKeys strings.Builder
	for i := range 9000 {
		fmt.Fprintf(&ownKeys, "{\"k%d\":1}\n", i)
		fmt.Fprintf(&manyKeys, `"a%d":1,"b%[1]d":1,`, i)
	}
	for text, want := range map[string]string{
		"{\"m\":[{\"pt\":1}]}\n\n{\"m\":[{\"pt\":\"x\"}]}": "bad.jsonl:3:13: .m[].pt is a string here but a number on line 1",
		"1.5\n9007199254740993":                            ":2: the value needs float64 to hold all its numbers, which would change the integer 9007199254740993",
		"123456789012345678901234567890":                   "would change the integer",
		"{\"é\":1,\"é\":2}":                                ":1:8: .é appears twice",
		"[1]\n[1,":                                         ":2:4: the file ends where a value should be",
		"null\n\"ab":                                       ":2:4: the file ends where a closing quote should be",
		"{\n\"a\":1}":                                      ":1:2: the line ends where a key in double quotes should be; JSON Lines has",
		"[1,]":                                             ":1:4: JSON allows no comma before ]",
		"// note\n1":                                       "no comments",
		`["NA", 1]`:                                        `a number here but the string "NA" on line 1`,
		"{'a':1}":                                          "expected a key in double quotes",
		"[1],\n[2]":                                        `:1:4: expected the end of the line, found ","`,
		"[007]":                                            ":1:2: a number cannot start with 0",
		"1e999":                                            "too large for float64",
		"null\n\"caf\xe9\"":                                `:2: the byte 0xE9 is not valid UTF-8; name the file's encoding, as in tensorio.Encoding`,
		`"C:\Users"`:                                       "invalid escape",
		"\"a\tb\"":                                         `:1:3: the control character '\t'`,
		"\x1b[2J":                                          `found "\x1b[2J"`,
		strings.Repeat("[", 1e6):                           ":1:65: arrays and objects nest more than 64 deep",
		ownKeys.String():                                   "share too few keys",
		"{" + manyKeys.String() + `"z":1}`:                 "more than 10000 different keys",
	} {
		if _, err := tensorio.Load(write(t, "bad.jsonl", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestSavedTensorsLoadBackEqual(t *testing.T) {
	type muon struct {
		Pt     float64
		Charge *int
	}
	one := 1
	for _, x := range []*ragged.Tensor{
		ragged.Of([][]float64{{1, 2}, {}, {math.NaN(), math.Inf(-1), 1e300, 5e-324, 0.1, 1e15}}),
		ragged.Of([]uint64{math.MaxUint64, 0}),
		ragged.Of([]any{[]any{true, nil}, nil}),
		ragged.Of([]string{"", "</script>\x00\n\u2028é"}),
		ragged.Of([][]*muon{{{1, &one}, nil}, {}, {{2, nil}}}),
		ragged.Of([][]int{{7}}),
	} {
		for _, name := range []string{"x.jsonl", "x.json"} {
			path := filepath.Join(t.TempDir(), name)
			if err := tensorio.Save(path, x); err != nil {
				t.Fatal(err)
			}
			if diff := ragged.Diff(tensorio.MustLoad(path), x); diff != "" {
				t.Errorf("%v through %s: %s", x, name, diff)
			}
		}
	}
}
