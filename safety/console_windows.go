package safety

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// maxConsoles ends the search should windows change places while it runs.
const maxConsoles = 1000

func findConsoles() consoles {
	c := consoles{processes: allProcesses(), shownBy: map[int]int{}, inTerminal: os.Getenv("WT_SESSION") != ""}
	user32 := windows.NewLazySystemDLL("user32.dll")
	next, related := user32.NewProc("FindWindowExW"), user32.NewProc("GetWindow")
	// A console in a terminal has a hidden window, which counts as its first program's and is owned by the terminal's.
	class := windows.StringToUTF16Ptr("PseudoConsoleWindow")
	const gwOwner = 4
	var window uintptr
	for range maxConsoles {
		if window, _, _ = next.Call(0, window, uintptr(unsafe.Pointer(class)), 0); window == 0 {
			break
		}
		owner, _, _ := related.Call(window, gwOwner)
		if terminal := processOf(owner); terminal != 0 {
			c.shownBy[processOf(window)] = terminal
		}
	}
	return c
}

// processOf is 0 for no window.
func processOf(window uintptr) int {
	var pid uint32
	_, _ = windows.GetWindowThreadProcessId(windows.HWND(window), &pid)
	return int(pid)
}
