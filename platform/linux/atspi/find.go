package atspi

import (
	"context"
	"image"
	"slices"
	"strings"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

const (
	// maxSearched caps the objects of a page that one search goes through, at a few seconds.
	maxSearched = 100000
	// searchChunk is how many of them are read before seeing whether enough have been found.
	searchChunk = 1024
	// maxSearchedCells caps the same for a table, where each cell costs several calls.
	maxSearchedCells = 6000
)

// Find implements platform.Tree.
func (t *Tree) Find(ctx context.Context, w platform.Window, text string, limit int) (platform.Reading, error) {
	return t.reading(ctx, w, func(r *reader) []platform.Element {
		s := search{reader: r, text: strings.ToLower(tidy(text)), limit: min(max(limit, 0), maxNodes)}
		return s.run()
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
	nodes := s.all()
	s.describe(nodes)
	found := s.list(nodes, func(n *node) bool { return s.contains(n.name) || s.contains(n.value) })
	if len(found) > s.limit {
		s.incomplete = moreMatch
		found = found[:s.limit]
	}
	return found
}

// searchPage attaches the objects of a page that may match, having read only their text.
func (s *search) searchPage(page *node) {
	// A match often comes twice, as a link and as its text, and with layout round it.
	enough := min(3*s.limit+1, maxNodes)
	if s.text == "" {
		s.attachFirst(s.matches(page, rule{}, enough+1), enough)
		return
	}
	paths := s.matches(page, rule{}, maxSearched)
	if len(paths) == maxSearched {
		s.incomplete = "the page is too long to search all of it"
	}
	// Unless all static text is in names, any object may hold some.
	fields := map[string]bool{}
	for _, path := range s.matches(page, rule{states: stateFocusable | stateEditable}, maxSearched) {
		fields[path] = true
	}
	var found []string
	for chunk := range slices.Chunk(paths, searchChunk) {
		matched := make([]bool, len(chunk))
		for i, path := range chunk {
			check := func(d *wire.Decoder) { matched[i] = matched[i] || s.contains(d.Text()) }
			s.Get(path, propName, check)
			if fields[path] || !s.app.textRuns {
				s.Ask(path, getRole, nil, func(d *wire.Decoder) {
					if is := role(d.Uint32()); !matched[i] && (fields[path] && is != rolePasswordText || holdsText(is)) {
						s.Ask(path, getText, wholeText, check)
					}
				})
			}
		}
		s.Flush()
		for i, path := range chunk {
			if matched[i] {
				found = append(found, path)
			}
		}
		if len(found) > enough || s.Err != nil {
			break
		}
	}
	s.attachFirst(found, enough)
}

// attachFirst attaches up to count of paths. They may make fewer elements than the limit, so it
// is here that leaving some out must be told.
func (s *search) attachFirst(paths []string, count int) {
	if len(paths) > count {
		s.incomplete, paths = moreMatch, paths[:count]
	}
	s.attach(paths)
}

// holdsText reports whether an object of a page may have text that is not in its name.
func holdsText(is role) bool {
	switch is.portable() {
	case platform.Group, platform.Label, platform.Text, platform.Item, platform.Cell, platform.Dialog:
		return is != roleSeparator
	}
	return false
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
	s.readRows(w, t, upTo(count))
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
