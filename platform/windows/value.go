package windows

import (
	"context"
	"fmt"
	"math"
	"strings"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

var errNoNumber = fmt.Errorf("setting a number is %w by this control, which does not say what it takes; use the arrow keys or computer_drag", platform.ErrUnsupported)

// Range implements platform.Tree.
func (t *tree) Range(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Range, error) {
	return inside(ctx, t, w, readLimit, func(context.Context, site) (platform.Range, error) {
		p, err := t.recall(ref)
		switch {
		case err != nil:
			return platform.Range{}, err
		case p.number == nil:
			return platform.Range{}, errNoNumber
		}
		return *p.number, nil
	})
}

// SetNumber implements platform.Tree. A classic trackbar or up-down would move without telling its
// application, so those are left to the keys.
func (t *tree) SetNumber(ctx context.Context, w platform.Window, ref platform.Ref, number float64) error {
	return t.operate(ctx, w, ref, func(n node) error {
		u, ok := n.(*uiaNode)
		if !ok || u.described.number == nil || strings.HasPrefix(baseClass(u.property(win32.UIA_ClassNamePropertyId)), "msctls_") {
			return errNoAbility
		}
		if u.is(win32.UIA_RangeValueIsReadOnlyPropertyId) {
			return errNoAbility
		}
		return u.element.SetNumber(number)
	})
}

// Parts implements platform.Tree.
func (*tree) Parts(context.Context, platform.Window, platform.Ref) ([]platform.Part, error) {
	return nil, fmt.Errorf("setting a date is %w on Windows, which does not say what each part of one counts", platform.ErrUnsupported)
}

// numberRange gives no Step: the small change is how far an arrow goes, and the numbers between may be taken too.
func (n *uiaNode) numberRange() *platform.Range {
	if !n.is(win32.UIA_IsRangeValuePatternAvailablePropertyId) {
		return nil
	}
	r := platform.Range{
		Now: n.element.Property(win32.UIA_RangeValueValuePropertyId).Number,
		Min: n.element.Property(win32.UIA_RangeValueMinimumPropertyId).Number,
		Max: n.element.Property(win32.UIA_RangeValueMaximumPropertyId).Number,
	}
	// A limit that was not set comes as 0.
	if r.Min == 0 && (r.Max == 0 || r.Now < 0) {
		r.Min = math.Inf(-1)
	}
	if r.Max == 0 && (r.Min > 0 || math.IsInf(r.Min, -1)) {
		r.Max = math.Inf(1)
	}
	return &r
}
