package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tensorio"
)

// fileFlags are tensorio's options, for the commands that read files.
type fileFlags struct {
	format, encoding, delimiter, decimal string
	columns, strings, missing, groupings []string
	skip, keep                           []int
	header, maxBytes                     int
	quotes                               bool
}

func (f *fileFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.format, "format", "", "read as if the name ended in this `extension`")
	flags.StringSliceVar(&f.columns, "columns", nil, "read only these `names`")
	flags.StringArrayVar(&f.groupings, "group-by", nil, "group the rows that agree in these `names`; repeat it for more levels")
	flags.StringVar(&f.encoding, "encoding", "", "the `name` of the text's encoding, such as windows-1252")
	flags.StringVar(&f.delimiter, "delimiter", "", "the `character` between cells")
	flags.StringVar(&f.decimal, "decimal", "", "the decimal `mark`, . or ,")
	flags.IntVar(&f.header, "header", 0, "the `line` that names the columns, or 0 for none")
	flags.IntSliceVar(&f.skip, "skip", nil, "leave out the rows on these `lines`")
	flags.IntSliceVar(&f.keep, "keep", nil, "load the rows on these `lines`, although they look like units, totals or notes")
	flags.StringSliceVar(&f.strings, "strings", nil, "keep the columns with these `names` as typed")
	flags.StringSliceVar(&f.missing, "missing", nil, "the `words` that mean null in every column")
	flags.BoolVar(&f.quotes, "quotes", true, "whether double quotes enclose cells")
	flags.IntVar(&f.maxBytes, "max-bytes", 0, "the `size` that the contents may take once decompressed")
}

func (f *fileFlags) options(cmd *cobra.Command) []tensorio.Option {
	character := func(text string) rune {
		r, _, rest, err := strconv.UnquoteChar(text, 0) // so that \t is a tab
		if err != nil || rest != "" {
			return utf8.RuneError
		}
		return r
	}
	options := []tensorio.Option{
		tensorio.Columns(f.columns...), tensorio.Strings(f.strings...), tensorio.Missing(f.missing...), tensorio.Skip(f.skip...), tensorio.Keep(f.keep...),
	}
	for name, option := range map[string]tensorio.Option{
		"format": tensorio.Format(f.format), "encoding": tensorio.Encoding(f.encoding),
		"delimiter": tensorio.Delimiter(character(f.delimiter)), "decimal": tensorio.Decimal(character(f.decimal)),
		"header": tensorio.Header(f.header), "quotes": tensorio.Quotes(f.quotes), "max-bytes": tensorio.MaxBytes(f.maxBytes),
	} {
		if cmd.Flags().Changed(name) {
			options = append(options, option)
		}
	}
	for _, keys := range f.groupings {
		options = append(options, tensorio.GroupBy(strings.Split(keys, ",")...))
	}
	return options
}

// load returns the tensor or the list that a file holds.
func (f *fileFlags) load(cmd *cobra.Command, path string) (x *ragged.Tensor, list *ragged.List, err error) {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		tensorio.ShowProgress(func(label string, total int) tensorio.ProgressBar { return &progressLine{label: label, total: total} })
	}
	if x, err = tensorio.Load(path, f.options(cmd)...); errors.Is(err, tensorio.ErrList) {
		list, err = tensorio.LoadList(path, f.options(cmd)...)
	}
	if err != nil && strings.Contains(err.Error(), "tensorio.") {
		err = fmt.Errorf("%w\n(each tensorio option is a flag here: see tensorrepl %s --help)", err, cmd.Name())
	}
	return x, list, err
}

// progressLine counts on the terminal's last line, and leaves nothing behind.
type progressLine struct {
	label       string
	done, total int
}

func (p *progressLine) Add(n int) {
	p.done += n
	fmt.Fprintf(os.Stderr, "\r%s %d/%d", p.label, p.done, p.total)
}

func (*progressLine) Done() { fmt.Fprint(os.Stderr, "\r\x1b[K") }
