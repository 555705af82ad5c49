package scene

import (
	"image"
	"regexp"
	"strings"
	"unicode/utf8"

	"deskhand/platform"
	"deskhand/vision"
)

// phrase is words with single spaces between them. A wider gap parts two columns, or two buttons.
var phrase = regexp.MustCompile(`[^ ]+( [^ ]+)*`)

// Phrases gives the pieces of text on a grid, each with its place.
func Phrases(g platform.Grid) (boxes []vision.TextBox) {
	for y, row := range g.Rows {
		for _, span := range phrase.FindAllStringIndex(row, -1) {
			from, to := utf8.RuneCountInString(row[:span[0]]), utf8.RuneCountInString(row[:span[1]])
			box := image.Rect(from*g.Cell.X, y*g.Cell.Y, to*g.Cell.X, (y+1)*g.Cell.Y)
			boxes = append(boxes, vision.TextBox{Text: row[span[0]:span[1]], Box: box.Add(g.Origin)})
		}
	}
	return boxes
}

// GridText lays out what is listed as it stands on the window's grid, with its spaces and empty lines.
func (s *Scene) GridText() string {
	var text strings.Builder
	at := s.Grid.Origin
	for _, e := range s.Listed {
		if down := (e.Bounds.Min.Y - at.Y) / s.Grid.Cell.Y; down > 0 {
			text.WriteString(strings.Repeat("\n", down))
			at.X = s.Grid.Origin.X
		}
		text.WriteString(strings.Repeat(" ", max(e.Bounds.Min.X-at.X, 0)/s.Grid.Cell.X) + e.Name)
		at = image.Pt(e.Bounds.Max.X, e.Bounds.Min.Y)
	}
	return text.String()
}
