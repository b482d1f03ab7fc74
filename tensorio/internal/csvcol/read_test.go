package csvcol

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

func read(text []byte, blockSize int) (a *array.Array, err error) {
	err = source.Catch(func() {
		t := source.Text{File: source.New(bytes.NewReader(text), len(text), 0), BlockSize: blockSize}
		a = Read(t, ',', Options{}, nil)
	})
	return a, err
}

// FuzzRead checks that the result does not depend on where blocks end. It repeats the middle, to fill several.
func FuzzRead(f *testing.F) {
	for _, seed := range [][3]string{
		{"a,b\n", "1,\n", "2.5,x"}, {"a,b\n", "1.50,NA\n", "x,y"}, {"a;b\n", "1.250;1\n", "1,5;true"}, {"a,b\r\n", "\"x\r\n\"\"\",5\" d\r\n", "\"\",\n"},
		{"a, b\n", "1, \"\n,\"\n", "-1, 2"}, {"a\tb\n", "9007199254740993\t\n", "0.5\ttrue"}, {"a,b\r", "18446744073709551615,NA\r", "-1,1"},
		{"a;b\n", "1.250;x\n", "9007199254740993;y\n0,5;z"}, {"a,b\n", "-0,-1\n", "0.5,9223372036854775808"},
	} {
		f.Add(seed[0], seed[1], seed[2])
	}
	f.Fuzz(func(t *testing.T, head, middle, tail string) {
		text := []byte(head + strings.Repeat(middle, 4000/(len(middle)+1)+1) + tail)
		whole, err := read(text, len(text)+1)
		split, splitErr := read(text, 1)
		if (err == nil) != (splitErr == nil) {
			t.Fatalf("in one block: %v; in many: %v", err, splitErr)
		}
		if err == nil && array.Diff(whole, split) != nil {
			t.Fatal(array.Diff(whole, split))
		}
	})
}

func TestNumbersAgreeWithStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{"9007199254740993.0", "9007199254740993.001", "4503599627370496.5", "4503599627370497.5", "9999999999999999999.", "0.9999999999999999999"}
	for range 100_000 {
		texts = append(texts, strconv.FormatFloat(random.NormFloat64()*math.Pow10(random.IntN(20)-4), "fffe"[random.IntN(4)], 1+random.IntN(20), 64))
	}
	for _, text := range texts {
		want, _ := strconv.ParseFloat(text, 64)
		if got, found := parseNumber([]byte(text), '.'); found != float || got != math.Float64bits(want) {
			t.Fatalf("%s: got %v, want %v", text, math.Float64frombits(got), want)
		}
	}
}

// An option that changes nothing turns the loops for plain rows and numbers off.
func TestPlainLoopsAgreeWithGeneralCode(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	digits := func(most int) string { return strconv.FormatUint(random.Uint64()|1<<63, 10)[:1+random.IntN(most)] }
	for range 400 {
		delimiter, end, rarity := pick(",", ";", "\t"), pick("\n", "\r\n", "\r"), 1<<random.IntN(10)
		mark, most := pick(".", ".", ","), 1+random.IntN(19)
		text := []byte(strings.Join([]string{"a", "b", "c"}, delimiter) + end)
		for range 150 {
			row := []string{pick("", "-") + digits(most), pick("", "-") + pick("0", digits(9)) + mark + pick("", "00") + digits(most), pick("x", "é y", `"z"`)}
			if random.IntN(rarity) == 0 {
				row[random.IntN(3)] = pick("", " ", " 1", "1 ", "NA", "-", "-0", "007", "00.5", "1.", ".5", "1e3", "1.5x", "2:", `"3"`, "1.2.3", "\v", "\x8a", end, delimiter,
					`"4.5"`, `""`, `"a""b"`, `"""`, `"a" `, `"a"b"`, `5"`, `"a`+delimiter+`b"`, `"a`+end+`b"`)
			}
			text = append(text, strings.ToValidUTF8(strings.Join(row, delimiter), "Ċ¢")+end...)
		}
		var general *array.Array
		generalErr := source.Catch(func() {
			whole := source.Text{File: source.New(bytes.NewReader(text), len(text), 0), BlockSize: len(text) + 1}
			general = Read(whole, ',', Options{Skip: []int{math.MaxInt}, Missing: []string{"absent"}}, nil)
		})
		plain, err := read(text, len(text)+1)
		if fmt.Sprint(err) != fmt.Sprint(generalErr) || err == nil && array.Diff(plain, general) != nil {
			t.Fatalf("%q gives %v, %v; want %v, %v", text, plain, err, general, generalErr)
		}
	}
}
