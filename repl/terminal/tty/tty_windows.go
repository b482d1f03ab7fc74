package tty

import (
	"os"

	"golang.org/x/sys/windows"
)

func enableEscapes(out *os.File) error {
	var mode uint32
	console := windows.Handle(out.Fd())
	if err := windows.GetConsoleMode(console, &mode); err != nil {
		return err
	}
	return windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
}

// resizes never fires: Windows has no such signal, so the next key finds the new size.
func resizes() <-chan os.Signal { return nil }

func stopSelf() {}
