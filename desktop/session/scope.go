package session

import (
	"context"
	"slices"
	"time"

	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

// Scope is the windows that one call works in: which is current, whatever other callers do while
// it waits, and which its answer must cover.
type Scope struct {
	View *View
	// WindowsBefore is the list that the call started with.
	WindowsBefore []platform.Window
	// Touched are the windows whose changes the answer reports.
	Touched []platform.WindowID
	// OnScreen: the model is working on the image of the whole screen.
	OnScreen bool
	// Foreign: the current window is another application's, which came up by itself in this call.
	Foreign bool

	began   time.Time
	current *scene.WindowKey
	// checked are the windows that need no snapshot check, having had one or come up in this call.
	checked map[scene.WindowKey]bool
}

// NewScope begins a call in the session's current window.
func NewScope(v *View) *Scope {
	return &Scope{View: v, WindowsBefore: v.Windows, began: v.session.options.Now(), current: v.session.current, checked: map[scene.WindowKey]bool{}}
}

// Current gives the call's current window, if it has one.
func (c *Scope) Current() (scene.WindowKey, bool) {
	if c.current == nil {
		return scene.WindowKey{}, false
	}
	return *c.current, true
}

// CurrentID gives the id of the call's current window. With none it is that of the whole screen.
func (c *Scope) CurrentID() platform.WindowID {
	key, _ := c.Current()
	return key.ID
}

// Use makes a window the current one, and part of the answer.
func (c *Scope) Use(w platform.Window) {
	key := scene.KeyOf(w)
	c.Foreign = c.Foreign && key.ID == c.CurrentID()
	c.current = &key
	c.View.MakeCurrent(key)
	c.Touch(w.ID)
}

// Adopt is Use for a window that input may go to with no snapshot.
func (c *Scope) Adopt(w platform.Window) {
	c.Use(w)
	c.checked[scene.KeyOf(w)], c.OnScreen, c.Foreign = true, w.ID == platform.WholeScreen, false
}

// Touch makes a window part of the answer.
func (c *Scope) Touch(id platform.WindowID) {
	if !slices.Contains(c.Touched, id) {
		c.Touched = append(c.Touched, id)
	}
}

// Seen reports whether the model has seen a window lately enough to act on it.
func (c *Scope) Seen(w platform.Window) bool {
	seen, ttl := c.View.Snapshot(w), time.Duration(c.View.Settings.ComputerUse.TTLMs)*time.Millisecond
	return c.checked[scene.KeyOf(w)] || seen != nil && c.began.Sub(seen.taken) <= ttl
}

// ChooseToAct gives the named window, else the current one, provided the model has seen it lately.
func (c *Scope) ChooseToAct(ctx context.Context, name string) (w platform.Window, err error) {
	switch {
	case name != "":
		w, err = c.View.Choose(ctx, name)
	case c.current == nil:
		err = errNoSnapshot()
	default:
		// A window that closed during this call is simply not found.
		if w, err = c.View.ByID(ctx, c.current.ID); refusal.Is(err, refusal.NotFound) && !c.checked[*c.current] {
			err = c.errCurrentClosed(err)
		}
	}
	if err != nil {
		return w, err
	}
	return w, c.Enter(w)
}

// Enter makes a window the current one, and refuses unless the model has seen it lately.
func (c *Scope) Enter(w platform.Window) error {
	c.OnScreen = w.ID == platform.WholeScreen
	if !c.Seen(w) && c.View.Snapshot(w) == nil {
		return errNoSnapshot()
	}
	c.Use(w)
	if !c.Seen(w) {
		return refusal.New(refusal.SnapshotExpired, "the window was last seen over %d ms ago, so nothing was sent. Its state follows; if the action still fits, call again",
			c.View.Settings.ComputerUse.TTLMs)
	}
	c.checked[scene.KeyOf(w)] = true
	return nil
}

// errCurrentClosed hands over to the window in front, when the current one closed between calls.
func (c *Scope) errCurrentClosed(closed error) error {
	next, ok := c.View.Front()
	if !ok {
		return closed
	}
	c.Use(next)
	return refusal.New(refusal.SnapshotExpired, "the current window has closed, so nothing was sent. Now in front is %s; if the action fits there, call again", words.Window(next))
}

// ChooseToWatch gives the window of a step that sends it no input, and so needs no snapshot.
func (c *Scope) ChooseToWatch(ctx context.Context, name string) (platform.Window, error) {
	if name == "" && c.current != nil {
		if w, open := c.View.Window(c.current.ID); open && scene.KeyOf(w) != *c.current {
			return w, errNoSnapshot()
		}
		return c.View.ByID(ctx, c.current.ID)
	}
	return c.View.ChooseToLook(ctx, name)
}

// Yield waits with the desktop free, and goes with any window that opened or closed meanwhile.
func (c *Scope) Yield(ctx context.Context, d time.Duration) error {
	before := c.View.Windows
	from, _ := c.View.Window(c.CurrentID())
	if err := c.View.Yield(ctx, d); err != nil {
		return err
	}
	if from.ID != platform.WholeScreen {
		c.Follow(before, from, true)
	}
	return nil
}

// Follow makes current the window that from's application opened, or the one that it left in
// front, and reports whether that is a new window. With foreign, it also goes to another
// application's new window, as when a file was opened.
func (c *Scope) Follow(before []platform.Window, from platform.Window, foreign bool) bool {
	v := c.View
	fresh := list.Filter(scene.MissingFrom(before, v.Windows), v.Allowed)
	next, opened := list.First(fresh, func(w platform.Window) bool {
		return scene.Related(w, from) && (scene.IsAppWindow(w) || w.Owner == from.ID)
	})
	if !opened && foreign {
		next, opened = list.First(fresh, func(w platform.Window) bool { return scene.IsAppWindow(w) && (w.Focused || w.App == from.App) })
	}
	ok := opened
	if !opened && !v.IsOpen(scene.KeyOf(from)) {
		if next, ok = v.Window(from.Owner); !ok {
			next, ok = list.First(v.Windows, func(w platform.Window) bool { return scene.IsAppWindow(w) && w.PID == from.PID && w.App == from.App })
		}
	}
	if ok && !c.OnScreen && v.Allowed(next) {
		c.Adopt(next)
		c.Foreign = !scene.Related(next, from)
	}
	return opened
}
