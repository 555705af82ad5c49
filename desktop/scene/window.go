package scene

import (
	"slices"

	"deskhand/internal/list"
	"deskhand/platform"
)

// WindowKey names a window for its life. An id alone does not: the system gives a closed
// window's id to the next application.
type WindowKey struct {
	ID  platform.WindowID
	PID int
	// App stands in for a process that cannot be found.
	App string
}

// KeyOf gives a window's key. That of the whole screen is the zero value.
func KeyOf(w platform.Window) WindowKey {
	if w.PID == 0 && w.ID != platform.WholeScreen {
		return WindowKey{ID: w.ID, App: w.App}
	}
	return WindowKey{ID: w.ID, PID: w.PID}
}

// Key gives the key of the scene's window.
func (s *Scene) Key() WindowKey { return KeyOf(s.Window) }

// IsAppWindow tells a window that one works in from menus, panels and the background.
func IsAppWindow(w platform.Window) bool {
	return w.Kind == platform.NormalWindow || w.Kind == platform.DialogWindow
}

// Related reports whether w belongs to the same work as from: it is its dialog or pop-up, its
// owner, or another window of its application.
func Related(w, from platform.Window) bool {
	if w.ID == platform.WholeScreen || from.ID == platform.WholeScreen {
		return false
	}
	return w.ID == from.ID || w.Owner == from.ID || from.Owner == w.ID || w.PID != 0 && w.PID == from.PID || w.PID == 0 && w.App == from.App
}

// MissingFrom gives those of windows that others lacks.
func MissingFrom(others, windows []platform.Window) []platform.Window {
	return list.Filter(windows, func(w platform.Window) bool {
		return !slices.ContainsFunc(others, func(other platform.Window) bool { return KeyOf(other) == KeyOf(w) })
	})
}
