package macos

// CGWindow.h
const (
	kCGNullWindowID                     = 0
	kCGWindowListOptionOnScreenOnly     = 1 << 0
	kCGWindowListOptionIncludingWindow  = 1 << 3
	kCGWindowListExcludeDesktopElements = 1 << 4
	kCGWindowImageBoundsIgnoreFraming   = 1 << 0
	kCGWindowImageBestResolution        = 1 << 3
	kCGWindowSharingNone                = 0
)

// CGImage.h
const (
	kCGImageAlphaPremultipliedLast = 1
	kCGBitmapByteOrder32Big        = 4 << 12
)

// CGEventTypes.h
const (
	kCGHIDEventTap                    = 0
	kCGEventSourceStateHIDSystemState = 1
	kCGAnyInputEventType              = 1<<32 - 1
	kCGScrollEventUnitLine            = 1

	kCGMouseEventNumber     = 0
	kCGMouseEventClickState = 1
	kCGMouseEventDeltaX     = 4
	kCGMouseEventDeltaY     = 5
)

var cg struct {
	// CGDirectDisplay.h
	CGMainDisplayID            func() uint32
	CGGetActiveDisplayList     func(maxDisplays uint32, displays []uint32, count *uint32) int32
	CGDisplayBounds            func(display uint32) rect
	CGDisplayCopyDisplayMode   func(display uint32) ref
	CGDisplayModeGetWidth      func(mode ref) uint
	CGDisplayModeGetPixelWidth func(mode ref) uint

	// CGSession.h
	CGSessionCopyCurrentDictionary func() ref

	// CGGeometry.h
	CGRectMakeWithDictionaryRepresentation func(dictionary ref, r *rect) bool

	// CGWindow.h
	CGPreflightScreenCaptureAccess func() bool
	CGRequestScreenCaptureAccess   func() bool
	CGWindowListCopyWindowInfo     func(option, relativeToWindow uint32) ref
	// Obsolete in macOS 15, and called only before 14.
	CGWindowListCreateImage func(bounds rect, listOption, window, imageOption uint32) ref `optional:"yes"`
	WindowNumber            constant                                                      `c:"kCGWindowNumber"`
	WindowOwnerPID          constant                                                      `c:"kCGWindowOwnerPID"`
	WindowOwnerName         constant                                                      `c:"kCGWindowOwnerName"`
	WindowName              constant                                                      `c:"kCGWindowName"`
	WindowBounds            constant                                                      `c:"kCGWindowBounds"`
	WindowLayer             constant                                                      `c:"kCGWindowLayer"`
	WindowAlpha             constant                                                      `c:"kCGWindowAlpha"`
	WindowSharingState      constant                                                      `c:"kCGWindowSharingState"`

	// CGColorSpace.h, CGBitmapContext.h, CGContext.h
	CGColorSpaceCreateWithName func(name constant) ref
	ColorSpaceSRGB             constant `c:"kCGColorSpaceSRGB"`
	CGBitmapContextCreate      func(data uintptr, width, height, bitsPerComponent, bytesPerRow uint, space ref, bitmapInfo uint32) ref
	CGBitmapContextGetData     func(context ref) *byte
	CGBitmapContextCreateImage func(context ref) ref
	CGContextDrawImage         func(context ref, r rect, image ref)

	// CGEventSource.h
	CGEventSourceCreate                            func(stateID int32) ref
	CGEventSourceSecondsSinceLastEventType         func(stateID int32, eventType uint32) float64
	CGEventSourceCounterForEventType               func(stateID int32, eventType uint32) uint32
	CGEventSourceButtonState                       func(stateID int32, button uint32) bool
	CGEventSourceKeyState                          func(stateID int32, key uint16) bool
	CGEventSourceSetLocalEventsSuppressionInterval func(source ref, seconds float64)

	// CGEvent.h. CGEventCreateScrollWheelEvent itself is variadic, which on arm64 is another convention.
	CGEventCreate                   func(source ref) ref
	CGEventCreateMouseEvent         func(source ref, mouseType uint32, position point, button uint32) ref
	CGEventCreateKeyboardEvent      func(source ref, virtualKey uint16, keyDown bool) ref
	CGEventCreateScrollWheelEvent2  func(source ref, units, wheelCount uint32, wheel1, wheel2, wheel3 int32) ref
	CGEventGetLocation              func(event ref) point
	CGEventSetLocation              func(event ref, location point)
	CGEventSetFlags                 func(event ref, flags uint64)
	CGEventSetIntegerValueField     func(event ref, field uint32, value int64)
	CGEventSetDoubleValueField      func(event ref, field uint32, value float64)
	CGEventKeyboardSetUnicodeString func(event ref, length uint, unicodeString []uint16)
	CGEventPost                     func(tap uint32, event ref)
	CGEventPostToPid                func(pid int32, event ref)
}
