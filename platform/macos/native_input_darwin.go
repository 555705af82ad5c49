package macos

import (
	"errors"
	"sync"
	"time"
)

var eventSource = sync.OnceValue(func() ref {
	source := cg.CGEventSourceCreate(kCGEventSourceStateHIDSystemState)
	if source != 0 {
		// By default, each of our events would lock the owner's mouse for a quarter of a second.
		cg.CGEventSourceSetLocalEventsSuppressionInterval(source, 0)
	}
	return source
})

func (*native) pointer() point {
	defer pool()()
	now := cg.CGEventCreate(0)
	defer drop(now)
	return cg.CGEventGetLocation(now)
}

func (*native) idleTime() time.Duration {
	return time.Duration(cg.CGEventSourceSecondsSinceLastEventType(kCGEventSourceStateHIDSystemState, kCGAnyInputEventType) * float64(time.Second))
}

func (*native) buttonDown() bool {
	for _, b := range buttons {
		if cg.CGEventSourceButtonState(kCGEventSourceStateHIDSystemState, b.number) {
			return true
		}
	}
	return false
}

func (*native) pressCount() (count int) {
	for _, b := range buttons {
		count += int(cg.CGEventSourceCounterForEventType(kCGEventSourceStateHIDSystemState, b.down))
	}
	return count
}

func (*native) keyDown() bool {
	const keyCodes, capsLock = 128, 0x39 // which counts as down for as long as it is on
	for code := range uint16(keyCodes) {
		if code != capsLock && cg.CGEventSourceKeyState(kCGEventSourceStateHIDSystemState, code) {
			return true
		}
	}
	return false
}

func (*native) post(e event) error {
	defer pool()()
	var made ref
	isKey := e.kind == kCGEventKeyDown || e.kind == kCGEventKeyUp
	switch {
	case isKey:
		made = cg.CGEventCreateKeyboardEvent(eventSource(), e.key, e.kind == kCGEventKeyDown)
	case e.kind == kCGEventScrollWheel:
		made = cg.CGEventCreateScrollWheelEvent2(eventSource(), kCGScrollEventUnitLine, 2, int32(e.wheel.Y), int32(e.wheel.X), 0)
	default:
		made = cg.CGEventCreateMouseEvent(eventSource(), e.kind, e.at, e.button)
	}
	if made == 0 {
		return errors.New("macOS would not make an input event")
	}
	defer drop(made)
	cg.CGEventSetFlags(made, e.flags)
	if len(e.text) > 0 {
		cg.CGEventKeyboardSetUnicodeString(made, uint(len(e.text)), e.text)
	}
	if e.kind == kCGEventScrollWheel {
		cg.CGEventSetLocation(made, e.at)
	}
	if e.clicks > 0 {
		cg.CGEventSetIntegerValueField(made, kCGMouseEventClickState, int64(e.clicks))
		cg.CGEventSetIntegerValueField(made, kCGMouseEventNumber, int64(e.number))
	}
	if e.moved != (point{}) {
		for field, distance := range map[uint32]float64{kCGMouseEventDeltaX: e.moved.X, kCGMouseEventDeltaY: e.moved.Y} {
			cg.CGEventSetIntegerValueField(made, field, int64(distance))
			cg.CGEventSetDoubleValueField(made, field, distance)
		}
	}
	if e.pid == 0 {
		cg.CGEventPost(kCGHIDEventTap, made)
		return nil
	}
	cg.CGEventPostToPid(int32(e.pid), made)
	return nil
}

func (*native) layout(layers []uint64) map[keystroke]rune {
	characters := map[keystroke]rune{}
	onMain(func() {
		source := carbon.TISCopyCurrentKeyboardLayoutInputSource()
		if source == 0 {
			return
		}
		defer drop(source)
		data := carbon.TISGetInputSourceProperty(source, carbon.PropertyUnicodeKeyLayoutData)
		if data == 0 {
			return
		}
		table, keyboard, text := cf.CFDataGetBytePtr(data), uint32(carbon.LMGetKbdType()), make([]uint16, 4)
		for _, flags := range layers {
			for code := range uint16(len(ansiKeys)) {
				var dead uint32
				var length uint
				status := carbon.UCKeyTranslate(table, code, kUCKeyActionDown, eventModifiers(flags)>>8, keyboard, 0, &dead, uint(len(text)), &length, &text[0])
				if status == 0 && length == 1 { // a dead key gives nothing yet
					characters[keystroke{code, flags}] = rune(text[0])
				}
			}
		}
	})
	return characters
}

func eventModifiers(flags uint64) (modifiers uint32) {
	for mask, modifier := range map[uint64]uint32{kCGEventFlagMaskCommand: cmdKey, kCGEventFlagMaskShift: shiftKey, kCGEventFlagMaskAlternate: optionKey} {
		if flags&mask != 0 {
			modifiers |= modifier
		}
	}
	return modifiers
}

func (*native) composing() (yes bool) {
	onMain(func() {
		if source := carbon.TISCopyCurrentKeyboardInputSource(); source != 0 {
			defer drop(source)
			kind := carbon.TISGetInputSourceProperty(source, carbon.PropertyInputSourceType)
			yes = kind != 0 && !cf.CFEqual(kind, ref(carbon.TypeKeyboardLayout))
		}
	})
	return yes
}
