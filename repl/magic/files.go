package magic

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/magic/program"
)

const maxSource = 16 << 20

// unquote removes the quotes that people put around an argument out of habit.
func unquote(argument string) string {
	if n := len(argument); n >= 2 && argument[0] == argument[n-1] && strings.ContainsAny(argument[:1], `"'`) {
		return argument[1 : n-1]
	}
	return argument
}

// expand turns an argument into a path. It may hold spaces, and start with ~ for the home folder.
func expand(argument string) string {
	path := unquote(argument)
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			return home + rest
		}
	}
	return path
}

func changeDir(c *call) error {
	if err := os.Chdir(expand(cmp.Or(c.Argument, "~"))); err != nil {
		return err
	}
	return printDir(c)
}

func printDir(c *call) error {
	dir, err := os.Getwd()
	if err == nil {
		c.printf("%s\n", printable(dir))
	}
	return err
}

func load(c *call) error {
	if c.Argument == "" {
		return errUsage
	}
	file, err := os.Open(expand(c.Argument))
	if err != nil {
		return err
	}
	defer file.Close()
	source, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxSource+1))
	if err != nil {
		return err
	} else if len(source) > maxSource {
		return fmt.Errorf("%s is over %d MiB, too large for Go source", file.Name(), maxSource>>20)
	}
	return c.runGo(repl.Cell{Code: string(source), Name: file.Name(), Silent: c.cell.Silent, Medium: c.cell.Medium})
}

func writeFile(c *call) error {
	mode, verb := os.O_TRUNC, "wrote"
	if c.flag("-a") {
		mode, verb = os.O_APPEND, "appended"
	}
	if c.Argument == "" {
		return errUsage
	}
	_, text, _ := strings.Cut(c.Text+"\n", "\n")
	return c.write(text, mode, verb)
}

func save(c *call) error {
	mode := os.O_EXCL
	if c.flag("-f") {
		mode = os.O_TRUNC
	}
	source, notes := program.Write(c.session.Engine(), c.session.History())
	if c.Argument == "" {
		c.printf("%s", source)
	} else if err := c.write(source, mode, "wrote"); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists; %%save -f %[1]s replaces it", c.Argument)
	} else if err != nil {
		return err
	}
	for _, note := range notes {
		c.out.Write(repl.Stderr, note+"\n")
	}
	return nil
}

// write puts text in the file that the argument names.
func (c *call) write(text string, mode int, verb string) error {
	file, err := os.OpenFile(expand(c.Argument), os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err == nil {
		c.printf("%s %s to %s\n", verb, fault.Count(strings.Count(text, "\n"), "line"), printable(file.Name()))
	}
	return err
}
