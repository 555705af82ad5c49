package scene

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"deskhand/internal/list"
	"deskhand/platform"
)

// Hit is one place in a long text that matches a search.
type Hit struct {
	// Line counts from 1. Page is 0 in a text that has no pages.
	Line, Page int
	// Offset is in bytes.
	Offset int
	// Excerpt is its line, or as much as stands near it.
	Excerpt string
}

// excerptReach is how much of a line is kept on each side of a match, in bytes: about ten words.
const excerptReach = 70

// SearchText gives up to limit lines on which a match starts, and counts all of them. Case does not
// matter, and a space stands for any gap, since a document breaks its lines where it likes.
func SearchText(text, query string, paged bool, limit int) (hits []Hit, total int) {
	words := strings.Fields(strings.ToValidUTF8(query, "\uFFFD"))
	if len(words) == 0 {
		return nil, 0
	}
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	matches := regexp.MustCompile(`(?i)`+strings.Join(words, `[\s\p{Z}]+`)).FindAllStringIndex(text, -1)
	number, page, start := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		end := start + len(line)
		mark := 0
		if paged {
			mark = pageMark(strings.TrimSuffix(line, "\n"))
		}
		page = max(page, mark)
		if len(matches) > 0 && matches[0][0] < end && mark == 0 {
			if total++; total <= limit {
				hits = append(hits, Hit{Line: number, Page: page, Offset: matches[0][0], Excerpt: excerpt(text, start, matches[0][0], matches[0][1])})
			}
		}
		for len(matches) > 0 && matches[0][0] < end {
			matches = matches[1:]
		}
		start = end
	}
	return hits, total
}

func excerpt(text string, lineStart, from, to int) string {
	rest, _, _ := strings.Cut(text[to:], "\n")
	lineEnd := to + len(rest)
	from, to = max(from-excerptReach, lineStart), min(to+excerptReach, lineEnd)
	for from > lineStart && !utf8.RuneStart(text[from]) {
		from--
	}
	for to < lineEnd && !utf8.RuneStart(text[to]) {
		to++
	}
	part := text[from:to]
	if from > lineStart {
		part = "…" + part
	}
	if to < lineEnd {
		part += "…"
	}
	return part
}

// LongTexts gives the documents, editors, terminals and tables that are not inside another.
func (s *Scene) LongTexts() []platform.Element {
	holdsText := func(e platform.Element) bool {
		return HasRole(platform.Document, platform.Terminal, platform.Table)(e) || e.Role == platform.Text && e.State.Has(platform.Multiline)
	}
	return list.Filter(s.Elements, func(e platform.Element) bool { return holdsText(e) && !slices.ContainsFunc(s.Ancestors(e), holdsText) })
}

// RowOf gives all that is shown in the table row that holds e, or nothing if it is in none.
func (s *Scene) RowOf(e platform.Element) []platform.Element {
	chain := append([]platform.Element{e}, s.Ancestors(e)...)
	cell, inCell := list.First(chain, HasRole(platform.Cell))
	row, inRow := list.First(chain, HasRole(platform.Row))
	if !inCell && !inRow {
		return nil
	}
	return list.Filter(s.Listed, func(part platform.Element) bool {
		if inRow {
			return part.Ref != row.Ref && s.Within(part, row.Ref)
		}
		// Many tables have no rows of their own, only cells side by side.
		middle := Centre(part.Bounds).Y
		inTable := slices.ContainsFunc(append(s.Ancestors(part), part), func(c platform.Element) bool { return c.Role == platform.Cell && c.Parent == cell.Parent })
		return middle >= cell.Bounds.Min.Y && middle < cell.Bounds.Max.Y && inTable && !IsBlankCell(part)
	})
}

// pageMark gives the number of the page that a line of a back end's text begins, or 0.
func pageMark(line string) int {
	digits, starts := strings.CutPrefix(line, "[page ")
	digits, ends := strings.CutSuffix(digits, "]")
	if number, err := strconv.Atoi(digits); starts && ends && err == nil {
		return number
	}
	return 0
}
