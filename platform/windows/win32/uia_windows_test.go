package win32

import (
	"errors"
	"image"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"deskhand/test/desk"
)

// These tests call fake COM objects through real method tables, with oleaut32's own strings and
// arrays. Slots and identifiers are written out from uiautomationclient.idl, not taken from the
// constants under test.

// methods are a fake's answers by slot. None reads more than three parameters.
type methods map[int]func(a, b, c uintptr) HRESULT

type fakeObject struct {
	table      *[64]uintptr
	t          *testing.T
	methods    methods
	references atomic.Int32
}

var fakeTable = sync.OnceValue(func() *[64]uintptr {
	var table [64]uintptr
	for slot := range table {
		table[slot] = windows.NewCallback(func(o *fakeObject, a, b, c uintptr) uintptr {
			if o.references.Load() <= 0 {
				o.t.Errorf("slot %d was called after the last release", slot)
			}
			if slot == 2 {
				return uintptr(o.references.Add(-1))
			}
			if o.methods[slot] == nil {
				o.t.Errorf("slot %d was called, which this object lacks", slot)
				return E_NOTIMPL
			}
			// This frees or moves whatever the caller has not kept in place.
			runtime.GC()
			return uintptr(o.methods[slot](a, b, c))
		})
	}
	return &table
})

// server makes fakes, and at the end of the test expects each to have been released.
type server struct {
	t    *testing.T
	made []*fakeObject
}

func newServer(t *testing.T) *server {
	s := &server{t: t}
	t.Cleanup(func() {
		held := func(o *fakeObject) bool { return o.references.Load() != 0 }
		// Collection takes milliseconds; the limit only ends a failing test.
		for deadline := time.Now().Add(30 * time.Second); slices.ContainsFunc(s.made, held); runtime.GC() {
			if time.Now().After(deadline) {
				t.Fatalf("object %d was never released", slices.IndexFunc(s.made, held))
			}
		}
	})
	return s
}

// give writes a new object to out.
func (s *server) give(out uintptr, m methods) HRESULT {
	*foreign[unsafe.Pointer](out) = s.make(m)
	return 0
}

func (s *server) make(m methods) unsafe.Pointer {
	o := &fakeObject{table: fakeTable(), t: s.t, methods: m}
	o.references.Store(1)
	s.made = append(s.made, o)
	return unsafe.Pointer(o)
}

func (s *server) list(out uintptr, items ...methods) HRESULT {
	return s.give(out, methods{
		3: func(length, _, _ uintptr) HRESULT { *foreign[int32](length) = int32(len(items)); return 0 },
		4: func(i, out, _ uintptr) HRESULT { return s.give(out, items[int32(i)]) },
	})
}

// cacheRequest is what has been put into one.
type cacheRequest struct {
	scope      int32
	properties []int32
}

// connect gives a client that answers ElementFromPointBuildCache with at. requests are by address.
func (s *server) connect(at, walker methods) (_ Automation, requests map[uintptr]*cacheRequest) {
	requests = map[uintptr]*cacheRequest{}
	accept := func(_, _, _ uintptr) HRESULT { return 0 }
	client, _ := receive(func(out *unsafe.Pointer) error {
		*out = s.make(methods{
			59: accept, 61: accept, 63: accept,
			14: func(out, _, _ uintptr) HRESULT { return s.give(out, walker) },
			20: func(out, _, _ uintptr) HRESULT {
				r := &cacheRequest{}
				code := s.give(out, methods{
					3: func(id, _, _ uintptr) HRESULT { r.properties = append(r.properties, int32(id)); return 0 },
					7: func(scope, _, _ uintptr) HRESULT { r.scope = int32(scope); return 0 },
				})
				requests[*foreign[uintptr](out)] = r
				return code
			},
			11: func(point, request, out uintptr) HRESULT {
				expect(s.t, *(*POINT)(unsafe.Pointer(&point)), POINT{-1900, 40})
				expect(s.t, requests[request], &cacheRequest{1, []int32{30005, 30019}})
				return s.give(out, at)
			},
		})
		return nil
	})
	return must(newAutomation(client, []int32{UIA_NamePropertyId, UIA_IsPasswordPropertyId})), requests
}

// hit is a place on a monitor left of the primary one.
var hit = image.Pt(-1900, 40)

func (s *server) element(m methods) Element {
	a, _ := s.connect(m, nil)
	return must(a.FromPoint(hit))
}

func must[T any](value T, err error) T { return desk.Must(value, err) }

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func newBSTR(text string) uintptr {
	return oleaut32.call("SysAllocString", uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(text)))).value
}

func newArray[T int32 | float64](kind uint16, items ...T) VARIANT {
	array := oleaut32.call("SafeArrayCreateVector", uintptr(kind), 0, uintptr(len(items))).value
	for i, item := range items {
		index := int32(i)
		oleaut32.call("SafeArrayPutElement", array, uintptr(unsafe.Pointer(&index)), uintptr(unsafe.Pointer(&item)))
	}
	return VARIANT{Vt: VT_ARRAY | kind, LlVal: int64(array)}
}

func holding(value func() VARIANT) methods {
	return methods{13: func(_, _, out uintptr) HRESULT { *foreign[VARIANT](out) = value(); return 0 }}
}

func named(name string) methods {
	return holding(func() VARIANT { return VARIANT{Vt: VT_BSTR, LlVal: int64(newBSTR(name))} })
}

func TestPropertyTypes(t *testing.T) {
	desk.Track(t)
	s := newServer(t)
	var next VARIANT
	e := s.element(holding(func() VARIANT { return next }))
	const unknown = 13 // VT_UNKNOWN, which stands for "not supported"
	// The union's bytes beyond a narrow member are undefined.
	const litter = 0x5A5A5A5A << 32
	for _, c := range []struct {
		variant VARIANT
		want    Value
	}{
		{VARIANT{}, Value{}},
		{VARIANT{Vt: VT_BOOL, LlVal: litter | 0xFFFF}, Value{Number: 1}},
		{VARIANT{Vt: VT_BOOL, LlVal: litter | 0x5A5A0000}, Value{}},
		{VARIANT{Vt: VT_I4, LlVal: litter | 0xFFFFFFFE}, Value{Number: -2}},
		{VARIANT{Vt: VT_R8, LlVal: int64(math.Float64bits(0.25))}, Value{Number: 0.25}},
		{VARIANT{Vt: VT_BSTR}, Value{}},
		{VARIANT{Vt: VT_BSTR, LlVal: int64(newBSTR("你好 😀"))}, Value{Text: "你好 😀"}},
		{VARIANT{Vt: VT_ARRAY | VT_I4}, Value{}},
		{newArray[int32](VT_I4), Value{}},
		{newArray[int32](VT_I4, 42, -7), Value{Numbers: []float64{42, -7}}},
		{newArray(VT_R8, -1900, 40, 80.5, 20), Value{Numbers: []float64{-1900, 40, 80.5, 20}}},
		{VARIANT{Vt: unknown, LlVal: int64(uintptr(s.make(nil)))}, Value{}},
	} {
		next = c.variant
		expect(t, e.Property(UIA_NamePropertyId), c.want)
	}
}

func TestChildrenAndParent(t *testing.T) {
	desk.Track(t)
	s := newServer(t)
	var requests map[uintptr]*cacheRequest
	withChildren := func(m methods, children ...methods) methods {
		m[9] = func(request, out, _ uintptr) HRESULT {
			expect(t, requests[request], &cacheRequest{3, []int32{30005, 30019}})
			return s.give(out, methods{19: func(out, _, _ uintptr) HRESULT {
				if len(children) == 0 {
					return 0
				}
				return s.list(out, children...)
			}})
		}
		return m
	}
	a, requests := s.connect(withChildren(methods{}, withChildren(named("OK")), named("Cancel")), methods{
		9: func(of, request, out uintptr) HRESULT {
			expect(t, requests[request].scope, 1)
			if foreign[fakeObject](of).methods[13] == nil { // the root, which has no name
				return 0
			}
			return s.give(out, named("Dialog"))
		},
	})
	root := must(a.FromPoint(hit))
	children := must(root.Children())
	expect(t, len(children), 2)
	expect(t, children[1].Property(UIA_NamePropertyId).Text, "Cancel")
	expect(t, must(children[0].Children()), nil)
	expect(t, must(children[0].Parent()).Property(UIA_NamePropertyId).Text, "Dialog")
	expect(t, must(root.Parent()), nil)
}

// offering gives an element that has one pattern.
func (s *server) offering(id int32, iid string, pattern methods) Element {
	return s.element(methods{14: func(asked, as, out uintptr) HRESULT {
		if int32(asked) != id {
			return 0
		}
		expect(s.t, strings.ToLower(foreign[windows.GUID](as).String()), "{"+iid+"}")
		return s.give(out, pattern)
	}})
}

func TestActions(t *testing.T) {
	s := newServer(t)
	for action, want := range map[Action]Action{
		Invoke:          {10000, "fb377fbe-8ea6-46d5-9c73-6499642d3059", 3},
		Toggle:          {10015, "94cf8058-9b8d-4ab9-8bfd-4cd0a33c8c70", 3},
		Select:          {10010, "a8efa66a-0fda-421a-9194-38021f3578ea", 3},
		Expand:          {10005, "619be086-1f4e-4ee4-bafa-210128738730", 3},
		Collapse:        {10005, "619be086-1f4e-4ee4-bafa-210128738730", 4},
		ScrollIntoView:  {10017, "b488300f-d015-4f19-9c29-bb595e3645ef", 3},
		DoDefaultAction: {10018, "828055ad-355b-4435-86d5-3b51c14a9b1b", 4},
	} {
		e := s.offering(int32(want.pattern), want.iid, methods{want.slot: func(_, _, _ uintptr) HRESULT { return UIA_E_TIMEOUT }})
		expect[error](t, e.Do(action), HRESULT(UIA_E_TIMEOUT))
		if err := e.SetValue(""); !errors.Is(err, HRESULT(E_NOINTERFACE)) {
			t.Errorf("a pattern that the element lacks gave %v", err)
		}
	}
}

func TestSetValue(t *testing.T) {
	var got string
	var units uint32
	e := newServer(t).offering(10002, "a94cd8b1-0844-4cd6-9d2d-640537ab39e9", methods{3: func(bstr, _, _ uintptr) HRESULT {
		got, units = windows.UTF16PtrToString(foreign[uint16](bstr)), uint32(oleaut32.call("SysStringLen", bstr).value)
		return 0
	}})
	for text, length := range map[string]uint32{"": 0, "你好 😀": 5} {
		expect(t, e.SetValue(text), nil)
		expect(t, got, text)
		expect(t, units, length)
	}
}

func TestText(t *testing.T) {
	desk.Track(t)
	s := newServer(t)
	textRange := func(text string) methods {
		return methods{12: func(limit, out, _ uintptr) HRESULT {
			if int32(limit) != -1 {
				text = text[:int32(limit)]
			}
			*foreign[uintptr](out) = newBSTR(text)
			return 0
		}}
	}
	e := s.offering(10014, "32eba289-3583-42c9-9c59-3b6d9a1e9b6a", methods{
		6: func(out, _, _ uintptr) HRESULT { return s.list(out, textRange("two\r"), textRange("three")) },
		7: func(out, _, _ uintptr) HRESULT { return s.give(out, textRange("one\rtwo\rthree")) },
	})
	expect(t, must(e.DocumentText(5)), "one\rt")
	expect(t, must(e.VisibleText()), "two\rthree")
}

func TestSetNumber(t *testing.T) {
	var got float64
	e := newServer(t).offering(10003, "59213f4f-7346-49e5-b120-80555987a148", methods{3: func(bits, _, _ uintptr) HRESULT {
		got = math.Float64frombits(uint64(bits)) // a callback sees only the integer register, of which the other is a copy
		return 0
	}})
	expect(t, e.SetNumber(2.5), nil)
	expect(t, got, 2.5)
}

func TestTextRanges(t *testing.T) {
	desk.Track(t)
	s := newServer(t)
	var calls [][3]int32
	note := func(slot int32) func(a, b, c uintptr) HRESULT {
		return func(_, _, _ uintptr) HRESULT { calls = append(calls, [3]int32{slot}); return 0 }
	}
	selected := methods{10: func(out, _, _ uintptr) HRESULT {
		*foreign[int64](out) = newArray(VT_R8, -1900, 40, 80.5, 20).LlVal
		return 0
	}}
	clone := methods{
		14: func(endpoint, unit, count uintptr) HRESULT {
			calls = append(calls, [3]int32{int32(endpoint), int32(unit), int32(count)})
			return 0
		},
		15: func(endpoint, other, its uintptr) HRESULT {
			calls = append(calls, [3]int32{int32(endpoint), int32(len(foreign[fakeObject](other).methods)), int32(its)})
			return 0
		},
		16: note(16), 19: note(19),
	}
	e := s.offering(10014, "32eba289-3583-42c9-9c59-3b6d9a1e9b6a", methods{
		5: func(out, _, _ uintptr) HRESULT { return s.list(out, selected) },
		7: func(out, _, _ uintptr) HRESULT {
			return s.give(out, methods{3: func(out, _, _ uintptr) HRESULT { return s.give(out, clone) }})
		},
	})
	r, selection := must(must(e.DocumentRange()).Clone()), must(e.Selection())[0]
	expect(t, errors.Join(r.MoveEnd(7), r.MoveTo(TextPatternRangeEndpoint_Start, selection, TextPatternRangeEndpoint_End), r.Select(), r.ScrollIntoView()), nil)
	expect(t, calls, [][3]int32{{1, 0, 7}, {0, 1, 1}, {16}, {19}})
	expect(t, must(selection.Rectangles()), []float64{-1900, 40, 80.5, 20})
}
