package desktop

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"deskhand/platform"
	"deskhand/vision"
)

// ocrPrefix starts the ref of a piece of text that OCR found.
const ocrPrefix = "ocr:"

func isOCR(ref platform.Ref) bool { return strings.HasPrefix(string(ref), ocrPrefix) }

// withOCR gives s with the text on its pixels listed in place of its tree.
func (t *turn) withOCR(ctx context.Context, s *scene) *scene {
	if s.byOCR || s.noOCR != nil {
		return s
	}
	read := *s
	boxes, err := t.readText(ctx, s.window)
	if err != nil {
		read.noOCR = err
		return &read
	}
	var before []platform.Element
	if seen := t.snapshots[s.window.ID]; seen != nil && seen.byOCR {
		before = seen.listed
	}
	read.byOCR, read.listed = true, textElements(boxes, before)
	return &read
}

func (t *turn) readText(ctx context.Context, w platform.Window) ([]vision.TextBox, error) {
	pixels, err := t.capture(ctx, w)
	if err != nil {
		return nil, err
	}
	return t.ocr.Read(ctx, pixels, t.settings.Vision)
}

// textElements turns boxes into elements. Pixels have no identity, so text keeps the ref it
// had before if it stands where it stood, or if it was and is the only one with those words.
func textElements(boxes []vision.TextBox, before []platform.Element) []platform.Element {
	times := map[string]int{}
	for _, box := range boxes {
		times[box.Text]++
	}
	taken := map[platform.Ref]bool{}
	elements := make([]platform.Element, len(boxes))
	for i, box := range boxes {
		twins := filter(before, func(e platform.Element) bool { return e.Name == box.Text })
		unique := len(twins) == 1 && times[box.Text] == 1
		old, ok := first(twins, func(e platform.Element) bool {
			return !taken[e.Ref] && (unique || e.Bounds.Overlaps(box.Box))
		})
		if !ok {
			old.Ref = platform.Ref(fmt.Sprintf("%s%v%s", ocrPrefix, box.Box.Min, box.Text))
		}
		taken[old.Ref] = true
		elements[i] = platform.Element{Ref: old.Ref, Role: platform.Label, Name: box.Text, Bounds: box.Box}
	}
	sortByRows(elements)
	return elements
}

// textNear gives the text whose button p could be on: a button reaches past its caption,
// by about a line above and below and further at the sides.
func (s *scene) textNear(p image.Point) (platform.Element, bool) {
	gap := func(e platform.Element) int {
		dx := max(e.Bounds.Min.X-p.X, p.X-e.Bounds.Max.X, 0)
		dy := max(e.Bounds.Min.Y-p.Y, p.Y-e.Bounds.Max.Y, 0)
		return max(dx, 4*dy)
	}
	near := filter(s.listed, func(e platform.Element) bool { return gap(e) <= 6*e.Bounds.Dy() })
	if len(near) == 0 {
		return platform.Element{}, false
	}
	return slices.MinFunc(near, func(a, b platform.Element) int { return gap(a) - gap(b) }), true
}
