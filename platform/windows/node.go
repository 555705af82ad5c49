package windows

import (
	"errors"
	"fmt"
	"image"
	"strings"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

// source is one way into a window's elements: UI Automation, or its child windows with MSAA.
type source interface {
	root(win32.HWND) (node, error)
	// at gives what is at a point of a window, then its ancestors. It need not be the
	// innermost, and it is empty when the source cannot tell.
	at(window win32.HWND, p image.Point) ([]node, error)
	// focused is nil when the source cannot tell.
	focused(window win32.HWND) (node, error)
}

// node is one element of a source, as it was when it was fetched.
type node interface {
	facts() facts
	fresh() (node, error)
	children() ([]node, error)
	// text is ErrUnsupported for a node that has none beyond its facts and children.
	text(limit int) (string, error)
	reveal() error
	focus() error
	press() error
	insert(text string, replace bool) error
}

// facts describe a node. The Element's Bounds are on the screen and not clipped.
type facts struct {
	platform.Element
	// window is set when the node is a window, top-level or child.
	window win32.HWND
	// scrolls: its children show only within its bounds.
	scrolls bool
	// frame marks a title bar or a tooltip, which is no part of the content.
	frame bool
	// row is a cell's row, for grids that have no row elements.
	row int
	// address is a page's or a link's.
	address, hints string
	// page: it is a page or a frame, also one that can be edited.
	page bool
	// number is set for what stands at a number within a range.
	number *platform.Range
	// form: it has the role of a web form. busy: it is loading. virtual: it has elements only
	// for the items that it has drawn.
	form, busy, virtual bool
}

var (
	errElementGone = fmt.Errorf("the element is %w; observe the window again", platform.ErrGone)
	errNoAbility   = fmt.Errorf("that is %w by this element; use the pointer and the keys", platform.ErrUnsupported)
)

// translate turns a COM failure into the error that callers tell apart.
func translate(err error) error {
	// These are Win32 errors as HRESULTs: the server has gone, no such window, timed out.
	const serverUnavailable, invalidWindow, timedOut = 0x800706BA, 0x80070578, 0x800705B4
	code, _ := errors.AsType[win32.HRESULT](err)
	switch code {
	case win32.UIA_E_ELEMENTNOTAVAILABLE, win32.RPC_E_DISCONNECTED, win32.CO_E_OBJNOTCONNECTED, serverUnavailable, invalidWindow:
		return errElementGone
	case win32.UIA_E_TIMEOUT, timedOut:
		return errFrozen
	case win32.E_NOTIMPL, win32.E_NOINTERFACE, win32.DISP_E_MEMBERNOTFOUND, win32.UIA_E_NOTSUPPORTED, win32.UIA_E_INVALIDOPERATION:
		return errNoAbility
	}
	return err
}

// unixLines turns the line ends of edit controls (CR LF) and rich text (CR) into "\n".
func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// when gives flag if it holds, and no flag otherwise.
func when(holds bool, flag platform.State) platform.State {
	if holds {
		return flag
	}
	return 0
}
