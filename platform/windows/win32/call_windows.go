package win32

import (
	"errors"
	"fmt"
	"image"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// The calling conventions here are those of amd64 and arm64: this does not compile for 32 bits.
const _ = unsafe.Sizeof(uintptr(0)) - 8

// library is a DLL that is loaded on first use, from the system folder only.
type library struct {
	dll   *windows.LazyDLL
	procs sync.Map
}

var (
	user32   = &library{dll: windows.NewLazySystemDLL("user32.dll")}
	gdi32    = &library{dll: windows.NewLazySystemDLL("gdi32.dll")}
	kernel32 = &library{dll: windows.NewLazySystemDLL("kernel32.dll")}
	dwmapi   = &library{dll: windows.NewLazySystemDLL("dwmapi.dll")}
	ole32    = &library{dll: windows.NewLazySystemDLL("ole32.dll")}
	oleaut32 = &library{dll: windows.NewLazySystemDLL("oleaut32.dll")}
	oleacc   = &library{dll: windows.NewLazySystemDLL("oleacc.dll")}
	wtsapi32 = &library{dll: windows.NewLazySystemDLL("wtsapi32.dll")}
	shell32  = &library{dll: windows.NewLazySystemDLL("shell32.dll")}
)

// result is what a call returned. A function that this Windows lacks fails like any other.
type result struct {
	name    string
	value   uintptr
	cause   error
	missing bool
}

//go:uintptrescapes
func (l *library) call(name string, args ...uintptr) result {
	known, ok := l.procs.Load(name)
	if !ok {
		known, _ = l.procs.LoadOrStore(name, l.dll.NewProc(name))
	}
	proc := known.(*windows.LazyProc)
	if err := proc.Find(); err != nil {
		return result{name: name, cause: err, missing: true}
	}
	value, _, cause := proc.Call(args...)
	return result{name: name, value: value, cause: cause}
}

// ok reads a BOOL, of which only the low 32 bits are defined.
func (r result) ok() bool { return int32(r.value) != 0 }

// check is the error of a function that returns a BOOL or a count.
func (r result) check() error {
	if r.ok() {
		return nil
	}
	return r.failure()
}

// handle is the result of a function that returns NULL on failure.
func (r result) handle() (uintptr, error) {
	if r.value == 0 {
		return 0, r.failure()
	}
	return r.value, nil
}

// hresult is the error of a function that returns an HRESULT.
func (r result) hresult() error {
	switch {
	case r.missing:
		return r.failure()
	case int32(r.value) < 0:
		return fmt.Errorf("%s: %w", r.name, HRESULT(r.value))
	}
	return nil
}

func (r result) failure() error {
	if errors.Is(r.cause, syscall.Errno(0)) {
		return fmt.Errorf("%s failed", r.name)
	}
	return fmt.Errorf("%s: %w", r.name, r.cause)
}

// signed passes a number that may be negative.
func signed(n int) uintptr { return uintptr(n) }

// byValue passes a POINT: its 8 bytes share one register on both amd64 and arm64.
func byValue(p image.Point) uintptr { return uintptr(uint32(p.X)) | uintptr(uint32(p.Y))<<32 }

// foreign views an address that Windows allocated, which Go's collector never moves.
func foreign[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }
