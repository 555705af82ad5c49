package win32

import (
	"image"
	"time"
	"unsafe"
)

// Layout is a keyboard layout.
type Layout uintptr

// Layout gives the layout that h's thread types in.
func (h HWND) Layout() Layout {
	thread, _ := h.Creator()
	return Layout(user32.call("GetKeyboardLayout", uintptr(thread)).value)
}

// KeyFor is VkKeyScanExW: the key in the low byte and its modifiers in the high one, or -1.
func (l Layout) KeyFor(char uint16) int16 {
	return int16(user32.call("VkKeyScanExW", uintptr(char), uintptr(l)).value)
}

// ScanCode gives a virtual key's place on the keyboard.
func (l Layout) ScanCode(key uint16) uint16 {
	return uint16(user32.call("MapVirtualKeyExW", uintptr(key), MAPVK_VK_TO_VSC, uintptr(l)).value)
}

// KeyDown reports whether a key is held now.
func KeyDown(key uint16) bool { return int16(user32.call("GetAsyncKeyState", uintptr(key)).value) < 0 }

// KeyToggled reports whether a lock key is on.
func KeyToggled(key uint16) bool { return user32.call("GetKeyState", uintptr(key)).value&1 != 0 }

// CursorPos is GetCursorPos.
func CursorPos() (image.Point, error) {
	var p POINT
	err := user32.call("GetCursorPos", uintptr(unsafe.Pointer(&p))).check()
	return image.Pt(int(p.X), int(p.Y)), err
}

// SetCursorPos moves the pointer without an input event.
func SetCursorPos(p image.Point) error {
	return user32.call("SetCursorPos", signed(p.X), signed(p.Y)).check()
}

// IdleTime is the time since the last input of this session, injected input included.
func IdleTime() time.Duration {
	info := LASTINPUTINFO{CbSize: uint32(unsafe.Sizeof(LASTINPUTINFO{}))}
	user32.call("GetLastInputInfo", uintptr(unsafe.Pointer(&info)))
	// An injected event may bear a time just ahead of the clock.
	return time.Duration(max(int32(uint32(kernel32.call("GetTickCount").value)-info.DwTime), 0)) * time.Millisecond
}

// SendMouse injects mouse events, with nobody else's in between.
func SendMouse(events ...MOUSEINPUT) error {
	inputs := make([]INPUT, len(events))
	for i, event := range events {
		inputs[i] = INPUT{Type: INPUT_MOUSE, Mi: event}
	}
	return send(inputs)
}

// SendKeys injects keyboard events, with nobody else's in between.
func SendKeys(events []KEYBDINPUT) error {
	inputs := make([]INPUT, len(events))
	for i, event := range events {
		inputs[i].Type = INPUT_KEYBOARD
		*(*KEYBDINPUT)(unsafe.Pointer(&inputs[i].Mi)) = event
	}
	return send(inputs)
}

func send(inputs []INPUT) error {
	sent := user32.call("SendInput", uintptr(len(inputs)), uintptr(unsafe.Pointer(unsafe.SliceData(inputs))), unsafe.Sizeof(INPUT{}))
	if int(uint32(sent.value)) != len(inputs) {
		return sent.failure()
	}
	return nil
}
