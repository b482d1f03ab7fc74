package terminal

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	// historyWindow is how much of the end of the file is read, which bounds the time to the first prompt.
	historyWindow = 1 << 20
	// maxSavedCell keeps one pasted data set from pushing everything else out of that window.
	maxSavedCell = historyWindow / 16
)

// history holds the cells entered, oldest first. Its file has one quoted cell a line and is only
// appended to, so any number of REPLs can share it and a crash loses nothing.
type history struct {
	cells []string
	file  *os.File // nil when history is not being saved
}

func historyPath() (string, error) {
	if path := os.Getenv("TENSORREPL_HISTORY"); path != "" {
		return path, nil
	}
	state := os.Getenv("XDG_STATE_HOME")
	if state == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "tensorrepl", "history"), nil
}

// open loads the saved cells. After an error the history still works, until the REPL ends.
func (h *history) open() error {
	path, err := historyPath()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if h.file, err = os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600); err != nil {
		return err
	}
	info, err := h.file.Stat()
	if err != nil {
		return err
	}
	var saved strings.Builder
	start := max(info.Size()-historyWindow, 0)
	saved.Grow(int(info.Size() - start))
	if _, err := io.Copy(&saved, io.NewSectionReader(h.file, start, info.Size()-start)); err != nil {
		return err
	}
	for line := range strings.Lines(saved.String()) {
		if cell, err := strconv.Unquote(strings.TrimSpace(line)); err == nil { // the first line may be cut
			h.cells = append(h.cells, cell)
		}
	}
	return nil
}

// add records a cell. As in a shell, one line that starts with a space stays out of the file.
func (h *history) add(cell string) error {
	if len(h.cells) > 0 && h.cells[len(h.cells)-1] == cell {
		return nil
	}
	h.cells = append(h.cells, cell)
	private := strings.HasPrefix(cell, " ") && !strings.Contains(cell, "\n")
	if h.file == nil || private || len(cell) > maxSavedCell {
		return nil
	}
	if _, err := h.file.WriteString(strconv.Quote(cell) + "\n"); err != nil {
		return errors.Join(err, h.close())
	}
	return nil
}

func (h *history) close() error {
	file := h.file
	h.file = nil
	return file.Close()
}
