package session

import (
	"context"
	"image"
	"slices"
	"strings"

	"deskhand/desktop/scene"
	"deskhand/desktop/value"
	"deskhand/platform"
	"deskhand/safety/secret"
)

// Range gives where a slider or spin button stands, and what it takes.
func (v *View) Range(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Range, error) {
	return WithTimeout(ctx, func(ctx context.Context) (platform.Range, error) { return v.reader.Tree.Range(ctx, w, ref) })
}

// Parts gives the parts of a date or time.
func (v *View) Parts(ctx context.Context, w platform.Window, ref platform.Ref) ([]platform.Part, error) {
	return WithTimeout(ctx, func(ctx context.Context) ([]platform.Part, error) { return v.reader.Tree.Parts(ctx, w, ref) })
}

// Passage gives an element's text and selection. Each byte of a secret is a zero, so places in it still hold.
func (v *View) Passage(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Passage, error) {
	return WithTimeout(ctx, func(ctx context.Context) (platform.Passage, error) { return v.reader.Tree.Passage(ctx, w, ref) })
}

// SpanBounds gives the place of some of a Passage.
func (v *View) SpanBounds(ctx context.Context, w platform.Window, ref platform.Ref, s platform.Span) (image.Rectangle, error) {
	return WithTimeout(ctx, func(ctx context.Context) (image.Rectangle, error) { return v.reader.Tree.SpanBounds(ctx, w, ref, s) })
}

// Passage blanks secrets before any search, or one could be guessed, or copied, a piece at a time.
func (t *maskedTree) Passage(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Passage, error) {
	p, err := t.Tree.Passage(ctx, w, ref)
	text := []byte(p.Text)
	for _, span := range secret.Find(p.Text) {
		clear(text[span.Start:span.End])
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	var places [][]int
	for _, run := range p.Runs {
		if t.fields[run.Ref].isSecret {
			clear(text[run.Start:run.End])
		}
	}
	for _, f := range t.fields {
		if len(f.value) >= 3 && strings.Contains(p.Text, f.value) {
			places = append(places, wholeWord(f.value).FindAllStringIndex(p.Text, -1)...)
		}
	}
	for _, group := range t.groups {
		places = append(places, group.number.FindAllStringIndex(p.Text, -1)...)
	}
	for _, place := range places {
		clear(text[place[0]:place[1]])
	}
	p.Text = string(text)
	return p, err
}

// readSwatches gives each colour button its colour, which toolkits tell only by drawing it.
func (v *View) readSwatches(ctx context.Context, w platform.Window, elements []platform.Element) {
	wanted := func(e platform.Element) bool { return e.State.Has(platform.Swatch) && !e.State.Has(platform.Disabled) }
	var boxes []image.Rectangle
	for _, e := range elements {
		if wanted(e) {
			boxes = append(boxes, e.Bounds)
		}
	}
	if len(boxes) == 0 {
		return
	}
	pixels, err := v.glance(ctx, w, boxes)
	for i, e := range elements {
		under := func(p platform.Popup) bool { return p.Bounds.Overlaps(e.Bounds) }
		if err == nil && wanted(e) && !slices.ContainsFunc(w.Popups, under) && isSwatch(pixels, e.Bounds) {
			middle := scene.Centre(e.Bounds)
			elements[i].Value = value.Hex(pixels.RGBAAt(middle.X, middle.Y))
		}
	}
}

// isSwatch reports whether the middle of a box is all one colour, with a frame round it.
func isSwatch(pixels *image.RGBA, box image.Rectangle) bool {
	middle := scene.Centre(box)
	fill, reach := pixels.RGBAAt(middle.X, middle.Y), box.Size().Div(6)
	for y := -reach.Y; y <= reach.Y; y++ {
		for x := -reach.X; x <= reach.X; x++ {
			if pixels.RGBAAt(middle.X+x, middle.Y+y) != fill {
				return false
			}
		}
	}
	// The outermost pixels are the border that any button has.
	const border = 3
	for x := box.Min.X + border; x < middle.X; x++ {
		if pixels.RGBAAt(x, middle.Y) != fill {
			return box.In(pixels.Rect)
		}
	}
	return pixels.RGBAAt(box.Min.X, middle.Y) != fill && fill.R != fill.B // one that fills its button, unless that is plain grey
}
