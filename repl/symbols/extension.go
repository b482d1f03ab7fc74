package symbols

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// Extension is what "tensorrepl build" adds to a binary. The zero value adds nothing.
type Extension struct {
	Group
	Name    string   // of the binary and its kernel
	Version string   // of the binary that made this one
	With    []string // the values of --with that made it
	Docs    fs.FS    // the packages' documentation, as Go files in folders named by import path
}

var extension Extension

// Extend makes more packages importable. Generated code calls it, before the program starts.
func Extend(e Extension) { extension, groups = e, append(groups, e.Group) }

// Extended returns what was added to this binary.
func Extended() Extension { return extension }

// CheckPath refuses a path that no build could make importable.
func CheckPath(path string) error {
	if module.CheckImportPath(path) != nil {
		return fmt.Errorf("%q is not an import path", path)
	}
	if slices.Contains(strings.Split(path, "/"), "internal") {
		return fmt.Errorf("package %s is internal, so Go lets only the packages beside it import it", path)
	}
	return nil
}

// missing says how to get a binary that has a package, as well as those that this one has.
func missing(path string) error {
	if err := CheckPath(path); err != nil {
		return err
	}
	command := "tensorrepl build"
	for _, with := range append(slices.Clip(extension.With), path) {
		command += " --with " + ShellWord(with)
	}
	return fmt.Errorf("package %s is not part of this tensorrepl; to make one that has it, run: %s", path, command)
}

// ShellWord returns text as one word of a command for the user to paste.
func ShellWord(text string) string {
	if regexp.MustCompile(`^[\w@=+:./-]+$`).MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
