package terminal

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func openHistory(t *testing.T) *history {
	t.Helper()
	h := new(history)
	if err := h.open(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.close() })
	return h
}

func TestHistoryIsSharedAndPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "history")
	t.Setenv("TENSORREPL_HISTORY", path)
	both := []*history{openHistory(t), openHistory(t)}
	for i, cell := range []string{"a", "if é {\n\t\"\xff\"\n}", "a", " secret", strings.Repeat("x", maxSavedCell+1), "b"} {
		if err := both[i%2].add(cell); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := openHistory(t).cells, []string{"a", "if é {\n\t\"\xff\"\n}", "b"}; !slices.Equal(got, want) {
		t.Errorf("saved %.40q, want %q", got, want)
	}
	for _, path := range []string{path, filepath.Dir(path)} {
		if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode()&0o077 != 0 {
			t.Errorf("%s is not private: %v %v", path, info.Mode(), err)
		}
	}
}

func TestOnlyTheEndOfALongHistoryIsRead(t *testing.T) {
	t.Setenv("TENSORREPL_HISTORY", fileOf(t, `"oldest"`+"\n"+strings.Repeat(`"some cell"`+"\n", historyWindow/10)+"torn\"\n"+`"newest"`+"\n").Name())
	if got := slices.Compact(openHistory(t).cells); !slices.Equal(got, []string{"some cell", "newest"}) {
		t.Errorf("read %q", got)
	}
}
