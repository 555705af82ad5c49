package words

import (
	"fmt"
	"strings"
	"unicode"

	"deskhand/desktop/scene"
	"deskhand/platform"
)

// App names a window's application. The name is bare only if it is one plain word, since a
// window can claim any.
func App(w platform.Window) string {
	if w.ID == platform.WholeScreen {
		return ScreenName
	}
	plain := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-", r) }
	if w.App != "" && len(w.App) <= MaxName && strings.TrimFunc(w.App, plain) == "" {
		return w.App
	}
	return Name(w.App)
}

// Window names a window in all the ways that the model can select it.
func Window(w platform.Window) string {
	if w.ID == platform.WholeScreen {
		return "screen window=screen"
	}
	return fmt.Sprintf("%s %s window=%d pid=%d", App(w), Quote(w.Title, MaxName), w.ID, w.PID)
}

// WindowState is Window with the states that the window is in.
func WindowState(w platform.Window) string {
	return Window(w) + flagWords(flag{w.Focused, "active"}, flag{w.Modal, "modal"}, flag{w.Kind == platform.PopupWindow, "popup"},
		flag{w.State == platform.Minimized, outOfSight(w)}, flag{w.State == platform.Maximized, "maximized"})
}

func outOfSight(w platform.Window) string {
	if w.Elsewhere {
		return "on another workspace"
	}
	return "minimized"
}

// WindowPlace is WindowState with the window's place on the real screen.
func WindowPlace(w platform.Window) string {
	return fmt.Sprintf("%s x=%d y=%d width=%d height=%d", WindowState(w), w.Bounds.Min.X, w.Bounds.Min.Y, w.Bounds.Dx(), w.Bounds.Dy())
}

// Header is the first line of a window's listing.
func Header(s *scene.Scene) string {
	return Window(s.Window) + " size=" + s.Space.String() + flagWords(flag{s.Unsaved, "unsaved"})
}

// HeaderSince is Header for a window that the model knows. It leaves out what has not changed, but for the id.
func HeaderSince(before, after *scene.Scene) string {
	header := KnownWindow(after.Window)
	if before.Space.Size != after.Space.Size || after.Window.ID == platform.WholeScreen {
		header += " size=" + after.Space.String()
	}
	return header + flagWords(flag{after.Unsaved, "unsaved"}, flag{before.Unsaved && !after.Unsaved && after.HasTree, "no longer unsaved"})
}

// KnownWindow is Window without the pid, for one that the model has been told of.
func KnownWindow(w platform.Window) string {
	return strings.TrimSuffix(Window(w), fmt.Sprintf(" pid=%d", w.PID))
}

// StateChange says how a window's state differs, after a space, or nothing.
func StateChange(before, after platform.Window) string {
	minimized, maximized := after.State == platform.Minimized, after.State == platform.Maximized
	return flagWords(flag{minimized, outOfSight(after)}, flag{maximized && before.State != after.State, "maximized"},
		flag{!minimized && !maximized && before.State != after.State && !before.Elsewhere, "restored"})
}

// maxWindowsListed keeps an answer short on a desktop with hundreds of windows.
const maxWindowsListed = 60

// WindowList gives a line for each window that the model may use, and counts the hidden ones.
func WindowList(open []platform.Window, hidden int, line func(platform.Window) string) string {
	lines := []string{"Open windows, the topmost first:"}
	if len(open) == 0 {
		lines = []string{"No window is open; app_launch starts an application."}
	}
	for _, w := range open[:min(len(open), maxWindowsListed)] {
		lines = append(lines, line(w))
	}
	if more := len(open) - maxWindowsListed; more > 0 {
		lines = append(lines, fmt.Sprintf("(%d more; ask for one by its title or app)", more))
	}
	if hidden > 0 {
		lines = append(lines, fmt.Sprintf("(%s hidden by the owner's guards)", Count(hidden, "window")))
	}
	return strings.Join(lines, "\n")
}
