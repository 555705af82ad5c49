package record

import (
	"slices"
	"strings"
	"unicode"

	"deskhand/desktop/scene"
	"deskhand/internal/list"
	"deskhand/platform"
	"deskhand/trace"
)

const (
	// maxText is a sentence or two, in characters. Of a longer text a selector keeps the start.
	maxText = 200
	// maxTwins is how many elements of one name have their contexts compared, each a pass over the window.
	maxTwins = 8
)

// RoleOf gives an element's role as answers spell it.
func RoleOf(e platform.Element) string {
	if e.Role == platform.Toggle {
		return string(platform.Button)
	}
	return string(e.Role)
}

func abridge(text string) string {
	if runes := []rune(text); len(runes) > maxText {
		return string(runes[:maxText]) + trace.AnyText
	}
	return text
}

// knownByValue reports whether e's text stands in for a name. What was typed into a field does not.
func knownByValue(e platform.Element) bool {
	return e.Name == "" && (!scene.IsInput(e) && !scene.IsField(e) || e.State.Has(platform.Paragraph))
}

func named(e platform.Element) trace.Selector {
	s := trace.Selector{Role: RoleOf(e), Name: abridge(e.Name)}
	if scene.IsOCR(e.Ref) {
		s.Role = ""
	}
	if knownByValue(e) {
		s.Value = abridge(e.Value)
	}
	return s
}

func twinsOf(s *scene.Scene, e platform.Element) []platform.Element {
	return list.Filter(s.Listed, func(other platform.Element) bool {
		return other.Ref != e.Ref && RoleOf(other) == RoleOf(e) && other.Name == e.Name && (!knownByValue(e) || e.Value == "" || other.Value == e.Value)
	})
}

// describe gives the shortest selector that means e and nothing else in the scene.
func describe(s *scene.Scene, e platform.Element) *trace.Selector {
	selector, twins := named(e), twinsOf(s, e)
	// A row's button acts on that record, even when it is the only one for now.
	forRecord := scene.HasRole(platform.Button, platform.Toggle, platform.Checkbox)(e) && s.RowText(e) != ""
	// So does a cell that holds a number, which another row may hold next time.
	forRecord = forRecord || e.Role == platform.Cell && !isWords(e.Name) && isWords(s.RowText(e))
	if s.InPopup(e) {
		twins = list.Filter(twins, s.InPopup)
	}
	if len(twins) == 0 && !forRecord && (selector.Name+selector.Value != "" || !scene.Acts(e)) {
		return &selector
	}
	var shared []string
	for _, twin := range twins[:min(len(twins), maxTwins)] {
		shared = append(shared, s.Contexts(twin)...)
	}
	own := list.Filter(s.Contexts(e), func(text string) bool {
		return !slices.Contains(shared, text) && (len(twins) <= maxTwins || isUnique(s, text))
	})
	// A browser names a row by all that it holds, so any edit renames it.
	if parts := slices.DeleteFunc(slices.Clone(own), func(text string) bool { return e.Name != "" && isRowName(s, e, text) }); len(parts) > 0 {
		own = parts
	}
	// A row's number or date says less than its words do.
	if words := list.Filter(own, isWords); len(own) > 0 {
		selector.Context = abridge(append(words, own...)[0])
	} else if len(twins) > 0 {
		all := scene.RefSet(append(twins, e))
		inOrder := list.Filter(s.Listed, func(other platform.Element) bool { return all[other.Ref] })
		selector.Nth, selector.Of = slices.IndexFunc(inOrder, scene.HasRef(e.Ref))+1, len(inOrder)
	}
	return &selector
}

// isRowName reports whether a text is the name of e's row, and repeats e's own.
func isRowName(s *scene.Scene, e platform.Element, text string) bool {
	return strings.Contains(text, e.Name) && slices.ContainsFunc(s.Ancestors(e), func(row platform.Element) bool { return row.Role == platform.Row && row.Name == text })
}

func isWords(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func isUnique(s *scene.Scene, text string) bool {
	return len(list.Filter(s.Listed, func(e platform.Element) bool { return e.Name == text || e.Value == text })) == 1
}

// standsForPoint reports whether a click anywhere on e does the same, so that e can take a point's place.
func standsForPoint(e platform.Element) bool {
	oneLine := scene.IsField(e) && !e.State.Has(platform.Multiline|platform.Paragraph) && scene.HasRole(platform.Text, platform.Password)(e)
	return oneLine || scene.Acts(e) && (scene.IsControl(e) || e.Name != "" && e.Role == platform.Label) ||
		scene.HasRole(platform.Radio, platform.Tab, platform.Cell, platform.Menu, platform.Combobox)(e)
}
