package scene

import (
	"image"
	"regexp"
	"slices"
	"strings"

	"deskhand/internal/list"
	"deskhand/platform"
	"deskhand/safety/secret"
)

// What stands round a control, and so says what pressing it applies to.

const (
	// maxQuestionElements tells a dialog that asks one question from a page of settings,
	// whose captions say nothing about what its OK does.
	maxQuestionElements = 16
	// maxLinesBefore and reachBefore, in pixels, bound what counts as the text just before a button.
	maxLinesBefore = 3
	reachBefore    = 200
	// maxSummaryParts takes in the names and values of a page that reviews a payment. More is a list of records.
	maxSummaryParts = 24
)

// ownParts is what is listed, without the titles of a menu bar that lies outside the window.
func (s *Scene) ownParts() []platform.Element {
	return list.Filter(s.Listed, func(e platform.Element) bool { return e.Role != platform.Menu || e.Bounds.Overlaps(s.Window.View()) })
}

// IsSmall reports whether the window holds no more than a question would.
func (s *Scene) IsSmall() bool { return len(s.ownParts()) <= maxQuestionElements }

// DialogText gives the question that e answers, if it is in a dialog.
func (s *Scene) DialogText(e platform.Element) string {
	heading, parts := secret.MaskKnown(s.Window.Title), s.ownParts()
	if dialog, ok := list.First(s.Ancestors(e), HasRole(platform.Dialog)); ok {
		heading = dialog.Name
		parts = list.Filter(parts, func(part platform.Element) bool { return s.Within(part, dialog.Ref) })
	} else if s.Window.Kind != platform.DialogWindow && len(parts) > maxQuestionElements {
		return ""
	}
	lines := []string{heading}
	// A question may come with many details, as one about replacing a file does.
	asks := len(list.Filter(parts, IsInput)) <= 1 && slices.ContainsFunc(parts, func(part platform.Element) bool { return IsStatic(part) && strings.ContainsAny(part.Name, "?？؟") })
	if len(parts) <= maxQuestionElements || asks {
		for _, part := range parts {
			if IsStatic(part) && part.Ref != e.Ref || part.Role == platform.Text && !IsField(part) {
				lines = append(lines, strings.TrimSpace(part.Name+" "+part.Value))
			}
		}
	}
	return strings.Join(lines, "\n")
}

// TextBefore gives the lines that stand just before e's row of buttons.
func (s *Scene) TextBefore(e platform.Element) string {
	var lines []string
	for _, part := range slices.Backward(s.before(e)) {
		if e.Bounds.Min.Y-part.Bounds.Max.Y > reachBefore || len(lines) == maxLinesBefore || IsPane(part) || len(lines) > 0 && !IsStatic(part) {
			break
		}
		if IsStatic(part) {
			lines = slices.Insert(lines, 0, part.Name)
		}
	}
	return strings.Join(lines, "\n")
}

// before gives what is listed before e.
func (s *Scene) before(e platform.Element) []platform.Element {
	return s.Listed[:max(slices.IndexFunc(s.Listed, HasRef(e.Ref)), 0)]
}

// HeadingBefore gives the nearest heading before e.
func (s *Scene) HeadingBefore(e platform.Element) string {
	for _, part := range slices.Backward(s.before(e)) {
		if part.Role == platform.Heading {
			return part.Name
		}
	}
	return ""
}

// PageOf gives the document that holds e or, if e is in a dialog or menu over one, that document.
func (s *Scene) PageOf(e platform.Element) (platform.Element, bool) {
	if page, ok := list.First(append([]platform.Element{e}, s.Ancestors(e)...), HasRole(platform.Document)); ok {
		return page, true
	}
	if !s.InPopup(e) && !slices.ContainsFunc(s.Ancestors(e), HasRole(platform.Dialog)) {
		return platform.Element{}, false
	}
	return list.First(s.Elements, HasRole(platform.Document))
}

// RowText gives the text of the table row or list item that holds e, without e's own.
func (s *Scene) RowText(e platform.Element) string {
	chain := append([]platform.Element{e}, s.Ancestors(e)...)
	row, inRow := list.First(chain[1:], HasRole(platform.Row, platform.Item))
	cell, inCell := list.First(chain, HasRole(platform.Cell))
	if !inRow && !inCell || IsSheetCell(cell) {
		return ""
	}
	return joinTexts(list.Filter(s.Listed, func(part platform.Element) bool {
		// Many tables have no rows of their own, only cells side by side.
		middle := Centre(part.Bounds).Y
		level := !inRow && middle >= cell.Bounds.Min.Y && middle < cell.Bounds.Max.Y && s.Within(part, cell.Parent)
		return (level || inRow && s.Within(part, row.Ref)) && !s.Within(part, e.Ref) && !HasRole(platform.Button, platform.Toggle)(part) && !IsPane(part)
	}))
}

// ticking matches a clock or a countdown, which would make every look at a record a different one.
var ticking = regexp.MustCompile(`\d:\d\d|\d ?(s|secs?|seconds?|mins?|minutes?)\b|\d ?[秒分]`)

// RecordOf says which record a control applies to: its row, or else in a page the text just
// before it, or else whatever is selected.
func (s *Scene) RecordOf(e platform.Element) string {
	if row := s.RowText(e); row != "" {
		return row
	}
	if s.InPage(e) {
		lines := list.Filter(s.summaryBefore(e), func(line string) bool { return line != s.HeadingBefore(e) && !ticking.MatchString(line) })
		return strings.Join(lines, " | ")
	}
	return joinTexts(list.Filter(s.Listed, func(part platform.Element) bool {
		return part.State.Has(platform.Selected) && HasRole(platform.Item, platform.Row, platform.Cell)(part) && !s.InPopup(part)
	}))
}

// summaryBefore gives the text and the small tables between e and the heading or field
// before it. Where that is too much to be one record, it gives only the last lines.
func (s *Scene) summaryBefore(e platform.Element) []string {
	var lines []string
	for _, part := range slices.Backward(s.before(e)) {
		// A control like e belongs to the record before. Others, such as Change, stand within a summary.
		endsAnother := part.Role == e.Role && part.Name == e.Name || len(lines) > 0 && IsInput(part)
		if endsAnother || HasRole(platform.Heading, platform.Document, platform.Dialog)(part) || !s.InPage(part) {
			break
		}
		if (IsStatic(part) || HasRole(platform.Cell, platform.Header)(part)) && part.Name != "" {
			lines = append(lines, part.Name)
		}
	}
	lines = slices.Compact(lines)
	if last := strings.Split(s.TextBefore(e), "\n"); len(lines) > maxSummaryParts || len(lines) < len(last) {
		return last
	}
	slices.Reverse(lines)
	return lines
}

func joinTexts(elements []platform.Element) string {
	var texts []string
	for _, e := range elements {
		if text := strings.TrimSpace(e.Name + " " + strings.TrimPrefix(e.Value, e.Name)); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(slices.Compact(texts), " | ")
}

// IsInput reports whether e holds a value that a form would submit.
func IsInput(e platform.Element) bool {
	return IsField(e) && e.Role != platform.Terminal && e.Role != platform.Document && !e.State.Has(platform.Paragraph) ||
		HasRole(platform.Combobox, platform.Spinner, platform.Slider, platform.Date)(e)
}

// FieldsAround gives the elements on screen that share e's dialog, page or window.
func (s *Scene) FieldsAround(e platform.Element) []platform.Element {
	holder, held := list.First(s.Ancestors(e), HasRole(platform.Dialog, platform.Document))
	return list.Filter(s.Listed, func(part platform.Element) bool {
		// A slider outside a form is often a player's position, which never stays the same.
		if !IsControl(part) || IsSheetCell(part) || part.Role == platform.Slider && s.Window.Kind != platform.DialogWindow {
			return false
		}
		return held && s.Within(part, holder.Ref) || !held && !s.InPage(part)
	})
}

// EndOf gives the square at a field's right end, where its icon would be.
func EndOf(field platform.Element) image.Rectangle {
	end := field.Bounds
	end.Min.X = end.Max.X - min(end.Dy(), end.Dx()/3)
	return end
}

// AtPassword reports whether e lies where a password field's eye would: at its end, or just past it.
func (s *Scene) AtPassword(e platform.Element) bool {
	return slices.ContainsFunc(list.Filter(s.Elements, HasRole(platform.Password)), func(field platform.Element) bool {
		place := EndOf(field)
		place.Max.X += place.Dy()
		return e.Bounds.Overlaps(place) && e.Bounds.Dy() <= 2*place.Dy()
	})
}

// MayBeObscured reports whether the middle of e may not be its own, going by the bounds alone.
func (s *Scene) MayBeObscured(e platform.Element) bool {
	if e.Role == platform.Link && e.Bounds.Dy() >= platform.TwoLines {
		return true
	}
	middle := Centre(e.Bounds)
	inPage := s.InPage(e)
	return slices.ContainsFunc(s.Elements, func(other platform.Element) bool {
		if !middle.In(other.Bounds) || other.Ref == e.Ref {
			return false
		}
		if s.Within(other, e.Ref) {
			return IsControlOfItsOwn(other, e)
		}
		return inPage && !e.Bounds.In(other.Bounds)
	})
}
