package win32

import (
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Handler sees a window's messages, and reports whether it dealt with one.
type Handler func(message uint32, wParam uintptr) bool

// Loop is a window of this process, with a thread of its own to read its messages.
type Loop struct {
	Window HWND
	handle Handler
	calls  chan func()
	ended  chan struct{}
}

// Callbacks are never freed, so there is one of each kind, and these find its receiver.
var (
	loops sync.Map // HWND to *Loop
	hooks sync.Map // hook handle to func(HWND, int32)

	loopClass = sync.OnceValues(func() (uintptr, error) {
		class := WNDCLASSEXW{
			CbSize:        uint32(unsafe.Sizeof(WNDCLASSEXW{})),
			LpfnWndProc:   windows.NewCallback(dispatch),
			HInstance:     kernel32.call("GetModuleHandleW", 0).value,
			LpszClassName: windows.StringToUTF16Ptr(LoopClass),
		}
		registered := user32.call("RegisterClassExW", uintptr(unsafe.Pointer(&class)))
		registered.value = uintptr(uint16(registered.value))
		return registered.handle()
	})
	hookCallback = sync.OnceValue(func() uintptr {
		return windows.NewCallback(func(hook, _ uintptr, h HWND, object, _, _, _ uintptr) uintptr {
			if notify, ok := hooks.Load(hook); ok {
				notify.(func(HWND, int32))(h, int32(object))
			}
			return 0
		})
	})
)

// StartLoop makes a hidden pop-up window. handle may be nil.
func StartLoop(exStyle uintptr, handle Handler) (*Loop, error) {
	class, err := loopClass()
	if err != nil {
		return nil, err
	}
	l := &Loop{handle: handle, calls: make(chan func()), ended: make(chan struct{})}
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // for good: the thread, its window and its hooks end together
		defer close(l.ended)
		window, err := user32.call("CreateWindowExW", exStyle, class, 0, WS_POPUP, 0, 0, 0, 0, 0, 0, kernel32.call("GetModuleHandleW", 0).value, 0).handle()
		if err != nil {
			started <- err
			return
		}
		l.Window = HWND(window)
		loops.Store(l.Window, l)
		defer loops.Delete(l.Window)
		started <- nil
		var message MSG
		for int32(user32.call("GetMessageW", uintptr(unsafe.Pointer(&message)), 0, 0, 0).value) > 0 {
			user32.call("DispatchMessageW", uintptr(unsafe.Pointer(&message)))
		}
	}()
	return l, <-started
}

func dispatch(h HWND, message, wParam, lParam uintptr) uintptr {
	if found, ok := loops.Load(h); ok {
		switch l := found.(*Loop); {
		case uint32(message) == WM_APP && wParam == uintptr(h): // anyone may broadcast WM_APP
			(<-l.calls)()
			return 0
		case uint32(message) == WM_DESTROY:
			user32.call("PostQuitMessage", 0)
			return 0
		case l.handle != nil && l.handle(uint32(message), wParam):
			return 0
		}
	}
	return user32.call("DefWindowProcW", uintptr(h), message, wParam, lParam).value
}

// Do runs f on the loop's thread and waits for it. After Close it does nothing.
func (l *Loop) Do(f func()) {
	if l.Window.Post(WM_APP, uintptr(l.Window), 0) != nil {
		return
	}
	done := make(chan struct{})
	select {
	case l.calls <- func() { defer close(done); f() }:
		<-done
	case <-l.ended:
	}
}

// Close destroys the window and ends the thread.
func (l *Loop) Close() {
	if l.Window.Post(WM_CLOSE, 0, 0) == nil {
		<-l.ended
	}
}

// Hook calls notify, on the loop's thread, with the window and object id of each of a
// process's events from first to last.
func (l *Loop) Hook(first, last uintptr, pid uint32, notify func(h HWND, object int32)) (unhook func(), err error) {
	var hook uintptr
	l.Do(func() {
		hook, err = user32.call("SetWinEventHook", first, last, 0, hookCallback(), uintptr(pid), 0, WINEVENT_OUTOFCONTEXT).handle()
		if err == nil {
			hooks.Store(hook, notify)
		}
	})
	return func() {
		l.Do(func() {
			user32.call("UnhookWinEvent", hook)
			hooks.Delete(hook)
		})
	}, err
}
