//go:build linux

package atspi

import (
	"context"
	"image"
	"strings"

	"deskhand/platform"
)

// maxSearchedCells caps the cells of a table that one search goes through, since each costs several calls.
const maxSearchedCells = 6000

// Find implements platform.Tree.
func (t *Tree) Find(ctx context.Context, w platform.Window, text string, limit int) (platform.Reading, error) {
	return t.reading(ctx, w, func(r *reader) []platform.Element {
		s := search{reader: r, text: strings.ToLower(tidy(text)), limit: min(max(limit, 0), maxNodes)}
		return r.withRows(s.run())
	}), nil
}

const moreMatch = "more elements match than were asked for"

type search struct {
	*reader
	// text is in lower case.
	text  string
	limit int
}

func (s *search) contains(text string) bool {
	return s.text == "" || strings.Contains(strings.ToLower(strings.Join(strings.Fields(text), " ")), s.text)
}

func (s *search) run() []platform.Element {
	w := (&walk{reader: s.reader, everything: true}).run(s.roots...)
	for _, page := range w.pages {
		// The pages of a browser's other tabs are not this window's content.
		if !page.hidden {
			s.noteLoading(page)
			s.searchPage(page)
		}
	}
	for _, t := range w.tables {
		s.searchTable(w, t)
	}
	nodes := s.onceEach(s.all(), w.tables)
	s.describe(nodes)
	found := s.list(nodes, func(n *node) bool { return s.contains(n.name) || s.contains(n.value) })
	if len(found) > s.limit {
		s.incomplete = moreMatch
		found = found[:s.limit]
	}
	return found
}

func (s *search) searchTable(w *walk, t *node) {
	if t.isSheet() {
		if at, ok := parseAddress(s.text); ok {
			s.readCell(t, at)
			return
		}
		s.readTable(t, t.seen)
		if s.text != "" {
			s.readUsedCells(t)
		}
		return
	}
	size := s.size(t)
	count := min(size.Y, maxSearchedCells/max(1, min(size.X, maxColumns)))
	if s.text == "" {
		count = min(count, s.limit)
	}
	if count < size.Y {
		s.incomplete = "a table is too long to search all of it"
	}
	if size.X > maxColumns {
		s.incomplete = "a table is too wide to search all of it"
	}
	s.readRows(w, t, upTo(count), 0)
}

func upTo(count int) []int {
	numbers := make([]int, max(count, 0))
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// readUsedCells adds the sheet's filled cells that match.
func (s *search) readUsedCells(t *node) {
	rows, whole := s.sheetText(t, maxSearchedCells*platform.MaxValue)
	if !whole {
		s.incomplete = "the sheet is too large to search all of it"
	}
	found := 0
	for y, row := range rows {
		for x, value := range row {
			if found <= s.limit && s.contains(value) {
				s.readCell(t, image.Pt(x, y))
				found++
			}
		}
	}
}
