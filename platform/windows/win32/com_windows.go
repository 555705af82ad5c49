package win32

import (
	"math"
	"runtime"
	"syscall"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

// KeepMTA keeps the multithreaded apartment alive for the life of the process, so that its
// objects may be kept between calls, and be used and released on any thread.
func KeepMTA() error {
	var cookie uintptr
	return ole32.call("CoIncrementMTAUsage", uintptr(unsafe.Pointer(&cookie))).hresult()
}

// InApartment runs f on a thread that is set up for COM.
func InApartment(kind uintptr, f func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := ole32.call("CoInitializeEx", 0, kind).hresult(); err != nil {
		return err
	}
	defer ole32.call("CoUninitialize")
	return f()
}

// object is one reference to a COM interface. It is released when it is collected, which
// suits the multithreaded apartment; in any other, release must be called.
type object struct {
	this    unsafe.Pointer
	cleanup runtime.Cleanup
}

func method(this unsafe.Pointer, slot int) uintptr {
	return unsafe.Slice(*(**uintptr)(this), slot+1)[slot]
}

func releasePointer(this unsafe.Pointer) {
	_, _, _ = syscall.SyscallN(method(this, IUnknown_Release), uintptr(this))
}

func (o *object) release() {
	o.cleanup.Stop()
	releasePointer(o.this)
}

//go:uintptrescapes
func (o *object) call(slot int, args ...uintptr) error {
	code, _, _ := syscall.SyscallN(method(o.this, slot), append([]uintptr{uintptr(o.this)}, args...)...)
	runtime.KeepAlive(o)
	if int32(code) < 0 {
		return HRESULT(code)
	}
	return nil
}

// errNull is a call that succeeded and gave no object.
const errNull HRESULT = E_NOINTERFACE

// receive adopts the interface that f writes to out.
func receive(f func(out *unsafe.Pointer) error) (*object, error) {
	var this unsafe.Pointer
	if err := f(&this); err != nil {
		return nil, err
	}
	if this == nil {
		return nil, errNull
	}
	o := &object{this: this}
	o.cleanup = runtime.AddCleanup(o, releasePointer, this)
	return o, nil
}

// get calls a method whose last parameter, after args, receives an interface.
//
//go:uintptrescapes
func (o *object) get(slot int, args ...uintptr) (*object, error) {
	return receive(func(out *unsafe.Pointer) error {
		return o.into(slot, args, unsafe.Pointer(out))
	})
}

// into calls a method with out after args. The pin stops out from moving with its stack.
func (o *object) into(slot int, args []uintptr, out unsafe.Pointer) error {
	var pin runtime.Pinner
	pin.Pin(out)
	defer pin.Unpin()
	return o.call(slot, append(args, uintptr(out))...)
}

// text calls a method whose last parameter, after args, receives a BSTR.
//
//go:uintptrescapes
func (o *object) text(slot int, args ...uintptr) (string, error) {
	var bstr *uint16
	if err := o.into(slot, args, unsafe.Pointer(&bstr)); err != nil {
		return "", err
	}
	defer oleaut32.call("SysFreeString", uintptr(unsafe.Pointer(bstr)))
	return windows.UTF16PtrToString(bstr), nil
}

// value calls a method whose last parameter, after args, receives a VARIANT.
//
//go:uintptrescapes
func (o *object) value(slot int, args ...uintptr) (Value, error) {
	var v VARIANT
	if err := o.into(slot, args, unsafe.Pointer(&v)); err != nil {
		return Value{}, err
	}
	defer v.clear()
	return v.read(), nil
}

// items reads a collection that has a length and a getter.
func (o *object) items(lengthSlot, itemSlot int) ([]*object, error) {
	var length int32
	if err := o.call(lengthSlot, uintptr(unsafe.Pointer(&length))); err != nil {
		return nil, err
	}
	var items []*object
	for i := range uintptr(max(length, 0)) {
		item, err := o.get(itemSlot, i)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func guid(text string) *windows.GUID {
	id, _ := windows.GUIDFromString(text) // only constants come here
	return &id
}

func create(class, iid string, server uintptr) (*object, error) {
	return receive(func(out *unsafe.Pointer) error {
		return ole32.call("CoCreateInstance", uintptr(unsafe.Pointer(guid(class))), 0, server, uintptr(unsafe.Pointer(guid(iid))), uintptr(unsafe.Pointer(out))).hresult()
	})
}

// withBSTR lends f a BSTR of text.
func withBSTR(text string, f func(bstr uintptr) error) error {
	units := append(utf16.Encode([]rune(text)), 0)
	bstr, err := oleaut32.call("SysAllocStringLen", uintptr(unsafe.Pointer(&units[0])), uintptr(len(units)-1)).handle()
	if err != nil {
		return err
	}
	defer oleaut32.call("SysFreeString", bstr)
	return f(bstr)
}

func (v *VARIANT) clear() { oleaut32.call("VariantClear", uintptr(unsafe.Pointer(v))) }

// read gives the zero Value for any other type, such as UI Automation's "not supported".
func (v *VARIANT) read() Value {
	switch v.Vt {
	case VT_BOOL:
		return Value{Number: float64(min(uint16(v.LlVal), 1))}
	case VT_I4:
		return Value{Number: float64(int32(v.LlVal))}
	case VT_R8:
		return Value{Number: math.Float64frombits(uint64(v.LlVal))}
	case VT_BSTR:
		return Value{Text: windows.UTF16PtrToString(foreign[uint16](uintptr(v.LlVal)))}
	case VT_ARRAY | VT_I4:
		return numbers[int32](foreign[SAFEARRAY](uintptr(v.LlVal)))
	case VT_ARRAY | VT_R8:
		return numbers[float64](foreign[SAFEARRAY](uintptr(v.LlVal)))
	}
	return Value{}
}

func numbers[T int32 | float64](array *SAFEARRAY) Value {
	var v Value
	if array != nil && array.CDims == 1 {
		for _, n := range unsafe.Slice((*T)(array.PvData), array.Rgsabound[0].CElements) {
			v.Numbers = append(v.Numbers, float64(n))
		}
	}
	return v
}
