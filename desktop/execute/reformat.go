package execute

import (
	"slices"
	"strings"
	"unicode"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/value"
	"deskhand/platform"
)

// Text that a field rewrites or hands on has arrived only if none of it is missing.

const (
	// separators group a text's parts. A format may put one in place of another.
	separators = " -./,():_"
	// fillers are the separators that a long number can do without. A point or a comma may be a decimal one.
	fillers = " -()"
	// longNumber is the fewest digits of a telephone number.
	longNumber = 7
	// maxBox is the most that one box of a code or a licence key holds.
	maxBox = 6
	// tagReach is how many of its own heights from a field its tags may lie.
	tagReach = 4
)

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// reformatted reports whether a field holds all that was typed, in a format of its own.
func reformatted(want plan.TextEffect, typed, after string) bool {
	before := strings.ToLower(want.Before)
	if after == want.Before || value.Skeleton(typed) == "" {
		return false
	}
	typed, after = strings.ToLower(typed), strings.ToLower(after)
	if insertedOnce(before, typed, after) {
		return true
	}
	// In an editor, spaces and punctuation are content.
	if want.Field.State.Has(platform.Multiline | platform.Paragraph) {
		return false
	}
	typed = strings.TrimSpace(typed)
	// The old content stays in front, unless it was selected.
	return formats(value.Skeleton(before)+typed, after) || value.Skeleton(after) == value.Skeleton(typed) && value.Skeleton(after) != value.Skeleton(before) && formats(typed, after)
}

// formats reports whether shown is typed with punctuation added or exchanged, and perhaps words round
// it, such as a country's code or a unit.
func formats(typed, shown string) bool {
	want, have := []rune(typed), []rune(shown)
	digits := len(typed) - len(strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, typed))
	for start := range have {
		if (start == 0 || !isAlphanumeric(have[start-1])) && startsWith(have[start:], want, digits >= longNumber) {
			return true
		}
	}
	return false
}

func startsWith(have, want []rune, long bool) bool {
	marks := func(text []rune) (run string, rest []rune) {
		i := slices.IndexFunc(text, isAlphanumeric)
		if i < 0 {
			i = len(text)
		}
		return string(text[:i]), text[i:]
	}
	for first := true; ; first = false {
		var typed, shown string
		typed, want = marks(want)
		shown, have = marks(have)
		for _, mark := range typed {
			sign := first && mark == '-'
			// A point in place of a comma, or the reverse, may make another number.
			exchanged := !first && shown != "" && strings.ContainsRune(separators, mark) && (mark != '.' && mark != ',' || !strings.ContainsAny(shown, ".,"))
			spared := long && !sign && strings.ContainsRune(fillers, mark)
			if !strings.ContainsRune(shown, mark) && !exchanged && !spared {
				return false
			}
		}
		if len(want) == 0 {
			return len(have) == 0 || shown != ""
		}
		if len(have) == 0 || have[0] != want[0] {
			return false
		}
		have, want = have[1:], want[1:]
	}
}

// passedOn gives the parts that a field has made of the text: the tags beside it, or the boxes of a
// code. holds is what it has kept. It gives nil unless they add up to all of the text.
func passedOn(before, now *scene.Scene, field platform.Element, typed, holds string) []string {
	bare := func(text string) string {
		text = strings.TrimRight(strings.ToLower(text), " ×✕✖") // a tag's button
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' }), "")
	}
	if e, ok := now.Element(field.Ref); ok {
		field = e
	}
	height := field.Bounds.Dy()
	var boxes, tags []string
	for _, e := range now.Elements {
		was, old := before.Element(e.Ref)
		below := e.Bounds.Min.Y - field.Bounds.Min.Y
		switch {
		case scene.IsField(e):
			if below == 0 && e.Bounds.Dy() == height && len(e.Value) <= maxBox && (e.Value != was.Value || e.Ref == field.Ref) && e.Value != "" {
				boxes = append(boxes, e.Value)
			}
		case (!old || e.Name != was.Name) && bare(e.Name) != "" && !now.InPopup(e) && max(below, -below) <= tagReach*height:
			tags = append(tags, e.Name)
		}
	}
	// Words in two fields are a focus that has moved, not a code.
	prose := strings.ContainsFunc(typed, unicode.IsSpace) && !strings.ContainsFunc(typed, unicode.IsDigit)
	if len(boxes) > 1 && !prose && bare(strings.Join(boxes, "")) == bare(strings.ReplaceAll(typed, "-", "")) {
		return boxes
	}
	rest, kept := strings.CutSuffix(bare(typed), bare(holds))
	var parts []string
	for _, tag := range tags {
		if after, ok := strings.CutPrefix(rest, bare(tag)); ok {
			parts, rest = append(parts, strings.TrimRight(tag, " ×✕✖")), after
		}
	}
	if !kept || rest != "" || len(parts) == 0 {
		return nil
	}
	if holds = strings.TrimSpace(holds); holds != "" {
		parts = append(parts, holds)
	}
	return parts
}
