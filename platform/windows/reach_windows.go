package windows

import (
	"errors"
	"fmt"
	"image"
	"os"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

func checkDesktop() error {
	input, _ := win32.InputDesktop()
	return seat{input: input, own: win32.OwnDesktop(), locked: win32.SessionLocked()}.check()
}

// checkPrivilege refuses a window whose process outranks this one: SendInput would report
// success, and Windows would drop the input.
func checkPrivilege(h win32.HWND) error {
	_, pid := h.Creator()
	own, _ := win32.Integrity(uint32(os.Getpid()))
	level, err := win32.Integrity(pid)
	if level > own || errors.Is(err, os.ErrPermission) {
		return fmt.Errorf("operating a window that runs as administrator is %w, because Windows drops the input; ask the user to do this step, or to start the application normally", platform.ErrUnsupported)
	}
	return nil
}

// checkReach refuses input that would not reach h, which may be 0 for no window.
func checkReach(h win32.HWND) error {
	if err := checkDesktop(); err != nil || h == 0 {
		return err
	}
	if !h.Exists() {
		return errWindowGone
	}
	return checkPrivilege(h)
}

func isTopLevel(h win32.HWND) bool { return h.Ancestor(win32.GA_ROOT) == h }

func topLevelAt(p image.Point) win32.HWND { return win32.WindowFromPoint(p).Ancestor(win32.GA_ROOT) }

// contentOf is the client area with the menu bar above it, on the screen.
func contentOf(h win32.HWND) image.Rectangle {
	content := h.Client()
	if h.Long(win32.GWL_STYLE)&win32.WS_CHILD == 0 && h.HasMenu() {
		top := h.Frame().Min.Y
		if bar := h.TitleBar(); !bar.Empty() {
			top = bar.Max.Y
		}
		content.Min.Y = min(content.Min.Y, top)
	}
	return content
}

// originOf is where w's coordinates start on the screen, just now.
func originOf(w platform.Window) (image.Point, error) {
	h := win32.HWND(w.ID)
	switch {
	case w.ID == platform.WholeScreen:
		return win32.VirtualScreen().Min, nil
	case !h.Exists():
		return image.Point{}, errWindowGone
	}
	return contentOf(h).Min, nil
}
