package language_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// preamble declares what generated functions use. Each has the variables that its first lines declare.
const preamble = `package main

import "fmt"

type Level int8
type Point struct { X int; y float64; tags [2]uint8 }
type Node struct { Point; next *Node; name string }
type Shape interface { Size() int }

func (l Level) Size() int { return int(l) * 2 }
func (l Level) String() string { return fmt.Sprint("L", int8(l)) }
func (p Point) Size() int { return p.X + int(p.tags[1]) }
func (p *Point) Grow(n int) int { p.X += n; return p.X }
func pick[T any](c bool, a, b T) T { if c { return a }; return b }
func swap[A, B any](a A, b B) (B, A) { return b, a }
func half(x float64) float64 { return x / 2 }
func upTo(n int) func(func(int) bool) {
	return func(yield func(int) bool) { for i := 0; i < n && yield(i); i++ {} }
}
func try(id int, f func() int) {
	defer func() { if recover() != nil { fmt.Println(id, "panicked") } }()
	fmt.Println(id, f())
}
`

const locals = `a, b, u, w, l, x, s, ok := 3, -7, uint8(200), uint64(1<<63+5), Level(-3), 1.5, "héllo", true
var g float32 = 0.1
xs, arr, m := []int{5, 0, -2, 9}, [3]int{1, 2, 3}, map[string]int{"k": 4}
p, n := Point{1, 2, [2]uint8{3, 4}}, &Node{next: &Node{name: "tail"}}
var shape Shape = p
var held any = a
show := func() { fmt.Println(a, b, u, w, l, x, g, s, ok, xs, arr, m, p, n.Point, shape, held, r) }
defer show()
{
c, d, y, flag := a+1, 2, x, false
`

// grammar gives each symbol's forms. Those before "" end at once, and are all that is left at the greatest depth.
// Expressions change nothing and cannot panic, since Go leaves the order of such things open.
var grammar = map[string][]string{
	"int": {"a", "b", "c", "d", "r", "p.X", "n.X", "n.next.X", "arr[1]", "len(xs)", "len(s)", "",
		"($int + $int)", "($int - 7)", "$int * $int", "$int + $int", "$int / ($int | 1)", "$int % 5", "(- $int)", "(^$int)", "($int &^ $int)",
		"($int << ($u8 & 7))", "($int >> $u8)", "int($u8)", "int($u64)", "int($level)", "min($int, $int)", "max($int, 2, $int)",
		"xs[$int & 3]", "arr[($u8) % 3]", "m[$string]", "pick($bool, $int, $int)", "shape.Size()", "n.Size()", "Shape($level).Size()",
		"func(k int) int { return k + $int }($int)"},
	"u8":    {"u", "p.tags[0]", "", "($u8 + $u8)", "$u8 * 37", "(- $u8)", "($u8 << ($u8 & 3))", "uint8($int + a)", "($u8 ^ $u8)"},
	"u64":   {"w", "", "($u64 * $u64)", "$u64 / 3", "($u64 >> $u8)", "uint64($int + a)", "($u64 - 9)", "max($u64, $u64)"},
	"level": {"l", "", "($level * $level)", "($level - 100)", "Level($int + a)", "($level >> 1)", "$level % 3"},
	"float": {"x", "y", "p.y", "", "($float + $float)", "$float * 0.25", "$float / $float", "(- $float)", "float64($int + a)", "float64($u64)",
		"half($float)", "float64(g * float32($float))", "min($float, $float)"},
	"string": {"s", "n.next.name", "", `"k"`, "($string + $string)", "fmt.Sprint($level)", "string(rune($u8))", "string([]rune($string))", "max($string, s)"},
	"bool": {"ok", "flag", "", "$int < $int", "($int == $int)", "$u64 >= $u64", "$float < $float", "($string != $string)", "!($bool)",
		"($bool && $bool)", "($bool || $bool)", "(held == any($int))", "(shape == Shape(p))", "(p == n.Point)"},
	"place": {"a", "b", "c", "d", "r", "p.X", "n.X", "arr[2]", "", "xs[$int & 3]", "m[$string]", "*pick($bool, &a, &n.next.X)"},
	"statement": {"$place = $int", "$place += $int", "$place++", "c, d = d, c + $int", "a, xs[a & 3] = $int, $int", "u = $u8", "w = $u64",
		"l = $level", "x = $float", "y = $float", "g += float32($float)", "ok = $bool", "flag = $bool", "s = fmt.Sprintf(\"%.9s\", $string)",
		"p.tags[$int & 1] = $u8", "n.Point = p", "p = Point{X: p.Size(), y: $float}", "shape = pick[Shape]($bool, p, $level)", "held = $int",
		"held = $level", "d, y = swap($float, $int)", "xs = append(xs[:4:4], $int)", "copy(xs, arr[:])", "delete(m, $string)", "n.Grow($int)",
		"c, flag = m[$string]", "d, ok = held.(int)", "fmt.Println($int, $float, $bool)", "if $bool && $bool { c = xs[$int] }", "",
		"if $bool { $block } else { $block }", "if v := $int; v > 2 { d = v; $block }", "for i := 0; i < 3; i++ { c += i; $block }",
		"for i, v := range arr { $block; if $bool { continue }; d += i * v }", "for _, v := range xs[:3] { $block; if $bool { break }; c ^= v }",
		"for i := range upTo(3) { $block; if $bool { return i } }", "for i, v := range s { c += i + int(v) }",
		"switch $int & 3 { case 0: $block; fallthrough; case 1: $block; default: $block }",
		"switch v := held.(type) { case int: c += v; case Shape: d = v.Size(); $block }",
		"func() { defer func(k int) { r += k }($int); $block2 }()", "defer func(k int) { r -= k }($int)",
		"{ grow := p.Grow; size := p.Size; grow($int); d = size() }",
		"{ var fs []func() int; for i := range 2 { fs = append(fs, func() int { i += b; return i }) }; c = fs[0]() + fs[1]() }"},
	"block":  {"$statement", "$statement; $statement", ""},
	"block2": {"a = $int", "b -= $int; x = $float", ""},
}

var symbol = regexp.MustCompile(`\$\w+`)

// generate returns a program of some random functions, which prints each one's result and variables.
func generate(seed uint64, functions int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var expand func(form string, depth int) string
	expand = func(form string, depth int) string {
		return symbol.ReplaceAllStringFunc(form, func(name string) string {
			forms := grammar[name[1:]]
			for {
				i := random.IntN(len(forms))
				if forms[i] != "" && (depth > 0 || !strings.Contains(strings.Join(forms[:i], "\n")+"\n", "\n\n")) {
					return expand(forms[i], depth-1)
				}
			}
		})
	}
	program, main := preamble, "func main() {\n"
	for i := range functions {
		body := expand(strings.Repeat("$statement\n", 8), 4)
		program += fmt.Sprintf("\nfunc f%d() (r int) {\n%s%sfmt.Println(c, d, y, flag)\n}\nreturn r + a\n}\n", i, locals, body)
		main += fmt.Sprintf("try(%d, f%[1]d)\n", i)
	}
	return program + main + "}\n"
}
