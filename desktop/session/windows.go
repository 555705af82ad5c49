package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/safety"
	"deskhand/safety/secret"
)

// Refresh drops what was read, and lists the windows again.
func (v *View) Refresh(ctx context.Context) error {
	clear(v.scenes)
	v.KeepCapture(platform.WholeScreen, nil)
	return v.listWindows(ctx)
}

func (v *View) listWindows(ctx context.Context) error {
	windows, err := WithTimeout(ctx, v.reader.Screen.Windows)
	if err != nil {
		return fmt.Errorf("the display: %w", err)
	}
	v.Windows = windows
	for i, w := range windows {
		// A dialog often has a class of its own, but is the same application to the owner.
		if owner, ok := v.Window(w.Owner); ok && w.PID != 0 && owner.PID == w.PID && owner.App != w.App {
			windows[i].App, windows[i].Aliases = owner.App, slices.Concat(owner.Aliases, w.Aliases, []string{w.App})
		}
	}
	maps.DeleteFunc(v.session.searches, func(key scene.WindowKey, _ search) bool { return !v.IsOpen(key) })
	maps.DeleteFunc(v.session.snapshots, func(key scene.WindowKey, _ *Snapshot) bool { return !v.IsOpen(key) })
	maps.DeleteFunc(v.session.pages, func(key scene.WindowKey, _ page) bool { return !v.IsOpen(key) })
	return nil
}

// Window finds a window in the latest list.
func (v *View) Window(id platform.WindowID) (platform.Window, bool) {
	return list.First(v.Windows, func(w platform.Window) bool { return w.ID == id })
}

// IsOpen reports whether a window is in the latest list. The whole screen always is.
func (v *View) IsOpen(key scene.WindowKey) bool {
	w, _ := v.Window(key.ID)
	return scene.KeyOf(w) == key
}

// KeyboardWindow gives the window that has the keyboard, allowed or not.
func (v *View) KeyboardWindow() (platform.Window, bool) {
	return list.First(v.Windows, func(w platform.Window) bool { return w.Focused })
}

// AppOf describes a window to the guard. The bare desktop counts as an app of its own.
func AppOf(w platform.Window) safety.App {
	if w.ID == platform.WholeScreen {
		return safety.App{Name: "desktop"}
	}
	return safety.App{Name: w.App, Aliases: w.Aliases, PID: w.PID, Window: uint64(w.ID), Title: w.Title}
}

// MayLook asks the guard about a window. A dialog or pop-up is closed with its owner.
func (v *View) MayLook(w platform.Window) error {
	if w.ID == platform.WholeScreen {
		return nil // its image blanks each window by itself
	}
	if owner, ok := v.Window(w.Owner); ok {
		if err := v.Guard.MayLook(AppOf(owner)); err != nil {
			return err
		}
	}
	app := AppOf(w)
	if last := v.session.pages[scene.KeyOf(w)]; last.title == w.Title {
		app.Address = last.address
	}
	return v.Guard.MayLook(app)
}

// Allowed reports whether the guard lets the model see a window.
func (v *View) Allowed(w platform.Window) bool { return v.MayLook(w) == nil }

// NameOf names another window in a refusal, unless the guards hide it.
func (v *View) NameOf(w platform.Window) string {
	if !v.Allowed(w) {
		return "a window that the owner's guards hide"
	}
	return words.Window(w)
}

// Front gives the window that has the focus, else the topmost, among those allowed.
func (v *View) Front() (platform.Window, bool) {
	shown := list.Filter(v.Windows, func(w platform.Window) bool {
		return scene.IsAppWindow(w) && w.State != platform.Minimized && v.Allowed(w)
	})
	if w, ok := list.First(shown, func(w platform.Window) bool { return w.Focused }); ok || len(shown) == 0 {
		return w, ok
	}
	return shown[0], true
}

// Choose finds the window that the model means: an id, a pid, a title or an app.
func (v *View) Choose(ctx context.Context, name string) (platform.Window, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	if name == words.ScreenName {
		return WithTimeout(ctx, v.reader.Screen.Whole)
	}
	for _, match := range windowMatchers(name) {
		matches := list.Filter(v.Windows, match)
		if len(matches) == 0 {
			continue
		}
		open := list.Filter(matches, v.Allowed)
		if len(open) == 0 {
			return platform.Window{}, v.MayLook(matches[0])
		}
		if w, ok := list.First(open, scene.IsAppWindow); ok {
			return w, nil
		}
		return open[0], nil
	}
	return platform.Window{}, refusal.New(refusal.NotFound, "no window matches %s. %s", words.Quote(name, words.MaxName), v.WindowList())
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
		func(w platform.Window) bool { return equals(secret.Mask(w.Title)) },
		func(w platform.Window) bool { return slices.ContainsFunc(names(w), equals) },
		func(w platform.Window) bool { return contains(secret.Mask(w.Title)) },
		func(w platform.Window) bool { return slices.ContainsFunc(names(w), contains) },
	}
}

// ByID gives a window that the model has seen, if it is still open and still allowed.
func (v *View) ByID(ctx context.Context, id platform.WindowID) (platform.Window, error) {
	if id == platform.WholeScreen {
		return v.Choose(ctx, words.ScreenName)
	}
	w, ok := v.Window(id)
	if !ok {
		return w, v.errClosed(id)
	}
	return w, v.MayLook(w)
}

func (v *View) errClosed(id platform.WindowID) error {
	return refusal.New(refusal.NotFound, "window %d has closed. %s", id, v.WindowList())
}

// ChooseFront gives the window in front, or the whole screen when there is none.
func (v *View) ChooseFront(ctx context.Context) (platform.Window, error) {
	if w, ok := v.Front(); ok {
		return w, nil
	}
	if w, ok := list.First(v.Windows, scene.IsAppWindow); ok && !v.Allowed(w) {
		return platform.Window{}, v.MayLook(w)
	}
	return v.Choose(ctx, words.ScreenName)
}

// ModalOver gives the dialog that keeps input from w.
func (v *View) ModalOver(w platform.Window) (platform.Window, bool) {
	return list.First(v.Windows, func(dialog platform.Window) bool {
		if !dialog.Modal || dialog.ID == w.ID || w.ID == platform.WholeScreen {
			return false
		}
		blocksWholeApp := dialog.Owner == platform.WholeScreen && dialog.PID != 0 && dialog.PID == w.PID && !w.Modal
		return dialog.Owner == w.ID || blocksWholeApp
	})
}

// ChooseToLook gives the named window, else the current one, else the one in front.
func (v *View) ChooseToLook(ctx context.Context, name string) (platform.Window, error) {
	if name != "" {
		return v.Choose(ctx, name)
	}
	if current := v.session.current; current != nil && v.session.snapshots[*current] != nil {
		return v.ByID(ctx, current.ID)
	}
	return v.ChooseFront(ctx)
}

// WindowList names the windows that the model may use, a line each.
func (v *View) WindowList() string { return v.ListWith(words.WindowState) }

// ListWith is WindowList with another kind of line.
func (v *View) ListWith(line func(platform.Window) string) string {
	open := list.Filter(v.Windows, v.Allowed)
	return words.WindowList(open, len(v.Windows)-len(open), line)
}

// WindowAt names the window that a click at p of w would reach.
func (v *View) WindowAt(ctx context.Context, w platform.Window, p image.Point) (platform.WindowID, error) {
	return WithTimeout(ctx, func(ctx context.Context) (platform.WindowID, error) { return v.reader.Screen.WindowAt(ctx, w, p) })
}

// Sync waits until an application has read its input, where that can be known.
func (v *View) Sync(ctx context.Context, w platform.Window) error {
	if w.ID == platform.WholeScreen {
		return nil
	}
	err := DoWithTimeout(ctx, func(ctx context.Context) error { return v.reader.Screen.Sync(ctx, w) })
	if err == nil || errors.Is(err, platform.ErrUnsupported) || errors.Is(err, platform.ErrGone) {
		return nil
	}
	return fmt.Errorf("%s: %w", words.App(w), err)
}

// Computing reports whether a window's application is known to be hard at work.
func (v *View) Computing(ctx context.Context, w platform.Window) bool {
	return v.reader.Computing != nil && v.reader.Computing(ctx, w)
}

// CatchUp lets an application read its input and gives it a pause, and does so again while it is hard at work.
func (v *View) CatchUp(ctx context.Context, w platform.Window, pause time.Duration) error {
	const limit = time.Second // some pages are never idle
	for deadline, busy := time.Now().Add(limit), true; busy; busy = time.Now().Before(deadline) && v.Computing(ctx, w) {
		if err := cmp.Or(v.Sync(ctx, w), wait.Sleep(ctx, pause)); err != nil {
			return err
		}
	}
	return nil
}

// Watch reports changes to a window's pixels and, if its tree trails those, to its elements.
// A channel is nil where the back end cannot tell.
func (v *View) Watch(ctx context.Context, s *scene.Scene) (screen, tree <-chan platform.Change, err error) {
	if screen, err = v.reader.Screen.Watch(ctx, s.Window); err != nil && !errors.Is(err, platform.ErrUnsupported) {
		return nil, nil, err
	}
	if s.Lag > 0 {
		tree, _ = v.reader.Tree.Watch(ctx, s.Window) // without it, Lag alone is waited out
	}
	return screen, tree, nil
}
