// Package platform is what deskhand asks of an operating system. A back end lists windows,
// captures them, reads their elements and injects input; numbering, filtering, scaling,
// guards and wording live above it.
//
// Every point and rectangle is in real pixels, relative to the top left of a window's
// content, so a system without global coordinates can implement it. Every method returns
// soon after its context ends, and may be called from several goroutines.
package platform

import (
	"context"
	"errors"
	"image"
	"time"
)

// Errors that callers tell apart. A back end wraps them with the cause and the next step.
var (
	// ErrUnsupported: this system, or this window, lacks the ability. Nothing was done.
	ErrUnsupported = errors.New("not supported")
	// ErrGone: the window, element or application does not exist, or no longer does.
	ErrGone = errors.New("gone")
	// ErrCovered: something else is in front of the window and could not be got round.
	ErrCovered = errors.New("covered")
	// ErrFrozen: the application did not answer in time.
	ErrFrozen = errors.New("not responding")
	// ErrInterrupted: a person or another window took the pointer or keyboard.
	ErrInterrupted = errors.New("interrupted")
	// ErrDisconnected: the desktop itself was lost. The back end must be opened again.
	ErrDisconnected = errors.New("lost the desktop")
)

// WheelError is Tree.Reveal's error where it knows the way to an element, but only the wheel
// scrolls there. It counts as ErrUnsupported.
type WheelError struct {
	// Pane holds the element.
	Pane image.Rectangle
	// Distance is how far the element lies beyond the pane's middle; positive is right and down.
	Distance image.Point
}

func (WheelError) Error() string { return "only the wheel scrolls this pane" }
func (WheelError) Unwrap() error { return ErrUnsupported }

// Backend is one open desktop. No field is nil, but for Cursor and those that say so.
type Backend struct {
	// Name is the same for every process that drives this desktop, such as ":0".
	Name string
	// Private marks a desktop that this process made, which no other server drives.
	Private bool
	// Limits are sentences about what is out of reach here, shown to the model and by doctor.
	Limits []string
	// Shortcuts are this system's keys for editing text.
	Shortcuts Shortcuts

	Screen    Screen
	Tree      Tree
	Input     Input
	Clipboard Clipboard
	Apps      Apps
	Cursor    Cursor

	// Computing reports whether w's process, or one that it started, is hard at work. It is nil
	// where that cannot be told.
	Computing func(ctx context.Context, w Window) bool

	// CapturePart is nil where it would be no quicker than Screen.Capture.
	CapturePart CapturePart

	// Grid reads a capture of a terminal that has no tree, exactly, or gives ErrUnsupported. It is
	// nil where that cannot be done.
	Grid func(ctx context.Context, w Window, pixels *image.RGBA) (Grid, error)

	// Close releases every held key and button, then everything else.
	Close func() error
}

// CapturePart is Screen.Capture of one area of a window.
type CapturePart func(ctx context.Context, w Window, area image.Rectangle) (*image.RGBA, error)

// Grid is text in cells of one size.
type Grid struct {
	Origin, Cell image.Point
	// Rows have a character for each cell, which is U+FFFD where it is not known.
	Rows []string
}

// Screen lists, arranges and captures windows.
type Screen interface {
	// Windows lists the top-level windows, the topmost first and the minimised last.
	Windows(ctx context.Context) ([]Window, error)
	// Whole describes all monitors together, as a window with the id WholeScreen.
	Whole(ctx context.Context) (Window, error)
	// WindowAt names the window that a click at p would reach. A pop-up counts as its
	// owner, and the bare desktop is WholeScreen.
	WindowAt(ctx context.Context, w Window, p image.Point) (WindowID, error)
	// Capture gives w's own pixels with its pop-ups, without raising it. The image's bounds
	// are w.View(), and what belongs to neither the window nor a pop-up is Filler.
	// It returns ErrCovered rather than black or another window's pixels.
	Capture(ctx context.Context, w Window) (*image.RGBA, error)
	// Activate restores, raises and focuses w, and returns once it has the keyboard.
	Activate(ctx context.Context, w Window) error
	// SetBounds moves and resizes w's content to r, given in the space of Window.Bounds.
	SetBounds(ctx context.Context, w Window, r image.Rectangle) error
	// SetState minimises, maximises or restores w.
	SetState(ctx context.Context, w Window, s WindowState) error
	// CloseWindow asks w to close, as its close button would.
	CloseWindow(ctx context.Context, w Window) error
	// Sync returns once w's application has read all input sent so far. It returns
	// ErrUnsupported at once when there is no way to know.
	Sync(ctx context.Context, w Window) error
	// Watch reports changes to w's pixels and pop-ups, and to the set of windows, until ctx
	// ends. It is in force when it returns. The back end never blocks on the channel.
	Watch(ctx context.Context, w Window) (<-chan Change, error)
}

// Tree reads and operates a window's accessible elements.
// A window without any gives an empty Reading, and ErrUnsupported from the other methods.
type Tree interface {
	// Elements gives what is on screen in w and its pop-ups, and nothing of other windows.
	// When ctx ends first, or the application is frozen, it gives what it has and says why.
	Elements(ctx context.Context, w Window) (Reading, error)
	// Find gives up to limit elements of w, on screen or not, whose name or value contains
	// text, ignoring case. In a spreadsheet, a cell's address finds that cell. Incomplete is
	// set whenever it gave up, or stopped at limit with more to come.
	Find(ctx context.Context, w Window, text string, limit int) (Reading, error)
	// Element reads one element afresh, or returns ErrGone.
	Element(ctx context.Context, w Window, ref Ref) (Element, error)
	// ElementAt gives the innermost element at p, then its ancestors up to the window.
	ElementAt(ctx context.Context, w Window, p image.Point) ([]Element, error)
	// Focused gives the element that has w's keyboard focus, or ErrGone if none has.
	Focused(ctx context.Context, w Window) (Element, error)
	// Text gives the whole text of an element and what it contains, off screen too, up to
	// limit characters; a table has a line a row and tabs between cells. An empty ref means
	// the window. A password's text is never given.
	Text(ctx context.Context, w Window, ref Ref, limit int) (string, error)
	// FullText is Text, with what only scrolling or searching brings out: a terminal's scrollback,
	// and the pages that a word processor is not showing. It leaves the view as it was.
	FullText(ctx context.Context, w Window, ref Ref, limit int) (string, error)
	// Details gives what the guards need to know of one element beyond Element. It runs before
	// every click, so it costs only a round trip or two.
	Details(ctx context.Context, w Window, ref Ref) (Details, error)
	// Form gives the fields and buttons of the web form that holds ref, on screen or not, in
	// document order, without walking the rest of the page. The button that Enter presses has
	// State Default; none has if the form has no submit button or does not display it. An
	// element in no form gives an empty Reading. Incomplete says why it may lack some.
	Form(ctx context.Context, w Window, ref Ref) (Reading, error)
	// Choices gives the entries of a drop-down, closed or open, in order, however long the
	// page. Incomplete says why it may lack some.
	Choices(ctx context.Context, w Window, ref Ref) (Reading, error)
	// Range gives the number that a slider or spin button stands at, and those that it takes.
	Range(ctx context.Context, w Window, ref Ref) (Range, error)
	// Parts gives the parts of a Date, in the order in which they are shown.
	Parts(ctx context.Context, w Window, ref Ref) ([]Part, error)
	// Passage gives the text of an element and what it contains, off screen too, in the form that
	// a Span counts in, with its selection. A password's text is never given.
	Passage(ctx context.Context, w Window, ref Ref) (Passage, error)
	// SpanBounds gives the place of the first line of a span of ref's Passage, on screen or not.
	SpanBounds(ctx context.Context, w Window, ref Ref, s Span) (image.Rectangle, error)

	// Reveal scrolls an element into view, to the middle of its pane where it can, or returns a
	// WheelError. In a web page it also moves one that shows already, which a bar may be covering.
	Reveal(ctx context.Context, w Window, ref Ref) error
	// Focus gives an element the focus within its window.
	Focus(ctx context.Context, w Window, ref Ref) error
	// Press runs an element's default action, without the pointer.
	Press(ctx context.Context, w Window, ref Ref) error
	// Insert puts text at the caret in place of the selection, as typing would; with
	// replace, in place of the whole content.
	Insert(ctx context.Context, w Window, ref Ref, text string, replace bool) error
	// SetNumber moves a slider or spin button, so that its application hears of it. The caller
	// reads the number back, since a widget may round it or ignore it.
	SetNumber(ctx context.Context, w Window, ref Ref, number float64) error
	// Select selects a span of ref's Passage, or puts the caret at an empty one, and scrolls to it.
	// It may select only the start of the span, or none of it, which Shift and Right then extend.
	Select(ctx context.Context, w Window, ref Ref, s Span) error

	// Watch reports ElementsChanged for w's application, as Screen.Watch does for pixels.
	// It may return ErrUnsupported wherever Reading.Lag is zero.
	Watch(ctx context.Context, w Window) (<-chan Change, error)
}

// Reading is the result of reading a tree.
type Reading struct {
	// Elements are in document order: a parent before its children.
	Elements []Element
	// Canvases are the large areas that the application draws on, and has no elements for.
	Canvases []image.Rectangle
	// Selection is set by Elements, where the toolkit tells it.
	Selection Selection
	// Lamps are small icons that turn red while the document is unsaved, where nothing else tells.
	Lamps []image.Rectangle
	// Incomplete says why elements may be missing, such as "the application is not responding".
	Incomplete string
	// Stalled: the window may well have elements, but what would give them is not responding.
	Stalled bool
	// Busy: the application says that it is still loading or working.
	Busy bool
	// Narrowed: the application tells only of the part that has the focus, though the rest may take clicks.
	Narrowed bool
	// Browser: the application shows web pages, though this window may have none yet.
	Browser bool
	// Lag is how long this toolkit's tree may trail its pixels.
	Lag time.Duration
	// KeysUntold: this toolkit has mnemonics and default buttons, but does not say which they are.
	KeysUntold bool
}

// Input injects pointer and keyboard events. Each call checks, as it delivers, that the events
// will reach w. Any window will do for WholeScreen.
type Input interface {
	// Idle says how long ago somebody other than this back end last used the mouse or keyboard.
	// A button or key that they hold down counts as use now. It gives ErrUnsupported where that
	// cannot be known.
	Idle(ctx context.Context) (time.Duration, error)
	// Pointer says where the pointer is, relative to w.
	Pointer(ctx context.Context, w Window) (image.Point, error)
	Move(ctx context.Context, w Window, p image.Point) error
	// Click presses and releases a button at p of w, wherever the pointer has got to meanwhile,
	// as one step that nobody can come between. It gives ErrInterrupted, with nothing sent, if
	// another window would get it. clicks is 1, or 2 for the second click of a double click, and
	// so on.
	Click(ctx context.Context, w Window, p image.Point, b MouseButton, clicks int) error
	// Button is one half of Click, for a drag. A press has Click's condition. A release is
	// always sent, at p.
	Button(ctx context.Context, w Window, p image.Point, b MouseButton, down bool) error
	// Scroll turns the wheel at p by whole notches, on Click's condition. Positive is right and down.
	Scroll(ctx context.Context, w Window, p image.Point, dx, dy int) error
	// Hold presses or releases modifier keys, for a click.
	Hold(ctx context.Context, m Modifiers, down bool) error
	// Press presses and releases a chord, whatever the layout, locks and held modifiers. It gives
	// ErrInterrupted, with nothing sent, unless w or one of its pop-ups has the keyboard.
	Press(ctx context.Context, w Window, c Chord) error
	// KeyDown is the first half of Press: the chord stays down, and repeats if the system repeats
	// keys, until Release. Enter and Space never repeat, since each could press something new.
	KeyDown(ctx context.Context, w Window, c Chord) error
	// Type delivers text exactly, as key events where it can; "\n" is Enter and "\t" is Tab.
	// It leaves the keymap, locks and clipboard as they were. It stops with ErrInterrupted within
	// one key of w losing the keyboard. sent is how many bytes were delivered, also after an error.
	Type(ctx context.Context, w Window, text string) (sent int, err error)
	// Paste delivers text through the clipboard, on Press's condition. It returns once the
	// application has fetched the text, and puts back what was there. ErrUnsupported means that it
	// was never fetched.
	Paste(ctx context.Context, w Window, text string) error
	// Release lets go of every key and button that this back end holds. It takes no context
	// because it must work after a cancellation.
	Release() error
	// Background gives an Input that sends events straight to w, without moving the pointer
	// or the focus. Applications may ignore such events, so the caller checks the effect.
	Background(w Window) (Input, error)
}

// Clipboard holds text.
type Clipboard interface {
	// Read gives the empty string when the clipboard holds no text.
	Read(ctx context.Context) (string, error)
	Write(ctx context.Context, text string) error
}

// Cursor is the overlay that shows a person where the agent points. It takes no input or
// focus, appears in no capture, window list or Watch, and hides itself when left alone.
// Its methods do not block.
type Cursor interface {
	Move(w Window, p image.Point)
	Pulse()
}

// Apps finds and starts installed applications.
type Apps interface {
	Installed(ctx context.Context) ([]App, error)
	// Launch starts app with accessibility on, its output away from ours, and reaps it.
	// open is one absolute file path or URL, or empty. The application outlives ctx.
	Launch(ctx context.Context, app App, open string) (Process, error)
}

// App is something that can be launched.
type App struct {
	// ID is a desktop entry's id, a bundle id or an application user model id.
	ID   string
	Name string
	// Aliases are its other names: translated, the program's, the window class.
	Aliases []string
	// Terminal is set for a terminal emulator, and for a program that runs in one.
	Terminal bool
	// Command is set for an application from the settings. It is run as it stands, with
	// open appended.
	Command []string
}

// Process is a launched application.
type Process struct {
	// PID is 0 when the system does not say.
	PID int
	// Exited receives once when the process ends: nil, or the failure with the last lines
	// of its output. It is nil when the system does not say.
	Exited <-chan error
}
