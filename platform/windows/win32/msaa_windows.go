package win32

import (
	"unsafe"
)

// maxChildren bounds what is asked of an object that claims millions, as a grid may.
const maxChildren = 10_000

type accessible struct {
	*object
	child int32
}

// Accessible gives the MSAA object for a part of h, such as OBJID_CLIENT.
func (h HWND) Accessible(part int) (Accessible, error) {
	o, err := receive(func(out *unsafe.Pointer) error {
		return oleacc.call("AccessibleObjectFromWindow", uintptr(h), signed(part), uintptr(unsafe.Pointer(guid(IID_IAccessible))), uintptr(unsafe.Pointer(out))).hresult()
	})
	if err != nil {
		return nil, err
	}
	return accessible{o, CHILDID_SELF}, nil
}

// id makes the copy that a VARIANT parameter points to. The callee may change it.
func (a accessible) id() *VARIANT { return &VARIANT{Vt: VT_I4, LlVal: int64(a.child)} }

func (a accessible) Describe() (Description, error) {
	role, err := a.value(IAccessible_get_accRole, uintptr(unsafe.Pointer(a.id())))
	if err != nil {
		return Description{}, err
	}
	state, err := a.value(IAccessible_get_accState, uintptr(unsafe.Pointer(a.id())))
	if err != nil {
		return Description{}, err
	}
	d := Description{Role: uint32(role.Number), State: uint32(int32(state.Number))}
	// The rest are optional: an object without one answers with an error.
	d.Name, _ = a.text(IAccessible_get_accName, uintptr(unsafe.Pointer(a.id())))
	d.Value, _ = a.text(IAccessible_get_accValue, uintptr(unsafe.Pointer(a.id())))
	d.Shortcut, _ = a.text(IAccessible_get_accKeyboardShortcut, uintptr(unsafe.Pointer(a.id())))
	d.DefaultAction, _ = a.text(IAccessible_get_accDefaultAction, uintptr(unsafe.Pointer(a.id())))
	var x, y, width, height int32
	_ = a.call(IAccessible_accLocation, uintptr(unsafe.Pointer(&x)), uintptr(unsafe.Pointer(&y)),
		uintptr(unsafe.Pointer(&width)), uintptr(unsafe.Pointer(&height)), uintptr(unsafe.Pointer(a.id())))
	d.Location = RECT{x, y, x + width, y + height}.Rectangle()
	return d, nil
}

func (a accessible) Children() ([]Accessible, error) {
	if a.child != CHILDID_SELF {
		return nil, nil
	}
	var count int32
	if err := a.call(IAccessible_get_accChildCount, uintptr(unsafe.Pointer(&count))); err != nil || count <= 0 {
		return nil, err
	}
	found := make([]VARIANT, min(count, maxChildren))
	if err := oleacc.call("AccessibleChildren", uintptr(a.this), 0, uintptr(len(found)), uintptr(unsafe.Pointer(&found[0])), uintptr(unsafe.Pointer(&count))).hresult(); err != nil {
		return nil, err
	}
	var children []Accessible
	for i := range found[:count] {
		switch v := &found[i]; {
		case v.Vt == VT_I4:
			children = append(children, accessible{a.object, int32(v.LlVal)})
		case v.Vt == VT_DISPATCH && v.LlVal != 0:
			dispatch := object{this: unsafe.Pointer(foreign[uintptr](uintptr(v.LlVal)))}
			if o, err := dispatch.get(IUnknown_QueryInterface, uintptr(unsafe.Pointer(guid(IID_IAccessible)))); err == nil {
				children = append(children, accessible{o, CHILDID_SELF})
			}
		}
		found[i].clear()
	}
	return children, nil
}

func (a accessible) TakeFocus() error {
	return a.call(IAccessible_accSelect, SELFLAG_TAKEFOCUS, uintptr(unsafe.Pointer(a.id())))
}

func (a accessible) DoDefaultAction() error {
	return a.call(IAccessible_accDoDefaultAction, uintptr(unsafe.Pointer(a.id())))
}

func (a accessible) SetValue(text string) error {
	return withBSTR(text, func(bstr uintptr) error {
		return a.call(IAccessible_put_accValue, uintptr(unsafe.Pointer(a.id())), bstr)
	})
}
