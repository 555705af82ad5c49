package fake

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"deskhand/internal/list"
	"deskhand/platform"
)

type tree struct{ *Desktop }

// read gives the elements of a window that match.
func (t tree) read(ctx context.Context, method string, w platform.Window, match func(platform.Element) bool) (platform.Reading, error) {
	own, err := t.request(ctx, method, w)
	if err != nil {
		return platform.Reading{}, err
	}
	reading := own.Reading
	reading.Elements = list.Filter(own.Elements, match)
	return reading, nil
}

func (t tree) Elements(ctx context.Context, w platform.Window) (platform.Reading, error) {
	return t.read(ctx, "Elements", w, func(e platform.Element) bool { return !e.State.Has(platform.Offscreen) })
}

func (t tree) Find(ctx context.Context, w platform.Window, text string, limit int) (platform.Reading, error) {
	reading, err := t.read(ctx, "Find", w, func(e platform.Element) bool {
		return strings.Contains(strings.ToLower(e.Name+"\n"+e.Value), strings.ToLower(text))
	})
	if len(reading.Elements) > limit {
		reading.Elements, reading.Incomplete = reading.Elements[:limit], "there are more matches"
	}
	return reading, err
}

// Form takes a whole page for one form.
func (t tree) Form(ctx context.Context, w platform.Window, _ platform.Ref) (platform.Reading, error) {
	return t.read(ctx, "Form", w, func(e platform.Element) bool { return e.Parent != "" })
}

func (t tree) Choices(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Reading, error) {
	return t.read(ctx, "Choices", w, func(e platform.Element) bool { return e.Parent == ref })
}

// element makes a request about one element.
func (t tree) element(ctx context.Context, method string, w platform.Window, pick func(*Window) *platform.Element) (*Window, *platform.Element, error) {
	own, err := t.request(ctx, method, w)
	if err != nil {
		return nil, new(platform.Element), err
	}
	if e := pick(own); e != nil {
		return own, e, nil
	}
	return own, new(platform.Element), fmt.Errorf("the element is %w", platform.ErrGone)
}

func withRef(ref platform.Ref) func(*Window) *platform.Element {
	return func(w *Window) *platform.Element { return w.byRef(ref) }
}

func (t tree) Element(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Element, error) {
	_, e, err := t.element(ctx, "Element", w, withRef(ref))
	return *e, err
}

// ElementAt takes every pop-up for one that has no elements.
func (t tree) ElementAt(ctx context.Context, w platform.Window, p image.Point) (chain []platform.Element, err error) {
	own, e, err := t.element(ctx, "ElementAt", w, func(own *Window) *platform.Element { return own.at(p) })
	if own != nil && slices.ContainsFunc(own.Popups, func(popup platform.Popup) bool { return p.In(popup.Bounds) }) {
		return nil, platform.ErrUnsupported
	}
	for ; err == nil && e != nil; e = own.byRef(e.Parent) {
		chain = append(chain, *e)
	}
	return chain, err
}

func (t tree) Focused(ctx context.Context, w platform.Window) (platform.Element, error) {
	_, e, err := t.element(ctx, "Focused", w, func(own *Window) *platform.Element { return own.withState(platform.Focused) })
	return *e, err
}

func (t tree) Text(ctx context.Context, w platform.Window, ref platform.Ref, _ int) (string, error) {
	_, e, err := t.element(ctx, "Text", w, withRef(ref))
	return e.Value, err
}

func (t tree) Details(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Details, error) {
	_, _, err := t.element(ctx, "Details", w, withRef(ref))
	return platform.Details{}, err
}

func (t tree) Reveal(ctx context.Context, w platform.Window, ref platform.Ref) error {
	_, e, err := t.element(ctx, "Reveal", w, withRef(ref))
	e.State &^= platform.Offscreen
	return err
}

func (t tree) Focus(ctx context.Context, w platform.Window, ref platform.Ref) error {
	own, e, err := t.element(ctx, "Focus", w, withRef(ref))
	if err == nil {
		own.Focus(e)
	}
	return err
}

func (t tree) Press(ctx context.Context, w platform.Window, ref platform.Ref) error {
	own, e, err := t.element(ctx, "Press", w, withRef(ref))
	if err == nil {
		t.press(own, e)
	}
	return err
}

// Insert is missing, so that long text takes the route through the clipboard.
func (tree) Insert(context.Context, platform.Window, platform.Ref, string, bool) error {
	return platform.ErrUnsupported
}

func (tree) Watch(context.Context, platform.Window) (<-chan platform.Change, error) {
	return nil, platform.ErrUnsupported
}

// FullText is Text, which leaves nothing out here.
func (t tree) FullText(ctx context.Context, w platform.Window, ref platform.Ref, limit int) (string, error) {
	return t.Text(ctx, w, ref, limit)
}
