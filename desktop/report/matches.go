package report

import (
	"fmt"
	"slices"
	"strings"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/platform"
)

// Passage is a long text with the lines of it that match a query.
type Passage struct {
	In    platform.Element
	Text  string
	Hits  []scene.Hit
	Total int
}

func (p *Page) matches(l Listing) {
	s := l.Scene
	matches := append(list.Filter(s.Listed, func(e platform.Element) bool {
		if slices.ContainsFunc(l.Offscreen, scene.HasRef(e.Ref)) {
			return false // the search knows more of it
		}
		// A long toolbar is listed by its name.
		return scene.Mentions(e, l.Query) || slices.ContainsFunc(s.Ancestors(e), func(bar platform.Element) bool {
			return bar.Role == platform.Toolbar && strings.EqualFold(bar.Name, l.Query)
		})
	}), l.Offscreen...)
	if l.SearchIncomplete != "" {
		p.Add("(the search off screen is incomplete: %s)", l.SearchIncomplete)
	}
	if len(matches)+len(l.Passages) == 0 {
		p.Add("nothing matches %s; leave query out to list all %d elements on screen", words.Name(l.Query), len(s.Shown()))
	}
	var lastRow string
	for _, e := range matches {
		told := len(p.Listed)
		if p.list(s, "", e); len(p.Listed) == told {
			continue
		}
		if row := p.rowOf(s, e); row != "" && row != lastRow {
			p.Add("(its row:%s)", row)
			lastRow = row
		}
	}
	for _, passage := range l.Passages {
		p.passage(s, passage)
	}
}

// maxRowParts is more than a screen is wide.
const maxRowParts = 30

// rowOf words the row that a match is in. What is on screen comes with its number.
func (p *Page) rowOf(s *scene.Scene, e platform.Element) string {
	var parts []string
	if e.Row != "" {
		for cell := range strings.SplitSeq(e.Row, "\t") {
			parts = append(parts, words.Name(cell))
		}
	} else if row := s.RowOf(e); len(row) > 1 && s.Has(e.Ref) {
		for _, part := range row[:min(len(row), maxRowParts+1)] {
			text := words.Describe(part)
			if part.Role == platform.Cell || part.Role == platform.Label {
				text = words.Name(part.Name) + words.Particulars(part)
			}
			parts = append(parts, fmt.Sprintf("[%d] %s", p.numbers.Show(s.Key(), part), text))
		}
	}
	if len(parts) > maxRowParts {
		parts = append(parts[:maxRowParts], "…")
	}
	if len(parts) < 2 {
		return ""
	}
	return " " + strings.Join(parts, " ")
}

func (p *Page) passage(s *scene.Scene, passage Passage) {
	p.Add("in %s:", words.Target(plan.Named{Number: p.numbers.Show(s.Key(), passage.In), Role: passage.In.Role, Name: passage.In.Name}))
	pages := pagesOf(passage.Text, passage.In.Role == platform.Terminal)
	for _, hit := range passage.Hits {
		place := words.Place(hit, passage.In.Role, passage.Text)
		if page := pageAt(pages, hit.Offset); page > 1 {
			place += fmt.Sprintf(" (screen_read page=%d)", page)
		}
		p.Add("%s: %s", place, words.Quote(hit.Excerpt, words.MaxProse))
	}
	if more := passage.Total - len(passage.Hits); more > 0 {
		p.Add("(%s; a longer query finds them)", words.Count(more, "more line"))
	}
}
