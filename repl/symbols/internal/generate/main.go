// Command generate rewrites the generated files of the group in whose folder it runs.
package main

import (
	"log"
	"os"

	"github.com/tensorrepl/tensorrepl/repl/symbols/internal/extract"
)

func main() {
	files, err := extract.Generate(os.Getenv("GOPACKAGE"))
	if err == nil {
		err = extract.Write(".", files)
	}
	if err != nil {
		log.Fatal(err)
	}
}
