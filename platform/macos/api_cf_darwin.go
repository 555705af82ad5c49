package macos

// CFNumber.h
const kCFNumberFloat64Type = 6

var cf struct {
	// CFBase.h
	CFRetain    func(cf ref) ref
	CFRelease   func(cf ref)
	CFEqual     func(a, b ref) bool
	CFHash      func(cf ref) uint
	CFGetTypeID func(cf ref) uint

	// CFString.h
	CFStringGetTypeID            func() uint
	CFStringCreateWithCharacters func(allocator ref, chars []uint16, numChars int) ref
	CFStringGetLength            func(s ref) int
	CFStringGetCharacters        func(s ref, r cfRange, buffer []uint16)

	// CFNumber.h
	CFNumberGetTypeID  func() uint
	CFNumberCreate     func(allocator ref, theType int, valuePtr *float64) ref
	CFNumberGetValue   func(number ref, theType int, valuePtr *float64) bool
	CFBooleanGetTypeID func() uint
	CFBooleanGetValue  func(boolean ref) bool
	True               constant `c:"kCFBooleanTrue"`
	False              constant `c:"kCFBooleanFalse"`

	// CFArray.h
	CFArrayGetTypeID       func() uint
	CFArrayCreate          func(allocator ref, values []ref, numValues int, callBacks address) ref
	CFArrayGetCount        func(array ref) int
	CFArrayGetValueAtIndex func(array ref, index int) ref
	TypeArrayCallBacks     address `c:"kCFTypeArrayCallBacks"`

	// CFDictionary.h
	CFDictionaryGetValue func(dictionary, key ref) ref

	// CFURL.h
	CFURLGetTypeID func() uint
	CFURLGetString func(url ref) ref

	// CFData.h
	CFDataCreate     func(allocator ref, bytes []byte, length int) ref
	CFDataGetLength  func(data ref) int
	CFDataGetBytePtr func(data ref) *byte

	// CFRunLoop.h
	CFRunLoopGetMain      func() ref
	CFRunLoopRunInMode    func(mode constant, seconds float64, returnAfterSourceHandled bool) int32
	CFRunLoopStop         func(loop ref)
	CFRunLoopAddSource    func(loop, source ref, mode constant)
	CFRunLoopRemoveSource func(loop, source ref, mode constant)
	RunLoopDefaultMode    constant `c:"kCFRunLoopDefaultMode"`
}
