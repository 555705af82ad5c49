package win32

import (
	"bytes"
	"unsafe"

	"golang.org/x/sys/windows"
)

// OpenClipboard opens the clipboard for this thread, with owner as its owner if it is emptied.
func OpenClipboard(owner HWND) error { return user32.call("OpenClipboard", uintptr(owner)).check() }

// CloseClipboard ends OpenClipboard.
func CloseClipboard() { user32.call("CloseClipboard") }

// EmptyClipboard drops every format.
func EmptyClipboard() error { return user32.call("EmptyClipboard").check() }

// ClipboardOwner is GetClipboardOwner.
func ClipboardOwner() HWND { return HWND(user32.call("GetClipboardOwner").value) }

// ClipboardFormats lists the formats on offer, the best first.
func ClipboardFormats() []uint32 {
	var formats []uint32
	for format := uint32(0); ; formats = append(formats, format) {
		if format = uint32(user32.call("EnumClipboardFormats", uintptr(format)).value); format == 0 {
			return formats
		}
	}
}

// NamedFormat is RegisterClipboardFormatW.
func NamedFormat(name string) uint32 {
	return uint32(user32.call("RegisterClipboardFormatW", uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(name)))).value)
}

// ClipboardData copies a format that is held in plain memory. It is nil if there is none.
func ClipboardData(format uint32) []byte {
	memory := user32.call("GetClipboardData", uintptr(format)).value
	if memory == 0 {
		return nil
	}
	address := kernel32.call("GlobalLock", memory).value
	if address == 0 {
		return nil
	}
	defer kernel32.call("GlobalUnlock", memory)
	return bytes.Clone(unsafe.Slice(foreign[byte](address), kernel32.call("GlobalSize", memory).value))
}

// SetClipboardData offers data, which must not be empty.
func SetClipboardData(format uint32, data []byte) error {
	memory, err := kernel32.call("GlobalAlloc", GMEM_MOVEABLE, uintptr(len(data))).handle()
	if err != nil {
		return err
	}
	address, err := kernel32.call("GlobalLock", memory).handle()
	if err == nil {
		copy(unsafe.Slice(foreign[byte](address), len(data)), data)
		kernel32.call("GlobalUnlock", memory)
		_, err = user32.call("SetClipboardData", uintptr(format), memory).handle()
	}
	if err != nil {
		kernel32.call("GlobalFree", memory)
	}
	return err
}

// PromiseClipboardData offers a format that the owner supplies on WM_RENDERFORMAT.
func PromiseClipboardData(format uint32) { user32.call("SetClipboardData", uintptr(format), 0) }
