package win32

import (
	"errors"
	"image"
	"runtime"
	"strings"
	"unsafe"
)

type automation struct {
	client, walker *object
	// self caches an element's properties, and family its children's too, in one round trip.
	// Both keep the default filter, which is the control view.
	self, family *object
}

// NewAutomation connects to UI Automation, in the multithreaded apartment. Every element
// will have these properties cached.
func NewAutomation(properties []int32) (Automation, error) {
	client, err := create(CLSID_CUIAutomation8, IID_IUIAutomation2, CLSCTX_INPROC_SERVER)
	if err != nil {
		return nil, err
	}
	return newAutomation(client, properties)
}

func newAutomation(client *object, properties []int32) (_ Automation, err error) {
	a := &automation{client: client}
	wait := uintptr(messageWait.Milliseconds())
	// Without these it still works, but takes the focus on each action and waits 20 s.
	_ = client.call(IUIAutomation2_put_AutoSetFocus, 0)
	_ = client.call(IUIAutomation2_put_ConnectionTimeout, wait)
	_ = client.call(IUIAutomation2_put_TransactionTimeout, wait)
	if a.walker, err = client.get(IUIAutomation2_get_ControlViewWalker); err != nil {
		return nil, err
	}
	if a.self, err = a.request(TreeScope_Element, properties); err != nil {
		return nil, err
	}
	if a.family, err = a.request(TreeScope_Element|TreeScope_Children, properties); err != nil {
		return nil, err
	}
	return a, nil
}

func (a *automation) request(scope uintptr, properties []int32) (*object, error) {
	request, err := a.client.get(IUIAutomation2_CreateCacheRequest)
	if err != nil {
		return nil, err
	}
	for _, id := range properties {
		if err := request.call(IUIAutomationCacheRequest_AddProperty, uintptr(id)); err != nil {
			return nil, err
		}
	}
	return request, request.call(IUIAutomationCacheRequest_put_TreeScope, scope)
}

func (a *automation) wrap(o *object, err error) (Element, error) {
	if err != nil {
		return nil, err
	}
	return &element{a, o}, nil
}

func (a *automation) FromHandle(h HWND) (Element, error) {
	return a.wrap(a.client.get(IUIAutomation2_ElementFromHandleBuildCache, uintptr(h), uintptr(a.self.this)))
}

func (a *automation) FromPoint(p image.Point) (Element, error) {
	return a.wrap(a.client.get(IUIAutomation2_ElementFromPointBuildCache, byValue(p), uintptr(a.self.this)))
}

func (a *automation) Focused() (Element, error) {
	return a.wrap(a.client.get(IUIAutomation2_GetFocusedElementBuildCache, uintptr(a.self.this)))
}

type element struct {
	automation *automation
	*object
}

func (e *element) Property(id int32) Value {
	v, _ := e.value(IUIAutomationElement_GetCachedPropertyValueEx, uintptr(id), 0) // fails only if it was not asked for
	return v
}

func (e *element) Refresh() (Element, error) {
	return e.automation.wrap(e.get(IUIAutomationElement_BuildUpdatedCache, uintptr(e.automation.self.this)))
}

func (e *element) Parent() (Element, error) {
	defer runtime.KeepAlive(e)
	parent, err := e.automation.walker.get(IUIAutomationTreeWalker_GetParentElementBuildCache, uintptr(e.this), uintptr(e.automation.self.this))
	if errors.Is(err, errNull) {
		return nil, nil
	}
	return e.automation.wrap(parent, err)
}

func (e *element) Children() ([]Element, error) {
	family, err := e.get(IUIAutomationElement_BuildUpdatedCache, uintptr(e.automation.family.this))
	if err != nil {
		return nil, err
	}
	defer family.release()
	array, err := family.get(IUIAutomationElement_GetCachedChildren)
	if errors.Is(err, errNull) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer array.release()
	items, err := array.items(IUIAutomationElementArray_get_Length, IUIAutomationElementArray_GetElement)
	children := make([]Element, len(items))
	for i, item := range items {
		children[i] = &element{e.automation, item}
	}
	return children, err
}

func (e *element) SetFocus() error { return e.call(IUIAutomationElement_SetFocus) }

// pattern fails with E_NOINTERFACE when the element has no such pattern.
func (e *element) pattern(id uintptr, iid string) (*object, error) {
	return e.get(IUIAutomationElement_GetCurrentPatternAs, id, uintptr(unsafe.Pointer(guid(iid))))
}

func (e *element) Do(action Action) error {
	pattern, err := e.pattern(action.pattern, action.iid)
	if err != nil {
		return err
	}
	return pattern.call(action.slot)
}

func (e *element) SetValue(text string) error {
	pattern, err := e.pattern(UIA_ValuePatternId, IID_IUIAutomationValuePattern)
	if err != nil {
		return err
	}
	return withBSTR(text, func(bstr uintptr) error { return pattern.call(IUIAutomationValuePattern_SetValue, bstr) })
}

func (e *element) DocumentText(limit int) (string, error) {
	pattern, err := e.pattern(UIA_TextPatternId, IID_IUIAutomationTextPattern)
	if err != nil {
		return "", err
	}
	whole, err := pattern.get(IUIAutomationTextPattern_get_DocumentRange)
	if err != nil {
		return "", err
	}
	return whole.text(IUIAutomationTextRange_GetText, signed(limit))
}

func (e *element) VisibleText() (string, error) {
	pattern, err := e.pattern(UIA_TextPatternId, IID_IUIAutomationTextPattern)
	if err != nil {
		return "", err
	}
	array, err := pattern.get(IUIAutomationTextPattern_GetVisibleRanges)
	if err != nil {
		return "", err
	}
	ranges, err := array.items(IUIAutomationTextRangeArray_get_Length, IUIAutomationTextRangeArray_GetElement)
	var all strings.Builder
	for _, r := range ranges {
		text, err := r.text(IUIAutomationTextRange_GetText, signed(-1))
		if err != nil {
			return "", err
		}
		all.WriteString(text)
	}
	return all.String(), err
}
