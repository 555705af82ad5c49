package scene

import (
	"slices"
	"strings"

	"deskhand/internal/list"
	"deskhand/platform"
)

// How a person tells a control from others of the same name.

// maxContextLines is a record's title and a few lines of it.
const maxContextLines = 4

// Contexts gives the texts that belong with e, the most telling first: those of its row, or else
// those beside it, or else those before it; then what holds it, and its heading.
func (s *Scene) Contexts(e platform.Element) []string {
	var texts []string
	if row := s.RowText(e); row != "" {
		texts = strings.Split(row, " | ")
	} else if texts = s.textsBeside(e); len(texts) == 0 {
		texts = s.textsBefore(e)
	}
	for _, outer := range s.Ancestors(e) {
		if outer.Role != platform.Document {
			texts = append(texts, outer.Name)
		}
	}
	return list.Filter(append(texts, s.HeadingBefore(e)), func(text string) bool { return strings.TrimSpace(text) != "" && text != e.Name })
}

// tells reports whether e's name can say what a record is.
func tells(e platform.Element) bool { return IsStatic(e) || e.Role == platform.Link }

func isTwin(a, b platform.Element) bool { return a.Role == b.Role && a.Name == b.Name }

func (s *Scene) textsBeside(e platform.Element) (texts []string) {
	at := slices.IndexFunc(s.Listed, HasRef(e.Ref))
	for _, direction := range []int{-1, 1} {
		for i := at + direction; at >= 0 && i >= 0 && i < len(s.Listed); i += direction {
			part, middle := s.Listed[i], Centre(s.Listed[i].Bounds).Y
			if isTwin(part, e) || middle < e.Bounds.Min.Y || middle >= e.Bounds.Max.Y {
				break
			}
			if tells(part) && part.Name != "" {
				texts = append(texts, part.Name)
			}
		}
	}
	return texts
}

func (s *Scene) textsBefore(e platform.Element) (texts []string) {
	for _, part := range slices.Backward(s.before(e)) {
		if isTwin(part, e) || IsPane(part) || len(texts) == maxContextLines {
			break
		}
		if tells(part) {
			texts = append(texts, part.Name)
		}
		if part.Role == platform.Heading {
			slices.Reverse(texts) // a record's title says more than its last line
			break
		}
	}
	return texts
}
