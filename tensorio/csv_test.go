package tensorio_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tensorio"
)

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const clean = "id,name,mass,n,ok\n007,Zoë,1234.5,1,true\n010,\"a, \"\"b\"\"\",,-2,false\n1,NA,-0.25,,\n"
	const want = `3 × {id: string, name: string, mass: ?float64, n: ?int64, ok: ?bool} = [{id: "007", name: "Zoë", mass: 1234.5, n: 1, ok: true} ` +
		`{id: "010", name: "a, \"b\"", mass: null, n: -2, ok: false} {id: "1", name: "NA", mass: -0.25, n: null, ok: null}]`
	wanted := tensorio.MustLoad(write(t, "clean.csv", clean))
	if got := tree(wanted).Type() + " = " + fmt.Sprint([]*ragged.Tensor{wanted.At(0), wanted.At(1), wanted.At(2)}); got != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replaced("a, ", "a, ", ",", "\t", ".", ",", "\n", "\r\n"))
	for name, text := range map[string]string{
		"mark":              "\ufeff" + clean,
		"Excel's Unicode":   wide,
		"CR":                replaced("\n", "\r"),
		"blank lines":       "\n" + replaced("\n", "\n \n,,,,\n"),
		"no last break":     strings.TrimSpace(clean),
		"semicolons":        replaced("a, ", "a, ", ",", ";"),
		"decimal commas":    "sep=;\n" + replaced("a, ", "a, ", ",", ";", "1234.5", "1.234,5", ".", ","),
		"thousands":         replaced("1234.5", `"1,234.5"`),
		"French thousands":  replaced("a, ", "a, ", ",", ";", "1234.5", "1\u202f234,5", ".", ","),
		"typed thousands":   replaced("1234.5", "1 234.5"),
		"Swiss thousands":   replaced("1234.5", "1’234.5"),
		"bars":              replaced("a, ", "a, ", ",", "|"),
		"title":             "Masses, by name\n\n# exported\n" + clean,
		"padded title":      "Masses,,,,\n,,,,\n" + clean,
		"spaces":            replaced("a, ", "a, ", ",", ", "),
		"ending delimiters": replaced("\n", ",\n"),
		"NA":                replaced(",,-2", ",NA,-2", ",,\n", ",#N/A,NA\n"),
		"quotes":            replaced("id,", `"id",`, "1234.5", `"1234.5"`, ",,-2", `,"","-2"`, "007", `"007"`),
		"spellings":         replaced("1234.5", "1.2345E+03", "-0.25", "−.25", ",1,", ", +1 ,", "true", "TRUE", "false", "False"),
	} {
		if got, err := tensorio.Load(write(t, "x.CSV", text)); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if diff := ragged.Diff(got, wanted); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestCSVTypesAndOptions(t *testing.T) {
	for _, c := range []struct {
		text, want string
		option     tensorio.Option
	}{
		{"a\n1\nnan\n-Infinity\ninf", "[{a: 1} {a: NaN} {a: -Inf} {a: +Inf}]", nil},
		{"a,b\n18446744073709551615,-9223372036854775808\n1,2", "[{a: 18446744073709551615, b: -9223372036854775808} {a: 1, b: 2}]", nil},
		{"a,b\n9007199254740993,+4930123456\n0.5,1", `[{a: "9007199254740993", b: "+4930123456"} {a: "0.5", b: "1"}]`, nil},
		{"a,b,c\n0x10,1_0.5,123456789012345678901", `[{a: "0x10", b: "1_0.5", c: "123456789012345678901"}]`, nil},
		{",a,a\n0,x,5\" disk", `[{column1: 0, a: "x", a_2: "5\" disk"}]`, nil},
		{"1.5e+00,2\n3,4", "[{column1: 1.5, column2: 2} {column1: 3, column2: 4}]", nil},
		{"nan,inf\n1.5,2", "[{column1: NaN, column2: +Inf} {column1: 1.5, column2: 2}]", nil},
		{"a b\n1.5 2", "[{a: 1.5, b: 2}]", tensorio.Delimiter(' ')},
		{"a\n1\n2\nX", `[{a: "1"} {a: "2"} {a: "X"}]`, nil},
		{"a,b,c\n555 123 456,5%,1\u00a0234", `[{a: "555 123 456", b: "5%", c: 1234}]`, nil},
		{"a;b\n1\u00a0234,567;x", `[{a: 1234.567, b: "x"}]`, nil},
		{"a;b\n1,250;0,5", "[{a: 1.25, b: 0.5}]", nil},
		{"a,b\n", "0 × {a: float64, b: float64}", nil},
		{"a;b\n1.250;x", `[{a: 1250, b: "x"}]`, tensorio.Decimal(',')},
		{"a,b\n\"1,250\",x", `[{a: 1250, b: "x"}]`, tensorio.Decimal('.')},
		{"a,b\n1.10,1.10", `[{a: "1.10", b: 1.1}]`, tensorio.Strings("a")},
		{"a,b\nNA,-999\nx,1", `[{a: null, b: null} {a: "x", b: 1}]`, tensorio.Missing("NA", "-999")},
		{"x,y\nland,2019\na,1", `[{land: "a", 2019: 1}]`, tensorio.Header(2)},
		{"a,1\nb,2", `[{column1: "a", column2: 1} {column1: "b", column2: 2}]`, tensorio.Header(0)},
		{"a\tb\n\"\tx\n\"\ty", `[{a: "\"", b: "x"} {a: "\"", b: "y"}]`, tensorio.Quotes(false)},
		{"a:b\n1:2", "[{a: 1, b: 2}]", tensorio.Delimiter(':')},
		{"a\ncaf\xe9 \x80", `[{a: "café €"}]`, tensorio.Encoding("windows-1252")},
	} {
		if x, err := tensorio.Load(write(t, "x.csv", c.text), c.option); err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if !strings.Contains(describe(x), c.want) {
			t.Errorf("%q:\n got %s\nwant %s", c.text, describe(x), c.want)
		}
	}
}

func TestCSVFaultsNameTheLineAndTheOption(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\n1,2\n\"1,250\",3":                `:3: "1,250" in column a can be read in more than one way; set the decimal mark with tensorio.Decimal`,
		"a;b\n1.250;2":                         `:2: "1.250" in column a`,
		"a,b\n\"1,2\",3":                       `tensorio.Strings("a")`,
		"who,,where,\nid,name,x,y\n1,a,2,3":    ":1: this row leaves most columns without a name",
		"a,1\nb,2":                             ":1: this row holds the number 1, so it may not name the columns; say tensorio.Header(1)",
		"name\nSmith, J\nLee, K":               ":1: this line may be a title, or the name of a single column",
		"a,b,c\n\"x\ny\",2,3\n1,2,3\n1,2":      ":5: this row has 2 cells and the table 3 columns",
		"0.5 1\n2 3":                           "tensorio.Delimiter(' ')",
		"# x, y\na,b\n1,2":                     "give its line to tensorio.Header",
		"a,b\n1,2\n\nc,d\n3,4":                 `:4: this row has words such as "c"`,
		"a,b\n1.5,2\n(7.5),3":                  `:3: "(7.5)" in column a is not a plain number`,
		"a\n1 234\n5":                          `:2: "1 234" in column a is not a plain number`,
		"a,b\n1,2\n?,3":                        `:3: "?" stands among the numbers of column a; if it means null, say tensorio.Missing("?")`,
		"a,b\n1,#DIV/0!\n2,0.5":                `tensorio.Missing("#DIV/0!")`,
		"a,b\n1,2\n3,4\n(2 rows)":              "tensorio.Skip(4)",
		"a,b\n1,2\n3,\"x":                      ":3: a quote opens a cell that is never closed",
		"a,b\n\"x\" y,2":                       "tensorio.Quotes(false)",
		"a\tb\nw\tx\n\"\tx\nv\ty\n\"\ty\nu\tz": ":3: a quoted cell holds tabs and line breaks",
		"a\nok\ncaf\xe9":                       ":3: the byte 0xE9 is not valid UTF-8; name the file's encoding, as in tensorio.Encoding",
		"a\x00,\x00b\x00":                      `:1: this is not text in the encoding used; name the right one, as in tensorio.Encoding("utf-16le")`,
		"\xff\xfea\x00\n\x00\x00\xd8x\x00":     ":2: this is not text in the encoding used",
		"\n\n":                                 "no header and no rows",
	} {
		if x, err := tensorio.Load(write(t, "x.csv", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\n got %v, %v\nwant %s", text, x, err, want)
		}
	}
}

func TestRowsThatMayNotBeDataAreAskedAbout(t *testing.T) {
	const header, body = "name,mass,n\n", "a,1.5,1\nb,2.5,2\n"
	clean := tensorio.MustLoad(write(t, "clean.csv", header+body))
	for _, c := range []struct {
		text, want string
		lines      []int
	}{
		{header + ",kg,m/s2\n" + body, `:2: this row has words such as "kg" where column mass has numbers`, []int{2}},
		{header + "text,float,int\n\n,(kg),\n" + body, "tensorio.Skip(2, 4)", []int{2, 4}},
		{header + body + "Grand Total,4,3", `:4: "Grand Total" looks like a row of totals`, []int{4}},
		{header + body + ",4.0,3\n", ":4: this row has no label and holds the sums", []int{4}},
		{header + body + "SUMME:,4,\n,,\nSource: a survey,,\n", "tensorio.Keep(4, 6)", []int{4, 6}},
		{header + "a,1.5,1\n" + header + "b,2.5,2\n", ":3: this row repeats the header", []int{3}},
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			path := write(t, "x.csv", strings.ReplaceAll(c.text, "\n", end))
			if x, err := tensorio.Load(path, tensorio.Columns("mass")); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%q:\n got %v, %v\nwant %s", c.text, x, err, c.want)
			}
			if diff := ragged.Diff(tensorio.MustLoad(path, tensorio.Skip(c.lines...)), clean); diff != "" {
				t.Errorf("%q with Skip: %s", c.text, diff)
			}
			if got := tensorio.MustLoad(path, tensorio.Keep(c.lines...)).Len(); got != 2+len(c.lines) {
				t.Errorf("%q with Keep: got %d rows", c.text, got)
			}
		}
	}
	for _, last := range []string{"c,4,3", ",4,5", "c,,", "c d,1,1", "Totally,1,1"} {
		if got := tensorio.MustLoad(write(t, "x.csv", header+body+last)).Len(); got != 3 {
			t.Errorf("ending in %q: got %d rows, want 3", last, got)
		}
	}
	long := write(t, "long.csv", header+strings.Repeat(body, 50_000)+"Total,200000,150000\n")
	if _, err := tensorio.Load(long); err == nil || !strings.Contains(err.Error(), "Skip(100002)") {
		t.Errorf("got %v, want a request for Skip(100002)", err)
	}
	if got := tensorio.MustLoad(long, tensorio.Skip(100_002)).Len(); got != 100_000 {
		t.Errorf("got %d rows, want 100000", got)
	}
}

func TestSavedCSVIsInertAndLoadsBack(t *testing.T) {
	x := ragged.Record("=name", []any{"=1+1", "-LRB-", "'@a", " +x", "a;=b", "it's", "", nil}, "2019", []any{-1.0, 2.5, nil, nil, nil, nil, nil, nil})
	content, err := tensorio.Encode(".csv", x)
	const want = "\"'=name\",\"2019\"\n\"'=1+1\",-1.0\n\"'-LRB-\",2.5\n\"''@a\",\n\"' +x\",\n\"a;=b\",\nit's,\n\"\",\n,NA\n"
	if string(content) != want {
		t.Fatalf("got %q, %v", content, err)
	}
	if back, err := tensorio.Decode(".csv", content, 0); err != nil || !ragged.Equal(back, x) {
		t.Errorf("got %v, %v", back, err)
	}
}

func TestStormsGroupAsAwkwardGroupsThem(t *testing.T) {
	storms := tensorio.MustLoad(testenv.Shared(t, "data/storms.csv"), tensorio.GroupBy("name", "year"))
	got := fmt.Sprint(storms.Len(), storms.Lengths(0)[:5], ops.DropNull(storms.Values().Field("category")).Len())
	if want := "32 [31 20 33 29 46] 203"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
