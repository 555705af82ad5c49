package win32

import (
	"image"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Text gives up to limit UTF-16 units of a control's text.
func (h HWND) Text(limit int) (string, error) {
	length, err := h.Send(WM_GETTEXTLENGTH, 0, 0)
	if err != nil || length <= 0 {
		return "", err
	}
	text := make([]uint16, min(length, limit)+1)
	_, err = h.Send(WM_GETTEXT, uintptr(len(text)), uintptr(unsafe.Pointer(&text[0])))
	return windows.UTF16ToString(text), err
}

// SelectAll selects the whole of an edit control.
func (h HWND) SelectAll() error {
	_, err := h.Send(EM_SETSEL, 0, signed(-1))
	return err
}

// Selection gives the ends of an edit control's selection, in UTF-16 units.
func (h HWND) Selection() (start, end int, err error) {
	var from, to uint32
	_, err = h.Send(EM_GETSEL, uintptr(unsafe.Pointer(&from)), uintptr(unsafe.Pointer(&to)))
	return int(from), int(to), err
}

// ReplaceSelection puts text in place of an edit control's selection, as a step that can be undone.
func (h HWND) ReplaceSelection(text string) error {
	units, err := windows.UTF16PtrFromString(text)
	if err != nil {
		return err
	}
	_, err = h.Send(EM_REPLACESEL, 1, uintptr(unsafe.Pointer(units)))
	return err
}

// ItemText gives the text of a list box's item.
func (h HWND) ItemText(index int) (string, error) {
	length, err := h.Send(LB_GETTEXTLEN, uintptr(index), 0)
	if err != nil || length <= 0 {
		return "", err
	}
	// LB_GETTEXT takes no size, and the item may be replaced between the two messages.
	const spare = 1 << 15
	text := make([]uint16, length+spare)
	_, err = h.Send(LB_GETTEXT, uintptr(index), uintptr(unsafe.Pointer(&text[0])))
	return windows.UTF16ToString(text), err
}

// ItemRect gives the place of a list box's item within the client area.
func (h HWND) ItemRect(index int) (image.Rectangle, error) {
	var r RECT
	_, err := h.Send(LB_GETITEMRECT, uintptr(index), uintptr(unsafe.Pointer(&r)))
	return r.Rectangle(), err
}
