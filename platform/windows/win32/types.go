// Package win32 holds deskhand's raw bindings to 64-bit Windows, and no decisions.
// Constants, structures, functions and methods keep their C names, which lets
// headers_test.go compare them with the published headers. Files without a _windows suffix
// build everywhere, so that the logic above them can be tested against fakes.
package win32

import (
	"fmt"
	"image"
	"unsafe"
)

// HWND is a window, top-level or child.
type HWND uintptr

// HRESULT is a failed COM call's code.
type HRESULT uint32

func (h HRESULT) Error() string { return fmt.Sprintf("HRESULT 0x%08X", uint32(h)) }

// Value is what a VARIANT held. A boolean is the Number 0 or 1.
type Value struct {
	Text    string
	Number  float64
	Numbers []float64
}

// Automation is UI Automation's entry point. Every Element comes with its properties cached.
type Automation interface {
	FromHandle(HWND) (Element, error)
	FromPoint(image.Point) (Element, error)
	Focused() (Element, error)
}

// Element is a UI Automation element. Only Property is answered without asking its application.
type Element interface {
	Property(id int32) Value
	Refresh() (Element, error)
	// Parent is nil for the desktop.
	Parent() (Element, error)
	Children() ([]Element, error)
	SetFocus() error
	Do(Action) error
	SetValue(text string) error
	DocumentText(limit int) (string, error)
	VisibleText() (string, error)
	SetNumber(number float64) error
	DocumentRange() (TextRange, error)
	Selection() ([]TextRange, error)
}

// TextRange is a stretch of an element's text.
type TextRange interface {
	Clone() (TextRange, error)
	Text(limit int) (string, error)
	MoveEnd(characters int) error
	// MoveTo puts one endpoint where one of another range is.
	MoveTo(endpoint uintptr, other TextRange, itsEndpoint uintptr) error
	Select() error
	ScrollIntoView() error
	// Rectangles has the left, top, width and height of each line that is on screen.
	Rectangles() ([]float64, error)
}

// Action is a pattern's method that takes no argument.
type Action struct {
	pattern uintptr
	iid     string
	slot    int
}

// The actions.
var (
	Invoke          = Action{UIA_InvokePatternId, IID_IUIAutomationInvokePattern, IUIAutomationInvokePattern_Invoke}
	Toggle          = Action{UIA_TogglePatternId, IID_IUIAutomationTogglePattern, IUIAutomationTogglePattern_Toggle}
	Select          = Action{UIA_SelectionItemPatternId, IID_IUIAutomationSelectionItemPattern, IUIAutomationSelectionItemPattern_Select}
	Expand          = Action{UIA_ExpandCollapsePatternId, IID_IUIAutomationExpandCollapsePattern, IUIAutomationExpandCollapsePattern_Expand}
	Collapse        = Action{UIA_ExpandCollapsePatternId, IID_IUIAutomationExpandCollapsePattern, IUIAutomationExpandCollapsePattern_Collapse}
	ScrollIntoView  = Action{UIA_ScrollItemPatternId, IID_IUIAutomationScrollItemPattern, IUIAutomationScrollItemPattern_ScrollIntoView}
	DoDefaultAction = Action{UIA_LegacyIAccessiblePatternId, IID_IUIAutomationLegacyIAccessiblePattern, IUIAutomationLegacyIAccessiblePattern_DoDefaultAction}
)

// Accessible is an MSAA object, or a simple child of one.
type Accessible interface {
	Describe() (Description, error)
	Children() ([]Accessible, error)
	TakeFocus() error
	DoDefaultAction() error
	SetValue(text string) error
}

// Description is what an MSAA object says of itself.
type Description struct {
	Role, State                          uint32
	Name, Value, Shortcut, DefaultAction string
	Location                             image.Rectangle
}

// KeyEvent is one keyboard event. Without a Key it carries the UTF-16 unit Char.
type KeyEvent struct {
	Key, Char uint16
	Up        bool
}

// The C structures. A field has its C name with a capital; blank ones are unused or padding.
//
//nolint:revive // C names
type (
	POINT struct{ X, Y int32 }
	RECT  struct{ Left, Top, Right, Bottom int32 }

	MSG struct {
		Hwnd           HWND
		Message        uint32
		WParam, LParam uintptr
		Time           uint32
		Pt             POINT
	}
	WNDCLASSEXW struct {
		CbSize, Style                            uint32
		LpfnWndProc                              uintptr
		CbClsExtra, CbWndExtra                   int32
		HInstance, HIcon, HCursor, HbrBackground uintptr
		LpszMenuName, LpszClassName              *uint16
		HIconSm                                  uintptr
	}
	WINDOWPLACEMENT struct {
		Length, Flags, ShowCmd       uint32
		PtMinPosition, PtMaxPosition POINT
		RcNormalPosition             RECT
	}
	TITLEBARINFO struct {
		CbSize     uint32
		RcTitleBar RECT
		Rgstate    [6]uint32
	}
	GUITHREADINFO struct {
		CbSize, Flags                                                              uint32
		HwndActive, HwndFocus, HwndCapture, HwndMenuOwner, HwndMoveSize, HwndCaret HWND
		RcCaret                                                                    RECT
	}
	BITMAPINFOHEADER struct {
		BiSize                           uint32
		BiWidth, BiHeight                int32
		BiPlanes, BiBitCount             uint16
		BiCompression, BiSizeImage       uint32
		BiXPelsPerMeter, BiYPelsPerMeter int32
		BiClrUsed, BiClrImportant        uint32
	}
	MOUSEINPUT struct {
		Dx, Dy                   int32
		MouseData, DwFlags, Time uint32
		DwExtraInfo              uintptr
	}
	KEYBDINPUT struct {
		WVk, WScan    uint16
		DwFlags, Time uint32
		DwExtraInfo   uintptr
	}
	// INPUT's Mi is a union, of which MOUSEINPUT is the largest member.
	INPUT struct {
		Type uint32
		Mi   MOUSEINPUT
	}
	// VARIANT's LlVal is a union. At 24 bytes, a VARIANT "by value" travels as a pointer to
	// a copy, on amd64 (over 8 bytes) and on arm64 (over 16) alike.
	VARIANT struct {
		Vt    uint16
		_     [3]uint16
		LlVal int64
		_     uintptr
	}
	// WTSINFOEXW is only the start of one, with its union's fields written out.
	WTSINFOEXW struct {
		Level, _, _, _, SessionFlags uint32
	}
	SAFEARRAYBOUND struct {
		CElements uint32
		LLbound   int32
	}
	SAFEARRAY struct {
		CDims, FFeatures   uint16
		CbElements, CLocks uint32
		PvData             unsafe.Pointer
		Rgsabound          [1]SAFEARRAYBOUND
	}
)

// Rectangle converts r.
func (r RECT) Rectangle() image.Rectangle {
	return image.Rect(int(r.Left), int(r.Top), int(r.Right), int(r.Bottom))
}

// LoopClass is the class of every window that a deskhand process makes for itself.
const LoopClass = "DeskhandOverlay"

// LASTINPUTINFO is what GetLastInputInfo fills in.
type LASTINPUTINFO struct {
	CbSize uint32
	DwTime uint32
}
