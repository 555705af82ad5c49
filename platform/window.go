package platform

import (
	"image"
	"image/color"
)

// WindowID names a window for its life.
type WindowID uint64

// WholeScreen is the id of all monitors taken together. No real window has it.
const WholeScreen WindowID = 0

// Filler is the colour of the parts of a capture that are not the window's own.
var Filler = color.RGBA{R: 128, G: 128, B: 128, A: 255}

// Window is a top-level window at one moment.
type Window struct {
	ID WindowID
	// PID is 0 when the process cannot be found, as on a remote display.
	PID int
	// App is the application's short name, or empty when it cannot be identified.
	App string
	// Aliases are its other names: the program's file name, the window class, a bundle id.
	Aliases []string
	Title   string

	// Bounds is the content's place within WholeScreen, whose top left is 0,0.
	Bounds image.Rectangle
	// Frame is the window as a person sees it: with its title bar and borders, and without a
	// shadow that it draws itself.
	Frame image.Rectangle
	// Popups are the open menus and drop-downs, the topmost first. Tooltips are not among them.
	Popups []Popup

	Kind WindowKind
	// Owner is the window that a dialog belongs to, or WholeScreen for none.
	Owner   WindowID
	Modal   bool
	Focused bool
	State   WindowState
	// Elsewhere: it is on another workspace. It is out of sight, so its State is Minimized.
	Elsewhere bool
}

// Popup is a menu or drop-down that a window has open.
type Popup struct {
	ID WindowID
	// Bounds is relative to the owner's content.
	Bounds image.Rectangle
}

// WindowKind says what a window is for.
type WindowKind int

// The kinds of window.
const (
	NormalWindow WindowKind = iota
	DialogWindow
	// PopupWindow is a menu, notification, splash screen or tooltip that belongs to no listed window.
	PopupWindow
	// ShellWindow is a panel, dock or desktop background.
	ShellWindow
)

// WindowState says how a window is shown.
type WindowState int

// The states of a window.
const (
	Restored WindowState = iota
	Minimized
	Maximized
)

// Content is the window's own area, in its own coordinates.
func (w Window) Content() image.Rectangle {
	return image.Rectangle{Max: w.Bounds.Size()}
}

// View is the content together with the pop-ups, which may stick out on any side.
func (w Window) View() image.Rectangle {
	view := w.Content()
	for _, p := range w.Popups {
		view = view.Union(p.Bounds)
	}
	return view
}
