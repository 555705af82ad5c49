package scene

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"deskhand/internal/list"
	"deskhand/platform"
	"deskhand/vision"
)

// ocrPrefix starts the ref of a piece of text that OCR found.
const ocrPrefix = "ocr:"

// IsOCR reports whether a ref names text that OCR found.
func IsOCR(ref platform.Ref) bool { return strings.HasPrefix(string(ref), ocrPrefix) }

// WithText gives s with the text on its pixels listed in place of its tree. before is the text
// that was listed last time.
func (s *Scene) WithText(boxes []vision.TextBox, before []platform.Element) *Scene {
	read := *s
	read.ByOCR, read.Listed = true, textElements(boxes, before)
	return &read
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
		twins := list.Filter(before, func(e platform.Element) bool { return e.Name == box.Text })
		unique := len(twins) == 1 && times[box.Text] == 1
		old, ok := list.First(twins, func(e platform.Element) bool {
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

// TextNear gives the text whose button p could be on: a button reaches past its caption,
// by about a line above and below and further at the sides.
func (s *Scene) TextNear(p image.Point) (platform.Element, bool) {
	gap := func(e platform.Element) int {
		dx := max(e.Bounds.Min.X-p.X, p.X-e.Bounds.Max.X, 0)
		dy := max(e.Bounds.Min.Y-p.Y, p.Y-e.Bounds.Max.Y, 0)
		return max(dx, 4*dy)
	}
	near := list.Filter(s.Listed, func(e platform.Element) bool { return gap(e) <= 6*e.Bounds.Dy() })
	if len(near) == 0 {
		return platform.Element{}, false
	}
	return slices.MinFunc(near, func(a, b platform.Element) int { return gap(a) - gap(b) }), true
}

// JoinRows lays pieces of text out as lines.
func JoinRows(elements []platform.Element) string {
	var text strings.Builder
	for i, e := range elements {
		switch {
		case i == 0:
		case e.Bounds.Min.Y < Centre(elements[i-1].Bounds).Y:
			text.WriteString("\t")
		default:
			text.WriteString("\n")
		}
		text.WriteString(e.Name)
	}
	return text.String()
}
