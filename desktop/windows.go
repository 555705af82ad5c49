package desktop

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

const (
	// screenName selects all monitors where a window is asked for.
	screenName = "screen"
	// maxWindowsListed keeps an answer short on a desktop with hundreds of windows.
	maxWindowsListed = 60
)

// listWindows renews t.windows, and forgets the windows that have closed.
func (t *turn) listWindows(ctx context.Context) error {
	windows, err := promptly(ctx, t.system.Screen.Windows)
	if err != nil {
		return fmt.Errorf("the display: %w", err)
	}
	t.windows = windows
	for i, w := range windows {
		// A dialog often has a class of its own, but is the same application to the owner.
		if owner, ok := t.window(w.Owner); ok && w.PID != 0 && owner.PID == w.PID && owner.App != w.App {
			windows[i].App, windows[i].Aliases = owner.App, slices.Concat(owner.Aliases, w.Aliases, []string{w.App})
		}
	}
	maps.DeleteFunc(t.snapshots, func(id platform.WindowID, _ *snapshot) bool {
		_, open := t.window(id)
		return !open && id != platform.WholeScreen
	})
	return nil
}

func (t *turn) window(id platform.WindowID) (platform.Window, bool) {
	return first(t.windows, func(w platform.Window) bool { return w.ID == id })
}

func first[T any](items []T, match func(T) bool) (found T, ok bool) {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i], true
	}
	return found, false
}

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// appOf describes a window to the guard. The bare desktop counts as an app of its own.
func appOf(w platform.Window) safety.App {
	if w.ID == platform.WholeScreen {
		return safety.App{Name: "desktop"}
	}
	return safety.App{Name: w.App, Aliases: w.Aliases, PID: w.PID, Window: uint64(w.ID), Title: w.Title}
}

// mayLook asks the guard about a window. A dialog or pop-up is closed with its owner.
func (t *turn) mayLook(w platform.Window) error {
	if w.ID == platform.WholeScreen {
		return nil // its image blanks each window by itself
	}
	if owner, ok := t.window(w.Owner); ok {
		if err := t.guard.MayLook(appOf(owner)); err != nil {
			return err
		}
	}
	return t.guard.MayLook(appOf(w))
}

func (t *turn) allowed(w platform.Window) bool { return t.mayLook(w) == nil }

// isAppWindow tells a window that one works in from menus, panels and the background.
func isAppWindow(w platform.Window) bool {
	return w.Kind == platform.NormalWindow || w.Kind == platform.DialogWindow
}

// front gives the window that has the focus, else the topmost, among those allowed.
func (t *turn) front() (platform.Window, bool) {
	shown := filter(t.windows, func(w platform.Window) bool {
		return isAppWindow(w) && w.State != platform.Minimized && t.allowed(w)
	})
	if w, ok := first(shown, func(w platform.Window) bool { return w.Focused }); ok || len(shown) == 0 {
		return w, ok
	}
	return shown[0], true
}

// choose finds the window that the model means: an id, a pid, a title or an app.
func (t *turn) choose(ctx context.Context, name string) (platform.Window, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	if name == screenName {
		return promptly(ctx, t.system.Screen.Whole)
	}
	for _, match := range windowMatchers(name) {
		matches := filter(t.windows, match)
		if len(matches) == 0 {
			continue
		}
		open := filter(matches, t.allowed)
		if len(open) == 0 {
			return platform.Window{}, t.mayLook(matches[0])
		}
		if w, ok := first(open, isAppWindow); ok {
			return w, nil
		}
		return open[0], nil
	}
	return platform.Window{}, refusal.New(refusal.NotFound, "no window matches %s. %s", quote(name, maxName), t.windowList())
}

// windowMatchers are the ways a lower-case name can mean a window, the surest first.
func windowMatchers(name string) []func(platform.Window) bool {
	number, err := strconv.ParseUint(name, 10, 64)
	isNumber := err == nil && number != 0
	names := func(w platform.Window) []string { return append([]string{w.App}, w.Aliases...) }
	equals := func(s string) bool { return strings.ToLower(s) == name }
	contains := func(s string) bool { return strings.Contains(strings.ToLower(s), name) }
	return []func(platform.Window) bool{
		func(w platform.Window) bool { return isNumber && uint64(w.ID) == number },
		func(w platform.Window) bool { return isNumber && uint64(w.PID) == number },
		func(w platform.Window) bool { return equals(w.Title) },
		func(w platform.Window) bool { return slices.ContainsFunc(names(w), equals) },
		func(w platform.Window) bool { return contains(w.Title) },
		func(w platform.Window) bool { return slices.ContainsFunc(names(w), contains) },
	}
}

// byID gives a window that the model has seen, if it is still open and still allowed.
func (t *turn) byID(ctx context.Context, id platform.WindowID) (platform.Window, error) {
	if id == platform.WholeScreen {
		return t.choose(ctx, screenName)
	}
	w, ok := t.window(id)
	if !ok {
		return w, refusal.New(refusal.NotFound, "window %d has closed. %s", id, t.windowList())
	}
	return w, t.mayLook(w)
}

// chooseToLook gives the named window, else the current one, else the one in front.
func (t *turn) chooseToLook(ctx context.Context, name string) (platform.Window, error) {
	if name != "" {
		return t.choose(ctx, name)
	}
	if t.hasCurrent && t.snapshots[t.current] != nil {
		return t.byID(ctx, t.current)
	}
	return t.chooseFront(ctx)
}

// chooseFront gives the window in front, or the whole screen when there is none.
func (t *turn) chooseFront(ctx context.Context) (platform.Window, error) {
	if w, ok := t.front(); ok {
		return w, nil
	}
	if w, ok := first(t.windows, isAppWindow); ok && !t.allowed(w) {
		return platform.Window{}, t.mayLook(w)
	}
	return t.choose(ctx, screenName)
}

// modalOver gives the dialog that keeps input from w.
func (t *turn) modalOver(w platform.Window) (platform.Window, bool) {
	return first(t.windows, func(dialog platform.Window) bool {
		if !dialog.Modal || dialog.ID == w.ID || w.ID == platform.WholeScreen {
			return false
		}
		blocksWholeApp := dialog.Owner == platform.WholeScreen && dialog.PID != 0 && dialog.PID == w.PID && !w.Modal
		return dialog.Owner == w.ID || blocksWholeApp
	})
}

// windowList names the windows that the model may use, a line each.
func (t *turn) windowList() string {
	return t.listOf(func(w platform.Window) string { return windowLine(w) + windowFlags(w) })
}

func (t *turn) listOf(line func(platform.Window) string) string {
	open := filter(t.windows, t.allowed)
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
	if hidden := len(t.windows) - len(open); hidden > 0 {
		lines = append(lines, fmt.Sprintf("(%s hidden by the owner's guards)", count(hidden, "window")))
	}
	return strings.Join(lines, "\n")
}
