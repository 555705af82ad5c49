package macos

// UnicodeUtilities.h
const kUCKeyActionDown = 0

// EventModifiers, from Events.h. UCKeyTranslate takes them shifted right by eight bits.
const (
	cmdKey    = 1 << 8
	shiftKey  = 1 << 9
	optionKey = 1 << 11
)

var carbon struct {
	// TextInputSources.h. These abort the process when called off the main thread.
	TISCopyCurrentKeyboardInputSource       func() ref
	TISCopyCurrentKeyboardLayoutInputSource func() ref
	TISGetInputSourceProperty               func(source ref, key constant) ref
	PropertyUnicodeKeyLayoutData            constant `c:"kTISPropertyUnicodeKeyLayoutData"`
	PropertyInputSourceType                 constant `c:"kTISPropertyInputSourceType"`
	TypeKeyboardLayout                      constant `c:"kTISTypeKeyboardLayout"`

	// Events.h
	LMGetKbdType func() uint8

	// UnicodeUtilities.h. No slice here: on arm64's stack, purego would pass all three of its words.
	UCKeyTranslate func(layout *byte, virtualKeyCode, keyAction uint16, modifierKeyState, keyboardType, options uint32,
		deadKeyState *uint32, maxStringLength uint, actualStringLength *uint, unicodeString *uint16) int32
}
