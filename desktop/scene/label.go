package scene

import (
	"image"
	"regexp"
	"slices"
	"strings"

	"deskhand/internal/list"
	"deskhand/platform"
)

// decoration is what labels carry and people leave out: "Save As…", "Name:", "文件(F)".
var decoration = regexp.MustCompile(`(\s*[(（][_&]?[A-Za-z0-9][)）])?\s*(\.\.\.|…|:|：)?$`)

// Plain gives a label as a person would say it.
func Plain(label string) string {
	spaced := strings.ToLower(strings.Join(strings.Fields(label), " "))
	if bare := decoration.ReplaceAllString(spaced, ""); bare != "" {
		return bare
	}
	return spaced
}

// Exactly gives the elements whose name, or else whose value, is the label.
func Exactly(elements []platform.Element, label string) []platform.Element {
	bare := Plain(label)
	return byNameOrValue(elements, func(text string) bool { return text != "" && Plain(text) == bare })
}

// Partly gives the elements whose name, or else whose value, contains the label.
func Partly(elements []platform.Element, label string) []platform.Element {
	bare := Plain(label)
	return byNameOrValue(elements, func(text string) bool { return strings.Contains(Plain(text), bare) })
}

func byNameOrValue(elements []platform.Element, matches func(string) bool) []platform.Element {
	if named := list.Filter(elements, func(e platform.Element) bool { return matches(e.Name) }); len(named) > 0 {
		return named
	}
	// What was typed into a field does not name it.
	return list.Filter(elements, func(e platform.Element) bool {
		return (!IsField(e) || e.State.Has(platform.Paragraph)) && matches(e.Value)
	})
}

// Narrow keeps the candidates that pass each test, unless that would leave none.
func Narrow[T any](candidates []T, tests ...func(T) bool) []T {
	for _, test := range tests {
		if kept := list.Filter(candidates, test); len(kept) > 0 {
			candidates = kept
		}
	}
	return candidates
}

// ControlAfter gives the control that a caption stands for. People name a field by the words in
// front of it, whether or not the toolkit links the two.
func (s *Scene) ControlAfter(caption image.Rectangle) (platform.Element, bool) {
	beside := list.Filter(s.Elements, func(e platform.Element) bool { return IsControl(e) && GapAfter(caption, e.Bounds) >= 0 })
	if len(beside) == 0 {
		return platform.Element{}, false
	}
	return slices.MinFunc(beside, func(a, b platform.Element) int { return GapAfter(caption, a.Bounds) - GapAfter(caption, b.Bounds) }), true
}

// GapAfter ranks how closely r follows a caption: on its row first, then right under it.
// It is negative if r does neither.
func GapAfter(caption, r image.Rectangle) int {
	const nextRow = 1 << 20
	middle, below := Centre(caption), r.Min.Y-caption.Max.Y
	switch {
	case r.Min.Y <= middle.Y && middle.Y < r.Max.Y && r.Min.X >= middle.X:
		return r.Min.X - middle.X
	case r.Min.Y > middle.Y && below < FirstLine && r.Min.X < caption.Max.X && caption.Min.X < r.Max.X:
		return nextRow + below
	}
	return -1
}
