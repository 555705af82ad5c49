// Package step holds what the model asked for, as plain data.
package step

import (
	"image"
	"slices"
	"strings"
	"time"
	"unicode"

	"deskhand/desktop/scene"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

// Step is one action: a Click, Move, Drag, Scroll, Type, Set, Select, Key, Menu, Wait or Manage.
type Step interface {
	// Check finds what is wrong with the step before anything is done.
	Check() error
	// Elements gives the element numbers that the step names, with 0 for none.
	Elements() []int
}

// Point is a position in the image that the model sees.
type Point = scene.Point

// Target is what an action aims at: an element by number or by label, or a point.
// The first that is set counts.
type Target struct {
	Window  string
	Element int
	Label   string
	Point   *Point
}

// Empty reports whether no target was given.
func (t Target) Empty() bool { return t.Element == 0 && t.Label == "" && t.Point == nil }

// Elements implements Step.
func (t Target) Elements() []int { return []int{t.Element} }

func (t Target) require() error {
	if t.Empty() {
		return refusal.New(refusal.InvalidArgument, "no target. Give element, label, or x and y")
	}
	return nil
}

// Click presses a mouse button on a target.
type Click struct {
	Target
	Button     platform.MouseButton
	Count      int
	Modifiers  platform.Modifiers
	Background bool
}

// Check implements Step.
func (c Click) Check() error { return c.require() }

// Manner gives what sets a click apart, such as "ctrl+right-double-".
func (c Click) Manner() string {
	var manner string
	if c.Modifiers != 0 {
		manner = platform.Chord{Modifiers: c.Modifiers}.String() + "+"
	}
	manner += [...]string{platform.LeftButton: "", platform.MiddleButton: "middle-", platform.RightButton: "right-"}[c.Button]
	return manner + [...]string{"", "", "double-", "triple-"}[min(c.Count, 3)]
}

// Move hovers over a target.
type Move struct{ Target }

// Check implements Step.
func (m Move) Check() error { return m.require() }

// Scroll turns the wheel over a target, or over the window's main pane.
type Scroll struct {
	Target
	Direction Direction
	Amount    int
	Modifiers platform.Modifiers
}

// Direction is up, down, left or right.
type Direction string

var wheel = map[Direction]image.Point{"up": {0, -1}, "down": {0, 1}, "left": {-1, 0}, "right": {1, 0}}

// Check implements Step.
func (s Scroll) Check() error {
	if _, ok := wheel[s.Direction]; !ok {
		return refusal.New(refusal.InvalidArgument, "direction must be up, down, left or right")
	}
	return nil
}

// Notches gives how far the wheel turns; positive is right and down.
func (s Scroll) Notches() image.Point { return wheel[s.Direction].Mul(s.Amount) }

// Drag presses at one target and releases at another.
type Drag struct {
	From, To Target
	// Via are the points that it passes through, in the window where it starts.
	Via       []Point
	Button    platform.MouseButton
	Modifiers platform.Modifiers
	Duration  time.Duration
}

// Manner gives what sets a drag apart, such as "shift+right-".
func (d Drag) Manner() string { return Click{Button: d.Button, Modifiers: d.Modifiers}.Manner() }

// Check implements Step.
func (d Drag) Check() error {
	if d.From.Empty() || d.To.Empty() {
		return refusal.New(refusal.InvalidArgument, "a drag needs both ends. Give from_element or from_x and from_y, and to_element or to_x and to_y")
	}
	return nil
}

// Elements implements Step.
func (d Drag) Elements() []int { return []int{d.From.Element, d.To.Element} }

// Type enters text at a target, or at the focus.
type Type struct {
	Target
	Text string
	// Secret names a stored secret, which takes the place of Text and of all that the field holds.
	Secret     string `json:",omitempty"`
	Replace    bool
	Submit     bool
	Background bool
}

// Check implements Step.
func (t Type) Check() error {
	if t.Secret != "" && (t.Text != "" || t.Background) {
		return refusal.New(refusal.InvalidArgument, "a secret is typed alone, and in the foreground. Leave text and delivery out")
	}
	if t.Text == "" && t.Secret == "" && !t.Replace {
		return refusal.New(refusal.InvalidArgument, "text is empty. To clear a field, add replace")
	}
	for _, r := range t.Text {
		if unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' {
			return refusal.New(refusal.InvalidArgument, "text holds the control character %U. Press keys with computer_key", r)
		}
	}
	return nil
}

// Keys gives the text with one kind of line end.
func (t Type) Keys() string { return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(t.Text) }

// Key presses a chord in a window, once or more.
type Key struct {
	Window string
	Chord  platform.Chord
	Repeat int
	// Hold is how long each press lasts, if it is more than a tap.
	Hold time.Duration
}

// Check implements Step. A chord that was parsed is sound.
func (k Key) Check() error {
	if k.Hold > 0 && k.Repeat > 1 {
		return refusal.New(refusal.InvalidArgument, "give hold_ms or repeat, not both. To hold a key several times, use computer_batch")
	}
	return nil
}

// Elements implements Step.
func (Key) Elements() []int { return nil }

// Menu picks an item by its path through a menu bar, an open menu or a drop-down.
type Menu struct {
	Window string
	// Element, if set, is the drop-down or menu button that the path starts from.
	Element int
	Path    []string
}

// Check implements Step.
func (m Menu) Check() error {
	if len(m.Path) == 0 || slices.ContainsFunc(m.Path, func(name string) bool { return strings.TrimSpace(name) == "" }) {
		return refusal.New(refusal.InvalidArgument, `path needs a name for each level, such as ["File", "Save As"]`)
	}
	return nil
}

// Elements implements Step.
func (m Menu) Elements() []int { return []int{m.Element} }

// Wait lets time pass or, with Text or Gone, waits for a window to show or lose some text.
type Wait struct {
	Window   string
	Duration time.Duration
	Text     string
	Gone     string
}

// Check implements Step.
func (Wait) Check() error { return nil }

// OnlyTime reports whether the wait needs no window.
func (w Wait) OnlyTime() bool { return w.Text == "" && w.Gone == "" }

// Elements implements Step.
func (Wait) Elements() []int { return nil }

// Arrangement is something to do with a window as a whole.
type Arrangement string

// The arrangements.
const (
	FocusWindow    Arrangement = "focus"
	MoveWindow     Arrangement = "move"
	ResizeWindow   Arrangement = "resize"
	MinimizeWindow Arrangement = "minimize"
	MaximizeWindow Arrangement = "maximize"
	RestoreWindow  Arrangement = "restore"
	CloseWindow    Arrangement = "close"
)

// Manage arranges a window. Places and sizes are in real screen pixels, as app_list gives them.
type Manage struct {
	Window      string
	Action      Arrangement
	Place, Size *image.Point
}

// Check implements Step.
func (m Manage) Check() error {
	if m.Action == MoveWindow && m.Place == nil {
		return refusal.New(refusal.InvalidArgument, "move needs x and y")
	}
	if m.Action == ResizeWindow && m.Size == nil {
		return refusal.New(refusal.InvalidArgument, "resize needs width and height")
	}
	return nil
}

// Elements implements Step.
func (Manage) Elements() []int { return nil }

// Launch says what to start.
type Launch struct {
	Name string
	// Open is one file or URL.
	Open        string
	Front       bool
	NewInstance bool
}
