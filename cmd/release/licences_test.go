package main

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTermsAreThoseOfLinkedPackages(t *testing.T) {
	dir := t.TempDir()
	tree := fstest.MapFS{"bare/a.go": {}}
	for _, name := range []string{"License.txt", "NOTICE", "license.go", "a/LICENSE-SIL", "a/b/COPYING", "a/b/c/LICENSE", "other/LICENSE"} {
		tree["full/"+name] = &fstest.MapFile{}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}

	terms, err := module{Dir: dir + "/full"}.terms([]string{"a/b"})
	if want := []string{"License.txt", "NOTICE", "a/LICENSE-SIL", "a/b/COPYING"}; err != nil || !slices.Equal(terms.names(), want) {
		t.Errorf("got %q, want %q (%v)", terms.names(), want, err)
	}
	if _, err := (module{Dir: dir + "/bare"}).terms([]string{"."}); err == nil || !strings.Contains(err.Error(), "no licence") {
		t.Errorf("a module with no licence gave the error %v", err)
	}
}
