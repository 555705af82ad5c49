package macos

import "unsafe"

// AXValueType, from AXValue.h.
const (
	kAXValueTypeCGPoint = 1
	kAXValueTypeCGSize  = 2
	kAXValueTypeCFRange = 4
	kAXValueTypeAXError = 5
)

var ax struct {
	// AXUIElement.h
	AXIsProcessTrusted                     func() bool
	AXIsProcessTrustedWithOptions          func(options ref) bool
	TrustedCheckOptionPrompt               constant `c:"kAXTrustedCheckOptionPrompt"`
	AXUIElementGetTypeID                   func() uint
	AXUIElementCreateApplication           func(pid int32) element
	AXUIElementCreateSystemWide            func() element
	AXUIElementSetMessagingTimeout         func(e element, timeoutInSeconds float32) axError
	AXUIElementCopyMultipleAttributeValues func(e element, attributes ref, options uint32, values *ref) axError
	AXUIElementIsAttributeSettable         func(e element, attribute ref, settable *bool) axError
	AXUIElementSetAttributeValue           func(e element, attribute, value ref) axError
	AXUIElementCopyActionNames             func(e element, names *ref) axError
	AXUIElementPerformAction               func(e element, action ref) axError
	AXUIElementCopyElementAtPosition       func(application element, x, y float32, e *element) axError
	AXUIElementGetPid                      func(e element, pid *int32) axError
	// The callback is void (AXObserverRef, AXUIElementRef, CFStringRef notification, void *refcon).
	AXObserverCreate           func(pid int32, callback uintptr, observer *ref) axError
	AXObserverAddNotification  func(observer ref, e element, notification ref, refcon uintptr) axError
	AXObserverGetRunLoopSource func(observer ref) ref

	// In no header, but the only link from an element to a CGWindowID, and what window managers use.
	GetWindow func(e element, window *uint32) axError `c:"_AXUIElementGetWindow" optional:"yes"`

	// AXValue.h
	AXValueGetTypeID func() uint
	AXValueCreate    func(theType uint32, valuePtr unsafe.Pointer) ref
	AXValueGetType   func(value ref) uint32
	AXValueGetValue  func(value ref, theType uint32, valuePtr unsafe.Pointer) bool
}
