//go:build unix

package macos

import (
	"context"
	"image"
	"strings"
	"time"
)

// system is all that the logic asks of macOS. Places are in Quartz's global space: points,
// from the top left of the main display, with y down.
type system interface {
	permissions
	windowServer
	accessibility
	events
	pasteboard
	workspace
}

type permissions interface {
	granted(p permission) bool
	// request makes macOS ask the user, and list the program in System Settings.
	request(p permission)
	screenLocked() bool
}

type windowServer interface {
	// displays is empty when there is no graphical session.
	displays() []display
	// surfaces are the windows on screen, the topmost first.
	surfaces() []surface
	// surfaceAt gives the number of the window that a press would reach.
	surfaceAt(p point) uint32
	// capture gives an image for each shot, with its top left at 0,0 and without the overlay,
	// or nil for a surface that cannot be captured.
	capture(ctx context.Context, shots []shot) ([]*image.RGBA, error)
	// mayCapture is false while another process of ours has used capture, which would then never answer.
	mayCapture() bool
	// captureByTool is slower, and works beside any other process.
	captureByTool(ctx context.Context, s shot) (*image.RGBA, error)
	// showOverlay puts a picture above all windows; nil hides it.
	showOverlay(picture *image.RGBA, frame rect)
}

// accessibility follows Core Foundation's rule: the caller owns every element that it is
// given, also within a value, and must release it.
type accessibility interface {
	setMessagingTimeout(d time.Duration)
	// application gives a process's element, or the system-wide one for pid 0.
	application(pid int) element
	// attributes reads in one message. It gives a value for each name, unless it fails.
	attributes(e element, names []string) ([]value, axError)
	settable(e element, name string) (bool, axError)
	set(e element, name string, v value) axError
	actions(e element) ([]string, axError)
	perform(e element, action string) axError
	elementAt(app element, p point) (element, axError)
	pidOf(e element) int
	// surfaceOf gives the number of a window element's surface, or 0.
	surfaceOf(e element) uint32
	// observe calls changed on each of the notifications, and never once stop has returned.
	observe(pid int, notifications []string, changed func()) (stop func(), err axError)

	retain(e element)
	release(e element)
	equal(a, b element) bool
	hash(e element) uintptr
}

type events interface {
	pointer() point
	// idleTime is the time since the last input, ours included.
	idleTime() time.Duration
	// buttonDown and keyDown report whether any mouse button, or any key, is down.
	buttonDown() bool
	keyDown() bool
	// pressCount is how many times any mouse button has gone down.
	pressCount() int
	post(e event) error
	// layout says what each key gives under each of the modifier flags. Dead keys are left out.
	layout(layers []uint64) map[keystroke]rune
	// composing reports whether an input method, such as Pinyin, would take key events.
	composing() bool
}

type pasteboard interface {
	changeCount() int
	pasteboardText() []uint16
	pasteboardItems() []pasteboardItem
	setPasteboard(items []pasteboardItem) bool
	// promiseText offers text, on this Mac only and marked for clipboard managers to ignore.
	// The channel is closed when somebody has fetched it.
	promiseText(text string) (fetched <-chan struct{})
}

type workspace interface {
	// dockApps are the processes that have an icon in the Dock.
	dockApps() []int
	frontmostApp() int
	// process gives the zero bundle for a process that is not an application.
	process(pid int) bundle
	bundleAt(path string) bundle
}

// point, size and rect have the layout of CGPoint, CGSize and CGRect.
type (
	point struct{ X, Y float64 }
	size  struct{ Width, Height float64 }
	rect  struct {
		Origin point
		Size   size
	}
)

// cfRange is CFRange.
type cfRange struct{ Location, Length int }

type display struct {
	id    uint32
	frame rect
	// usable is the frame without the menu bar and the Dock.
	usable rect
	// scale is pixels to a point.
	scale float64
}

// surface is a window as the window server knows it.
type surface struct {
	number uint32
	pid    int
	owner  string
	// title is empty without the Screen Recording permission.
	title string
	frame rect
	layer int
	alpha float64
	// private: its application forbids capture.
	private bool
}

// shot asks for one surface, or else for one display, at a size in pixels.
type shot struct {
	surface, display uint32
	frame            rect
	size             image.Point
}

type bundle struct{ id, name, program string }

// filePanelService shows Open and Save panels, in a process for each application.
const filePanelService = "com.apple.appkit.xpc.openAndSavePanelService"

// panelHost gives the name of the application that a process shows file panels for, or "". The
// process is called, in the user's language, "Open and Save Panel Service (TextEdit)".
func (b bundle) panelHost() string {
	if _, name, ok := strings.Cut(b.name, "("); ok && b.id == filePanelService {
		return strings.TrimSuffix(name, ")")
	}
	return ""
}

// pasteboardItem holds one thing in each of its types, the richest first.
type pasteboardItem []flavour

type flavour struct {
	uti  string
	data []byte
}

// element is an AXUIElementRef.
type element uintptr

// value is an attribute's value.
type value struct {
	kind valueKind
	// text is UTF-16, and need not be valid.
	text []uint16
	// number is also a boolean.
	number   float64
	span     cfRange
	point    point
	size     size
	elements []element
}

type valueKind int

const (
	noValue valueKind = iota
	textValue
	numberValue
	boolValue
	pointValue
	sizeValue
	rangeValue
	elementsValue
)

// axError is an AXError, from AXError.h.
type axError int32

const (
	kAXErrorSuccess              axError = 0
	kAXErrorInvalidUIElement     axError = -25202
	kAXErrorCannotComplete       axError = -25204
	kAXErrorAttributeUnsupported axError = -25205
	kAXErrorAPIDisabled          axError = -25211
)

// event is a CGEvent.
type event struct {
	kind  uint32
	flags uint64
	// pid, if set, is the process to post a key to.
	pid int

	at     point
	button uint32
	clicks int
	// moved is the way from the last place. Without it, nothing is dragged.
	moved point
	// number is the same from a press to its release, and one past the system's last. Without it,
	// a click may not activate a window.
	number int
	// wheel is in lines; positive is left and up.
	wheel image.Point

	key uint16
	// text, if set, replaces what the layout makes of the key.
	text []uint16
}

// CGEventType, from CGEventTypes.h.
const (
	kCGEventLeftMouseDown     = 1
	kCGEventLeftMouseUp       = 2
	kCGEventRightMouseDown    = 3
	kCGEventRightMouseUp      = 4
	kCGEventMouseMoved        = 5
	kCGEventLeftMouseDragged  = 6
	kCGEventRightMouseDragged = 7
	kCGEventKeyDown           = 10
	kCGEventKeyUp             = 11
	kCGEventScrollWheel       = 22
	kCGEventOtherMouseDown    = 25
	kCGEventOtherMouseUp      = 26
	kCGEventOtherMouseDragged = 27
)

// CGMouseButton, from CGEventTypes.h.
const (
	kCGMouseButtonLeft   = 0
	kCGMouseButtonRight  = 1
	kCGMouseButtonCenter = 2
)

// CGEventFlags, from CGEventTypes.h.
const (
	kCGEventFlagMaskShift       = 0x20000
	kCGEventFlagMaskControl     = 0x40000
	kCGEventFlagMaskAlternate   = 0x80000
	kCGEventFlagMaskCommand     = 0x100000
	kCGEventFlagMaskNumericPad  = 0x200000
	kCGEventFlagMaskSecondaryFn = 0x800000
)

// Window levels, from CGWindowLevel.h.
const (
	kCGDockWindowLevel      = 20
	kCGMainMenuWindowLevel  = 24
	kCGStatusWindowLevel    = 25
	kCGPopUpMenuWindowLevel = 101
)
