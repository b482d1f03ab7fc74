// Command generate rewrites the generated files of the group in whose folder it runs.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/tensorrepl/tensorrepl/repl/symbols/internal/extract"
)

func main() {
	files, err := extract.Files(os.Getenv("GOPACKAGE"))
	if err != nil {
		log.Fatal(err)
	}
	old, err := filepath.Glob("*" + extract.Suffix)
	for _, name := range old {
		err = errors.Join(err, os.Remove(name))
	}
	for name, code := range files {
		err = errors.Join(err, os.WriteFile(name, code, 0o644))
	}
	if err != nil {
		log.Fatal(err)
	}
}
