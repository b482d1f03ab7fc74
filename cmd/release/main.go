// Command release builds tensorrepl's archives and their checksums. Run it at the top of a git checkout:
//
//	go run ./cmd/release [-o DIR] [OS/ARCH ...]
//
// The same commit and version of Go give the same bytes.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var supported = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func main() {
	log.SetFlags(0)
	log.SetPrefix("release: ")
	folder := flag.String("o", "dist", "write the archives in `DIR`")
	draft := flag.Bool("draft", false, "compile without optimising, only to see that it can be done")
	flag.Parse()
	platforms := flag.Args()
	if len(platforms) == 0 {
		platforms = supported
	}
	if err := release(*folder, platforms, *draft); err != nil {
		log.Fatal(err)
	}
}

func release(folder string, platforms []string, draft bool) error {
	for _, platform := range platforms {
		if !slices.Contains(supported, platform) {
			return fmt.Errorf("no platform %q: want %s", platform, strings.Join(supported, ", "))
		}
	}
	// Nothing is written until the last build, because a new file in the checkout would mark later ones as dirty.
	out := files{}
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		name, content, err := target{system, arch, draft}.archive()
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		out[name] = content
		fmt.Printf("%s  %.1f MB\n", filepath.Join(folder, name), float64(len(content))/1e6)
	}
	var sums []byte
	for _, name := range out.names() {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(out[name]), name)
	}
	out["SHA256SUMS"] = sums

	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for name, content := range out {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o666); err != nil {
			return err
		}
	}
	return nil
}
