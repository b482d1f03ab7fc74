package soak_test

import (
	"context"
	"flag"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/worker"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

var texts = flag.Int("texts", 3000, "random cells for the session")

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == worker.Argument {
		worker.Serve()
	}
	m.Run()
}

// ourFault matches a failure that is tensorrepl's and not the cell's: of any part, or of reflection under yaegi.
var ourFault = regexp.MustCompile(`internal error|a fault in tensorrepl|\breflect(\.|: [^c]|: call of reflect)|^(compile|command) error.*(runtime error|interface conversion|is not supported|has no values)`)

func TestRandomTextGivesAResultOrAnError(t *testing.T) {
	testenv.RacesOnPurpose(t)
	t.Parallel()
	session := worker.Start(worker.Options{})
	defer session.Close()
	run := func(code string, limit time.Duration) *repl.Failure {
		ctx, stop := context.WithTimeout(t.Context(), limit) // many never end by themselves
		defer stop()
		defer time.AfterFunc(patience, func() { panic("this cell hangs:\n" + code) }).Stop()
		return session.Execute(ctx, repl.Cell{Code: code, Name: "cell", Medium: display.Medium{Rich: len(code)%2 == 0}}, discard{})
	}
	restart := func() {
		if failure := run("%reset\n"+prelude, patience); failure != nil {
			t.Fatal(failure.Text())
		}
	}
	run("%cd "+t.TempDir(), patience)
	w, ran := newWriter(rand.New(rand.NewPCG(*seed, 1))), 0
	for i := range *texts {
		if i%200 == 0 { // by now the prelude's names mean other things
			restart()
		}
		code := w.cell()
		session.IsComplete(code)
		failure := run(code, 20*time.Millisecond)
		switch {
		case failure == nil:
			ran++
		case failure.Kind == repl.Crash || ourFault.MatchString(failure.Kind+" "+failure.Message):
			t.Errorf("cell %d:\n%s\ngave %s: %s", i, code, failure.Kind, failure.Text())
			restart()
		}
	}
	if ran < *texts/20 {
		t.Errorf("only %d of %d cells ran, which tests little but the parser", ran, *texts)
	}
}

// writer makes cells from the tokens of the samples and of the language.
type writer struct {
	*rand.Rand
	vocabulary []string
}

var token = regexp.MustCompile(`"[^"\n]*"|%?\w+|:=|<-|<<|\+\+|[-+=]=|\S|\n`)

func newWriter(r *rand.Rand) *writer {
	w := &writer{r, strings.Fields("break case chan const continue default defer else fallthrough for func go goto if " +
		"interface map range return select struct switch type var _ nil iota true any error comparable bool byte rune int8 " +
		"uint uint64 float32 complex128 string append cap clear close complex copy delete len make max new panic real recover " +
		"init main package 0 1 -1 0.5 1e308 1i 'a' 9223372036854775807 1099511627776 \"\" & &^ && || | ^ ~ % / >> == <= ... ` ' \" \\ /* // ? ?? " +
		"%time %%time %timeit %%timeit -n -r %explain %%explain %who %pwd %help é 世")}
	for _, s := range samples {
		w.vocabulary = append(w.vocabulary, token.FindAllString(strings.ReplaceAll(s.code, "#", "7"), -1)...)
	}
	return w
}

// cell returns text with no ! or $, which would start a shell command.
func (w *writer) cell() string {
	var code string
	switch w.IntN(10) {
	case 0:
		text := make([]byte, w.IntN(40))
		for i := range text {
			text[i] = byte(w.Uint32() >> (24 + w.IntN(2)))
		}
		code = string(text)
	case 1:
		for range 1 + w.IntN(12) {
			code += w.word() + []string{" ", " ", "\n"}[w.IntN(3)]
		}
	case 2:
		code = []string{"%time ", "%timeit -n 2 -r 1 ", "%%explain\n", "?", "%who\n", "%save\n"}[w.IntN(6)] + w.mutant()
	default:
		code = w.mutant()
	}
	return strings.NewReplacer("!", "", "$", "").Replace(code)
}

func (w *writer) word() string { return w.vocabulary[w.IntN(len(w.vocabulary))] }

// mutant returns a sample with a few tokens changed. Most changes keep the syntax, so as to reach the later stages.
func (w *writer) mutant() string {
	tokens := token.FindAllString(draw(w.Rand).code, -1)
	for range 1 + w.IntN(2) {
		i := w.IntN(len(tokens))
		switch w.IntN(8) {
		case 0:
			tokens[i] = ""
		case 1:
			tokens = slices.Insert(tokens, i, w.word())
		case 2:
			tokens = slices.Insert(tokens, i, tokens[i:min(len(tokens), i+w.IntN(9))]...)
		default:
			like := kindOf(tokens[i])
			for range 100 {
				other := w.word()
				if w.IntN(2) == 0 {
					other = tokens[w.IntN(len(tokens))]
				}
				if kindOf(other) == like {
					tokens[i] = other
					break
				}
			}
		}
	}
	return strings.Join(tokens, " ")
}

var kinds = regexp.MustCompile(`^(?:([\d"'].*)|([A-Z].*)|([a-z_].*)|([-+*/%&|^<>=]+))$`)

// kindOf tells literals, exported names, other words and operators apart, and gives each other token a kind of its own.
func kindOf(text string) any {
	if groups := kinds.FindStringSubmatch(text); groups != nil {
		return slices.Index(groups[1:], text)
	}
	return text
}

// discard is a front end that shows nothing and answers no prompt.
type discard struct{}

func (discard) Write(repl.Stream, string)                           {}
func (discard) Result(display.Data)                                 {}
func (discard) Display(display.Data, bool)                          {}
func (discard) Clear(bool)                                          {}
func (discard) Input(context.Context, string, bool) (string, error) { return "", io.EOF }
