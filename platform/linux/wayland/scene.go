//go:build linux

package wayland

import (
	"encoding/json"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"deskhand/platform"
	"deskhand/platform/linux/process"
)

var errWindowGone = fmt.Errorf("the window is %w", platform.ErrGone)

// scene is a desktop at one moment. GNOME's extension and KWin's script write it as JSON.
type scene struct {
	Screen box
	// Surfaces are the windows and pop-ups, the topmost first.
	Surfaces []*surface
	// Pointer is nil where the compositor does not say.
	Pointer *box
	// Blocked: something that is not listed, such as a lock screen, has all input.
	Blocked bool
	// Overview: windows are shown away from their places.
	Overview bool

	// Group is which of the keymap's layouts is in use.
	Group    int
	CapsLock bool
	// Composing: an input method, such as Pinyin, is on.
	Composing bool
	// Pressed: a button or modifier key is down, whoever holds it.
	Pressed bool
	IdleMs  float64
}

// box is a rectangle that is written as [x, y, width, height].
type box struct{ image.Rectangle }

func (b *box) UnmarshalJSON(text []byte) error {
	var v [4]float64
	err := json.Unmarshal(text, &v)
	round := func(f float64) int { return int(math.Round(f)) }
	b.Rectangle = rectangle(round(v[0]), round(v[1]), round(v[2]), round(v[3]))
	return err
}

func rectangle(x, y, width, height int) image.Rectangle { return image.Rect(x, y, x+width, y+height) }

// role is what a surface is for.
type role string

const (
	normalRole  role = "normal"
	dialogRole  role = "dialog"
	shellRole   role = "shell"
	noticeRole  role = "notice"
	popupRole   role = "popup"
	tooltipRole role = "tooltip"
)

// surface is a window or a pop-up.
type surface struct {
	ID, Parent             platform.WindowID
	PID                    int
	Class, Instance, Title string
	Role                   role
	// Buffer is all that the application draws, with its shadow. It is empty where that is not known.
	Content, Frame, Buffer    box
	Modal, Focused, Maximized bool
	// Hidden: it is minimised, behind a tab, or Elsewhere, on another workspace.
	Hidden, Elsewhere bool
	// Animating: it is not yet drawn where it is said to be.
	Animating bool
	// Tiled: the compositor chooses its place.
	Tiled bool
	X11   bool
	// Monitor is the one that it is on. Only sway's is read.
	Monitor box
}

func (s *scene) find(id platform.WindowID) *surface {
	if i := slices.IndexFunc(s.Surfaces, func(f *surface) bool { return f.ID == id }); i >= 0 {
		return s.Surfaces[i]
	}
	return nil
}

// target finds w. That gives nil for the whole screen.
func (s *scene) target(w platform.Window) (*surface, error) {
	f := s.find(w.ID)
	if f == nil && w.ID != platform.WholeScreen {
		return nil, errWindowGone
	}
	return f, nil
}

// origin is where the coordinates of f, or of the screen if f is nil, count from.
func (s *scene) origin(f *surface) image.Point {
	if f == nil {
		return s.Screen.Min
	}
	return f.Content.Min
}

func (f *surface) floats() bool { return f.Role == popupRole || f.Role == tooltipRole }

// owner gives the window that a pop-up or tooltip belongs to, and any other surface itself.
func (s *scene) owner(f *surface) *surface {
	top := f
	for range s.Surfaces { // an X11 client can make a loop of parents
		if parent := s.find(top.Parent); top.floats() && parent != nil {
			top = parent
		}
	}
	if top.floats() { // An X11 menu need not name a parent.
		for _, other := range s.Surfaces {
			if !other.floats() && !other.Hidden && other.PID == f.PID && f.PID != 0 {
				return other
			}
		}
		return f
	}
	return top
}

// popups gives f's menus and drop-downs, the topmost first.
func (s *scene) popups(f *surface) []*surface {
	return slices.DeleteFunc(slices.Clone(s.Surfaces), func(p *surface) bool {
		return p == f || p.Role != popupRole || p.Hidden || s.owner(p) != f
	})
}

// focused gives the window that has the keyboard, itself or in a pop-up, or nil.
func (s *scene) focused() *surface {
	if i := slices.IndexFunc(s.Surfaces, func(f *surface) bool { return f.Focused }); i >= 0 && !s.Blocked {
		return s.owner(s.Surfaces[i])
	}
	return nil
}

// covered reports whether another window lies over any of f.
func (s *scene) covered(f *surface) bool {
	return slices.ContainsFunc(s.Surfaces[:slices.Index(s.Surfaces, f)], func(other *surface) bool {
		return !other.Hidden && s.owner(other) != f && other.Frame.Overlaps(f.Content.Rectangle)
	})
}

// windows lists the scene as platform.Screen does.
func (s *scene) windows() []platform.Window {
	var shown, hidden []platform.Window
	for _, f := range s.Surfaces {
		switch {
		case f.Role == tooltipRole || s.owner(f) != f || f.Content.Empty():
		case f.Hidden:
			hidden = append(hidden, s.window(f))
		default:
			shown = append(shown, s.window(f))
		}
	}
	return append(shown, hidden...)
}

func (s *scene) window(f *surface) platform.Window {
	w := platform.Window{
		ID: f.ID, PID: f.PID, Title: f.Title, Modal: f.Modal, Elsewhere: f.Elsewhere, Focused: s.focused() == f,
		Bounds: f.Content.Sub(s.Screen.Min), Frame: f.Frame.Sub(s.Screen.Min),
	}
	w.App, w.Aliases = f.names()
	if parent := s.find(f.Parent); parent != nil && parent != f {
		w.Owner = s.owner(parent).ID
	}
	switch {
	case f.Role == shellRole:
		w.Kind = platform.ShellWindow
	case f.Role == noticeRole || f.Role == popupRole:
		w.Kind = platform.PopupWindow
	case f.Role == dialogRole || w.Owner != platform.WholeScreen:
		w.Kind = platform.DialogWindow
	}
	if f.Hidden {
		w.State = platform.Minimized
	} else if f.Maximized {
		w.State = platform.Maximized
	}
	for _, p := range s.popups(f) {
		w.Popups = append(w.Popups, platform.Popup{ID: p.ID, Bounds: p.Content.Sub(f.Content.Min)})
	}
	return w
}

// names also gives the last part of an id such as org.keepassxc.KeePassXC. That is the name which
// the application has under X11, and which an owner's lists of applications use.
func (f *surface) names() (app string, aliases []string) {
	app, aliases = process.Names(f.PID, f.Class, f.Instance)
	if parts := strings.Split(app, "."); len(parts) > 2 && !slices.Contains(aliases, parts[len(parts)-1]) {
		aliases = append(aliases, parts[len(parts)-1])
	}
	return app, aliases
}

// arrangement is all of a scene that makes a change of windows.
func (s *scene) arrangement() (surfaces []surface) {
	for _, f := range s.Surfaces {
		untitled := *f
		untitled.Title = ""
		surfaces = append(surfaces, untitled)
	}
	return surfaces
}
