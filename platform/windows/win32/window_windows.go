package win32

import (
	"image"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A process can make only so many callbacks, so all enumerations share one.
var (
	enumerating sync.Mutex
	enumerated  []HWND
	collect     = sync.OnceValue(func() uintptr {
		return windows.NewCallback(func(h HWND, _ uintptr) uintptr {
			enumerated = append(enumerated, h)
			return 1
		})
	})
)

// TopLevel lists the top-level windows, the topmost first.
func TopLevel() []HWND {
	enumerating.Lock()
	defer enumerating.Unlock()
	enumerated = nil
	user32.call("EnumWindows", collect(), 0)
	return enumerated
}

// maxTopLevel is ten times a busy desktop's windows, and ends a search among some that keep changing places.
const maxTopLevel = 5000

// EveryTopLevel also finds the windows that Windows keeps from TopLevel, such as Start's. It asks for
// one after another, so it may miss or repeat one that moves meanwhile.
func EveryTopLevel() (all []HWND) {
	for h := uintptr(0); len(all) < maxTopLevel; all = append(all, HWND(h)) {
		if h = user32.call("FindWindowExW", 0, h, 0, 0).value; h == 0 {
			break
		}
	}
	return all
}

// Children lists h's own children, the topmost first, which in a dialog is the tab order.
func (h HWND) Children() []HWND {
	enumerating.Lock()
	defer enumerating.Unlock()
	enumerated = nil
	user32.call("EnumChildWindows", uintptr(h), collect(), 0)
	var children []HWND
	for _, descendant := range enumerated {
		if descendant.Ancestor(GA_PARENT) == h {
			children = append(children, descendant)
		}
	}
	return children
}

// SetDPIAwareness is SetProcessDpiAwarenessContext.
func SetDPIAwareness(context int) error {
	return user32.call("SetProcessDpiAwarenessContext", signed(context)).check()
}

// Metric is GetSystemMetrics.
func Metric(index uintptr) int { return int(int32(user32.call("GetSystemMetrics", index).value)) }

// VirtualScreen is the box round all monitors. It starts below 0,0 when one is left of or
// above the primary.
func VirtualScreen() image.Rectangle {
	corner := image.Pt(Metric(SM_XVIRTUALSCREEN), Metric(SM_YVIRTUALSCREEN))
	return image.Rect(0, 0, Metric(SM_CXVIRTUALSCREEN), Metric(SM_CYVIRTUALSCREEN)).Add(corner)
}

// InputDesktop names the desktop that has the keyboard. It fails on the secure desktop.
func InputDesktop() (string, error) {
	desktop, err := user32.call("OpenInputDesktop", 0, 0, DESKTOP_READOBJECTS).handle()
	if err != nil {
		return "", err
	}
	defer user32.call("CloseDesktop", desktop)
	return objectName(desktop), nil
}

// SessionLocked is false also where Windows does not say.
func SessionLocked() bool {
	var info *WTSINFOEXW
	var size uint32
	if !wtsapi32.call("WTSQuerySessionInformationW", 0, WTS_CURRENT_SESSION, WTSSessionInfoEx, uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&size))).ok() {
		return false
	}
	defer windows.WTSFreeMemory(uintptr(unsafe.Pointer(info)))
	return uintptr(size) >= unsafe.Sizeof(*info) && info.Level == 1 && info.SessionFlags == WTS_SESSIONSTATE_LOCK
}

// OwnDesktop names the desktop that this process is on.
func OwnDesktop() string {
	return objectName(user32.call("GetThreadDesktop", uintptr(windows.GetCurrentThreadId())).value)
}

func objectName(object uintptr) string {
	var name [windows.MAX_PATH]uint16
	user32.call("GetUserObjectInformationW", object, UOI_NAME, uintptr(unsafe.Pointer(&name)), unsafe.Sizeof(name), 0)
	return windows.UTF16ToString(name[:])
}

// Foreground is GetForegroundWindow.
func Foreground() HWND { return HWND(user32.call("GetForegroundWindow").value) }

// WindowFromPoint gives the innermost window at a point of the screen.
func WindowFromPoint(p image.Point) HWND {
	return HWND(user32.call("WindowFromPoint", byValue(p)).value)
}

// ChildAt gives h's child at a point of the screen, looking through group boxes, or h itself.
func (h HWND) ChildAt(p image.Point) HWND {
	return HWND(user32.call("RealChildWindowFromPoint", uintptr(h), byValue(p.Sub(h.Client().Min))).value)
}

// Exists is IsWindow.
func (h HWND) Exists() bool { return user32.call("IsWindow", uintptr(h)).ok() }

// Visible is IsWindowVisible.
func (h HWND) Visible() bool { return user32.call("IsWindowVisible", uintptr(h)).ok() }

// Hung is IsHungAppWindow: it has read no message for five seconds.
func (h HWND) Hung() bool { return user32.call("IsHungAppWindow", uintptr(h)).ok() }

// HasMenu reports whether a top-level window has a classic menu bar.
func (h HWND) HasMenu() bool { return user32.call("GetMenu", uintptr(h)).value != 0 }

// Related is GetWindow.
func (h HWND) Related(how uintptr) HWND { return HWND(user32.call("GetWindow", uintptr(h), how).value) }

// Ancestor is GetAncestor.
func (h HWND) Ancestor(which uintptr) HWND {
	return HWND(user32.call("GetAncestor", uintptr(h), which).value)
}

// Long is GetWindowLongW.
func (h HWND) Long(index int) uint32 {
	return uint32(user32.call("GetWindowLongW", uintptr(h), signed(index)).value)
}

// Creator is GetWindowThreadProcessId.
func (h HWND) Creator() (thread, pid uint32) {
	thread = uint32(user32.call("GetWindowThreadProcessId", uintptr(h), uintptr(unsafe.Pointer(&pid))).value)
	return thread, pid
}

// Class is GetClassNameW.
func (h HWND) Class() string {
	var name [257]uint16 // the longest that can be registered, and its end
	user32.call("GetClassNameW", uintptr(h), uintptr(unsafe.Pointer(&name)), uintptr(len(name)))
	return windows.UTF16ToString(name[:])
}

// Title is InternalGetWindowText, which never waits for the window.
func (h HWND) Title() string {
	var title [1024]uint16
	user32.call("InternalGetWindowText", uintptr(h), uintptr(unsafe.Pointer(&title)), uintptr(len(title)))
	return windows.UTF16ToString(title[:])
}

// Rect is GetWindowRect, which includes the invisible resizing border.
func (h HWND) Rect() image.Rectangle {
	var r RECT
	user32.call("GetWindowRect", uintptr(h), uintptr(unsafe.Pointer(&r)))
	return r.Rectangle()
}

// Frame is what is really drawn of a top-level window.
func (h HWND) Frame() image.Rectangle {
	var r RECT
	if dwmapi.call("DwmGetWindowAttribute", uintptr(h), DWMWA_EXTENDED_FRAME_BOUNDS, uintptr(unsafe.Pointer(&r)), unsafe.Sizeof(r)).hresult() != nil {
		return h.Rect()
	}
	return r.Rectangle()
}

// Cloaked reports a window that counts as visible and is not drawn: a suspended Store app,
// or one on another virtual desktop.
func (h HWND) Cloaked() bool {
	var cloaked uint32
	dwmapi.call("DwmGetWindowAttribute", uintptr(h), DWMWA_CLOAKED, uintptr(unsafe.Pointer(&cloaked)), unsafe.Sizeof(cloaked))
	return cloaked != 0
}

// Client is the client area, on the screen.
func (h HWND) Client() image.Rectangle {
	var r RECT
	user32.call("GetClientRect", uintptr(h), uintptr(unsafe.Pointer(&r)))
	// Mapping both corners at once is right for right-to-left windows too.
	user32.call("MapWindowPoints", uintptr(h), 0, uintptr(unsafe.Pointer(&r)), 2)
	return r.Rectangle()
}

// TitleBar is the title bar, on the screen.
func (h HWND) TitleBar() image.Rectangle {
	info := TITLEBARINFO{CbSize: uint32(unsafe.Sizeof(TITLEBARINFO{}))}
	user32.call("GetTitleBarInfo", uintptr(h), uintptr(unsafe.Pointer(&info)))
	return info.RcTitleBar.Rectangle()
}

// NormalRect is where a minimised window will be restored to.
func (h HWND) NormalRect() image.Rectangle {
	placement := WINDOWPLACEMENT{Length: uint32(unsafe.Sizeof(WINDOWPLACEMENT{}))}
	user32.call("GetWindowPlacement", uintptr(h), uintptr(unsafe.Pointer(&placement)))
	return placement.RcNormalPosition.Rectangle()
}

// ThreadInfo is GetGUIThreadInfo for h's thread.
func (h HWND) ThreadInfo() GUITHREADINFO {
	info := GUITHREADINFO{CbSize: uint32(unsafe.Sizeof(GUITHREADINFO{}))}
	if thread, _ := h.Creator(); thread != 0 {
		user32.call("GetGUIThreadInfo", uintptr(thread), uintptr(unsafe.Pointer(&info)))
	}
	return info
}

// Show is ShowWindowAsync.
func (h HWND) Show(how uintptr) { user32.call("ShowWindowAsync", uintptr(h), how) }

// Place is SetWindowPos.
func (h HWND) Place(after int, r image.Rectangle, flags uintptr) error {
	return user32.call("SetWindowPos", uintptr(h), signed(after), signed(r.Min.X), signed(r.Min.Y), signed(r.Dx()), signed(r.Dy()), flags).check()
}

// SetForeground is SetForegroundWindow.
func (h HWND) SetForeground() bool { return user32.call("SetForegroundWindow", uintptr(h)).ok() }

// SetFocus works only within SharingInput.
func (h HWND) SetFocus() { user32.call("SetFocus", uintptr(h)) }

// SharingInput runs f on a thread that shares the input state of h's.
func (h HWND) SharingInput(f func()) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var message MSG // peeking gives this thread the queue that attaching needs
	user32.call("PeekMessageW", uintptr(unsafe.Pointer(&message)), 0, 0, 0, 0)
	own := uintptr(windows.GetCurrentThreadId())
	other, _ := h.Creator()
	if err := user32.call("AttachThreadInput", own, uintptr(other), 1).check(); err != nil {
		return err
	}
	defer user32.call("AttachThreadInput", own, uintptr(other), 0)
	f()
	return nil
}

// Post is PostMessageW.
func (h HWND) Post(message uint32, wParam, lParam uintptr) error {
	return user32.call("PostMessageW", uintptr(h), uintptr(message), wParam, lParam).check()
}

// messageWait is how long a window may take over a message before it counts as frozen.
const messageWait = 2 * time.Second

// Send is SendMessageTimeoutW.
//
//go:uintptrescapes
func (h HWND) Send(message uint32, wParam, lParam uintptr) (int, error) {
	var answer int
	_, err := user32.call("SendMessageTimeoutW", uintptr(h), uintptr(message), wParam, lParam,
		SMTO_ABORTIFHUNG|SMTO_ERRORONEXIT, uintptr(messageWait.Milliseconds()), uintptr(unsafe.Pointer(&answer))).handle()
	return answer, err
}
