package scene

import (
	"slices"
	"strings"

	"deskhand/internal/list"
	"deskhand/platform"
)

// RowHolder gives what must be read to know the whole of the row that e applies to: that row, or
// its table where the cells stand in no rows. Outside a page, that may be the selected row.
func (s *Scene) RowHolder(e platform.Element) (platform.Element, bool) {
	if s.RowText(e) == "" && !s.InPage(e) {
		e, _ = list.First(s.Listed, func(part platform.Element) bool {
			return part.State.Has(platform.Selected) && HasRole(platform.Row, platform.Cell)(part) && !s.InPopup(part)
		})
	}
	if e.Ref == "" || IsSheetCell(e) {
		return platform.Element{}, false
	}
	return list.First(append([]platform.Element{e}, s.Ancestors(e)...), HasRole(platform.Row, platform.Table))
}

// WholeRow adds to the part of a row that is on screen the cells that are scrolled away. It finds
// them in text, which is what its holder says. It is not certain if several rows there fit that part.
func WholeRow(shown string, holder platform.Element, text string) (row string, certain bool) {
	lines := []string{text}
	if holder.Role == platform.Table {
		lines = list.Filter(strings.Split(text, "\n"), func(line string) bool { return hasAll(cellsOf(line), strings.Split(shown, " | ")) })
	}
	if lines = slices.Compact(lines); len(lines) != 1 {
		return shown, len(lines) == 0
	}
	isShown := func(cell string) bool { return hasAll(strings.Fields(shown), strings.Fields(cell)) }
	cells := list.Filter(cellsOf(lines[0]), func(cell string) bool { return isShown(cell) || !ticking.MatchString(cell) })
	if !slices.ContainsFunc(cells, func(cell string) bool { return !isShown(cell) }) {
		return shown, true
	}
	return strings.Join(cells, " | "), true
}

func hasAll(texts, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(text string) bool { return !slices.Contains(texts, text) })
}

func cellsOf(line string) (cells []string) {
	for cell := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '\t' || r == '\n' }) {
		if cell = strings.TrimSpace(cell); cell != "" {
			cells = append(cells, cell)
		}
	}
	return cells
}
