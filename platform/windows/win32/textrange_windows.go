package win32

import (
	"math"
	"runtime"
	"unsafe"
)

func (e *element) SetNumber(number float64) error {
	// Go copies a call's first arguments to the floating-point registers on amd64 alone.
	if runtime.GOARCH != "amd64" {
		return HRESULT(E_NOTIMPL)
	}
	pattern, err := e.pattern(UIA_RangeValuePatternId, IID_IUIAutomationRangeValuePattern)
	if err != nil {
		return err
	}
	return pattern.call(IUIAutomationRangeValuePattern_SetValue, uintptr(math.Float64bits(number)))
}

func (e *element) DocumentRange() (TextRange, error) {
	pattern, err := e.pattern(UIA_TextPatternId, IID_IUIAutomationTextPattern)
	if err != nil {
		return nil, err
	}
	return asRange(pattern.get(IUIAutomationTextPattern_get_DocumentRange))
}

func (e *element) Selection() ([]TextRange, error) {
	pattern, err := e.pattern(UIA_TextPatternId, IID_IUIAutomationTextPattern)
	if err != nil {
		return nil, err
	}
	array, err := pattern.get(IUIAutomationTextPattern_GetSelection)
	if err != nil {
		return nil, err
	}
	items, err := array.items(IUIAutomationTextRangeArray_get_Length, IUIAutomationTextRangeArray_GetElement)
	ranges := make([]TextRange, len(items))
	for i, item := range items {
		ranges[i] = textRange{item}
	}
	return ranges, err
}

type textRange struct{ *object }

func asRange(o *object, err error) (TextRange, error) {
	if err != nil {
		return nil, err
	}
	return textRange{o}, nil
}

func (r textRange) Clone() (TextRange, error) { return asRange(r.get(IUIAutomationTextRange_Clone)) }
func (r textRange) Select() error             { return r.call(IUIAutomationTextRange_Select) }
func (r textRange) ScrollIntoView() error     { return r.call(IUIAutomationTextRange_ScrollIntoView, 0) }

func (r textRange) Text(limit int) (string, error) {
	return r.text(IUIAutomationTextRange_GetText, signed(limit))
}

func (r textRange) MoveEnd(characters int) error {
	var moved int32
	return r.call(IUIAutomationTextRange_MoveEndpointByUnit, TextPatternRangeEndpoint_End, TextUnit_Character, signed(characters), uintptr(unsafe.Pointer(&moved)))
}

func (r textRange) MoveTo(endpoint uintptr, other TextRange, itsEndpoint uintptr) error {
	target := other.(textRange)
	defer runtime.KeepAlive(target.object)
	return r.call(IUIAutomationTextRange_MoveEndpointByRange, endpoint, uintptr(target.this), itsEndpoint)
}

func (r textRange) Rectangles() ([]float64, error) {
	var array *SAFEARRAY
	if err := r.into(IUIAutomationTextRange_GetBoundingRectangles, nil, unsafe.Pointer(&array)); err != nil {
		return nil, err
	}
	defer oleaut32.call("SafeArrayDestroy", uintptr(unsafe.Pointer(array)))
	return numbers[float64](array).Numbers, nil
}
