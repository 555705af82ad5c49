package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/platform"
)

// selection gives the formatting of the selected text, if that is news. It leaves out the text,
// since a part of a secret would not be recognised as one.
func (p *Page) selection(s *scene.Scene, was platform.Selection) {
	now := s.Selection
	e, ok := s.Element(now.In)
	if !ok || now == was || now.Styles+was.Styles+now.Font+now.Size+now.ParagraphStyle == "" {
		return
	}
	parts := []string{cmp.Or(now.Styles, "plain")}
	if now.Font != "" {
		parts = append(parts, "font "+words.Name(now.Font))
	}
	if size, err := strconv.ParseFloat(now.Size, 64); err == nil {
		parts = append(parts, fmt.Sprint(size, " pt"))
	}
	if now.Color != "" {
		parts = append(parts, now.Color)
	}
	if now.ParagraphStyle != "" {
		parts = append(parts, "style "+words.Name(now.ParagraphStyle))
	}
	p.Add("selection: %s in [%d]: %s", words.Count(now.Length, "character"), p.numbers.Show(s.Key(), e), strings.Join(parts, ", "))
}
