package macos

import (
	"sync"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
)

func (*native) retain(e element)        { cf.CFRetain(ref(e)) }
func (*native) release(e element)       { drop(ref(e)) }
func (*native) equal(a, b element) bool { return cf.CFEqual(ref(a), ref(b)) }
func (*native) hash(e element) uintptr  { return uintptr(cf.CFHash(ref(e))) }

func (*native) application(pid int) element {
	if pid == 0 {
		return ax.AXUIElementCreateSystemWide()
	}
	return ax.AXUIElementCreateApplication(int32(pid))
}

// setMessagingTimeout sets it on the system-wide element, which makes it hold for all.
func (n *native) setMessagingTimeout(d time.Duration) {
	all := n.application(0)
	defer n.release(all)
	ax.AXUIElementSetMessagingTimeout(all, float32(d.Seconds()))
}

func (*native) attributes(e element, names []string) ([]value, axError) {
	defer pool()()
	keys := make([]ref, len(names))
	for i, name := range names {
		keys[i] = literal(name)
	}
	list := newArray(keys)
	defer drop(list)
	var answer ref
	if code := ax.AXUIElementCopyMultipleAttributeValues(e, list, 0, &answer); code != kAXErrorSuccess {
		return nil, code
	}
	defer drop(answer)
	items := itemsOf(answer)
	if len(items) != len(names) {
		return nil, kAXErrorAttributeUnsupported
	}
	// An attribute that could not be read has an AXError in its place. Callers put the one that
	// every element has first, so its failure is the element's.
	if is(items[0], ax.AXValueGetTypeID) {
		var code axError
		ax.AXValueGetValue(items[0], kAXValueTypeAXError, unsafe.Pointer(&code))
		if code == kAXErrorInvalidUIElement || code == kAXErrorCannotComplete || code == kAXErrorAPIDisabled {
			return nil, code
		}
	}
	values := make([]value, len(items))
	for i, item := range items {
		values[i] = decode(item)
	}
	return values, kAXErrorSuccess
}

// decode retains the elements that it finds, and nothing else.
func decode(r ref) (v value) {
	switch {
	case is(r, cf.CFStringGetTypeID):
		return value{kind: textValue, text: unitsOf(r)}
	case is(r, cf.CFURLGetTypeID):
		return value{kind: textValue, text: unitsOf(cf.CFURLGetString(r))}
	case is(r, ax.AXValueGetTypeID):
		switch kind := ax.AXValueGetType(r); {
		case kind == kAXValueTypeCGPoint && ax.AXValueGetValue(r, kind, unsafe.Pointer(&v.point)):
			v.kind = pointValue
		case kind == kAXValueTypeCGSize && ax.AXValueGetValue(r, kind, unsafe.Pointer(&v.size)):
			v.kind = sizeValue
		case kind == kAXValueTypeCFRange && ax.AXValueGetValue(r, kind, unsafe.Pointer(&v.span)):
			v.kind = rangeValue
		}
	case is(r, cf.CFBooleanGetTypeID):
		return value{kind: boolValue, number: numberOf(r)}
	case is(r, cf.CFNumberGetTypeID):
		return value{kind: numberValue, number: numberOf(r)}
	case is(r, ax.AXUIElementGetTypeID):
		return value{kind: elementsValue, elements: []element{element(cf.CFRetain(r))}}
	case is(r, cf.CFArrayGetTypeID):
		v.kind = elementsValue
		for _, item := range itemsOf(r) {
			if is(item, ax.AXUIElementGetTypeID) {
				v.elements = append(v.elements, element(cf.CFRetain(item)))
			} else if word := unitsOf(item); word != nil { // A list of classes becomes one text.
				v.text = append(append(v.text, word...), ' ')
			}
		}
	}
	return v
}

// encode gives a ref that the caller releases.
func encode(v value) ref {
	switch v.kind {
	case textValue:
		return newString(v.text)
	case numberValue:
		return cf.CFNumberCreate(0, kCFNumberFloat64Type, &v.number)
	case pointValue:
		return ax.AXValueCreate(kAXValueTypeCGPoint, unsafe.Pointer(&v.point))
	case sizeValue:
		return ax.AXValueCreate(kAXValueTypeCGSize, unsafe.Pointer(&v.size))
	case rangeValue:
		return ax.AXValueCreate(kAXValueTypeCFRange, unsafe.Pointer(&v.span))
	}
	if v.number != 0 {
		return cf.CFRetain(ref(cf.True))
	}
	return cf.CFRetain(ref(cf.False))
}

func (*native) settable(e element, name string) (ok bool, code axError) {
	code = ax.AXUIElementIsAttributeSettable(e, literal(name), &ok)
	return ok, code
}

func (*native) set(e element, name string, v value) axError {
	to := encode(v)
	defer drop(to)
	return ax.AXUIElementSetAttributeValue(e, literal(name), to)
}

func (*native) actions(e element) (names []string, code axError) {
	defer pool()()
	var list ref
	code = ax.AXUIElementCopyActionNames(e, &list)
	defer drop(list)
	for _, name := range itemsOf(list) {
		names = append(names, stringOf(name))
	}
	return names, code
}

func (*native) perform(e element, action string) axError {
	return ax.AXUIElementPerformAction(e, literal(action))
}

func (*native) elementAt(app element, p point) (e element, code axError) {
	code = ax.AXUIElementCopyElementAtPosition(app, float32(p.X), float32(p.Y), &e)
	return e, code
}

func (*native) pidOf(e element) int {
	var pid int32
	ax.AXUIElementGetPid(e, &pid)
	return int(pid)
}

func (*native) surfaceOf(e element) (number uint32) {
	if ax.GetWindow == nil || ax.GetWindow(e, &number) != kAXErrorSuccess {
		return 0
	}
	return number
}

// observers holds each AXObserver's function. It belongs to the main thread.
var observers = map[ref]func(){}

// notify is an AXObserverCallback. There is one for all, because purego never frees a callback.
var notify = sync.OnceValue(func() uintptr {
	return purego.NewCallback(func(observer, _, _ ref, _ uintptr) {
		if changed := observers[observer]; changed != nil {
			changed()
		}
	})
})

func (n *native) observe(pid int, notifications []string, changed func()) (stop func(), code axError) {
	var observer ref
	if code := ax.AXObserverCreate(int32(pid), notify(), &observer); code != kAXErrorSuccess {
		return nil, code
	}
	app := n.application(pid)
	defer n.release(app)
	for _, name := range notifications {
		// An application need not know them all.
		if code := ax.AXObserverAddNotification(observer, app, literal(name), 0); code == kAXErrorCannotComplete || code == kAXErrorAPIDisabled {
			drop(observer)
			return nil, code
		}
	}
	loop, source := cf.CFRunLoopGetMain(), ax.AXObserverGetRunLoopSource(observer)
	onMain(func() {
		observers[observer] = changed
		cf.CFRunLoopAddSource(loop, source, cf.RunLoopDefaultMode)
	})
	return func() {
		onMain(func() {
			cf.CFRunLoopRemoveSource(loop, source, cf.RunLoopDefaultMode)
			delete(observers, observer)
		})
		drop(observer)
	}, kAXErrorSuccess
}
