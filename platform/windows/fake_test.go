package windows

import (
	"fmt"
	"image"
	"maps"
	"slices"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
	"deskhand/test/desk"
)

type properties map[int32]win32.Value

var yes = win32.Value{Number: 1}

// fakeElement is a UI Automation element. Like a real one, it has only the properties that were cached.
type fakeElement struct {
	properties properties
	parent     *fakeElement
	children   []*fakeElement
	// failure is what every call into its application gives; frozen makes Children wait.
	failure error
	frozen  chan struct{}
	asked   bool
	done    []win32.Action
	text    *fakeText
}

var fakeIDs float64

// fake makes an enabled element. box is left, top, width and height, on the screen.
func fake(kind int, name string, box [4]float64, more properties, children ...*fakeElement) *fakeElement {
	fakeIDs++
	e := &fakeElement{children: children, properties: properties{
		win32.UIA_RuntimeIdPropertyId:         {Numbers: []float64{42, fakeIDs}},
		win32.UIA_ControlTypePropertyId:       {Number: float64(kind)},
		win32.UIA_NamePropertyId:              {Text: name},
		win32.UIA_BoundingRectanglePropertyId: {Numbers: box[:]},
		win32.UIA_IsEnabledPropertyId:         yes,
	}}
	maps.Copy(e.properties, more)
	for _, child := range children {
		child.parent = e
	}
	return e
}

func (e *fakeElement) Property(id int32) win32.Value {
	if !slices.Contains(cachedProperties, id) {
		desk.Must(0, fmt.Errorf("property %d was read, and is not in the cache request", id))
	}
	return e.properties[id]
}

func (e *fakeElement) Children() ([]win32.Element, error) {
	if e.frozen != nil {
		<-e.frozen
	}
	e.asked = true
	var children []win32.Element
	for _, child := range e.children {
		children = append(children, child)
	}
	return children, e.failure
}

func (e *fakeElement) Parent() (win32.Element, error) {
	if e.parent == nil {
		return nil, nil
	}
	return e.parent, nil
}

func (e *fakeElement) Do(action win32.Action) error {
	e.done = append(e.done, action)
	return e.failure
}

func (e *fakeElement) SetValue(text string) error {
	e.properties[win32.UIA_ValueValuePropertyId] = win32.Value{Text: text}
	return e.failure
}

func (e *fakeElement) Refresh() (win32.Element, error)  { return e, e.failure }
func (e *fakeElement) SetFocus() error                  { return e.failure }
func (e *fakeElement) DocumentText(int) (string, error) { return "one\rtwo", e.failure }
func (e *fakeElement) VisibleText() (string, error)     { return "C:\\>dir   \r\n", e.failure }

// fakeAutomation has one window, whose content starts left of the primary monitor.
type fakeAutomation struct{ window, under, focus *fakeElement }

const fakeHandle, fakeDialog win32.HWND = 7, 8

var fakeWindow = platform.Window{ID: platform.WindowID(fakeHandle), Bounds: image.Rect(0, 0, 400, 300)}

func (a *fakeAutomation) FromHandle(win32.HWND) (win32.Element, error) { return a.window, nil }
func (a *fakeAutomation) FromPoint(image.Point) (win32.Element, error) { return a.under, nil }
func (a *fakeAutomation) Focused() (win32.Element, error)              { return a.focus, a.focus.failure }

func fakeTree(children ...*fakeElement) (*tree, *fakeAutomation) {
	a := &fakeAutomation{window: fake(win32.UIA_WindowControlTypeId, "Window", [4]float64{-500, 70, 400, 330},
		properties{win32.UIA_NativeWindowHandlePropertyId: {Number: float64(fakeHandle)}}, children...)}
	a.under = a.window
	origin := image.Pt(-500, 100)
	return &tree{
		sources: []source{&automation{
			client:      a,
			topLevelAt:  func(image.Point) win32.HWND { return fakeHandle },
			hasKeyboard: func(win32.HWND) bool { return a.focus != nil },
			control:     func(win32.HWND) node { return nil },
		}},
		enter: func(w platform.Window, f func(site) error) error {
			return f(site{roots: []win32.HWND{fakeHandle}, origin: origin, view: w.View().Add(origin)})
		},
		isTopLevel: func(h win32.HWND) bool { return h == fakeHandle || h == fakeDialog },
	}, a
}

// fakeAccessible is an MSAA object.
type fakeAccessible struct {
	about    win32.Description
	children []win32.Accessible
}

func (a *fakeAccessible) Describe() (win32.Description, error)  { return a.about, nil }
func (a *fakeAccessible) Children() ([]win32.Accessible, error) { return a.children, nil }
func (a *fakeAccessible) TakeFocus() error                      { return nil }
func (a *fakeAccessible) DoDefaultAction() error                { return nil }
func (a *fakeAccessible) SetValue(string) error                 { return nil }
