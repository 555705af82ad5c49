package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/desktop/words"
	"deskhand/internal/refusal"
)

// PageBytes leaves room under the 40 kB limit for the marks that start each line.
const PageBytes = 12000

// span is one page of a text, in bytes.
type span struct{ from, to int }

// pagesOf cuts a text into pages, at a line's end where there is one. With latestFirst, they
// count from the end.
func pagesOf(text string, latestFirst bool) (pages []span) {
	for rest := (span{0, len(text)}); rest.from < rest.to; {
		page := rest
		switch {
		case rest.to-rest.from <= PageBytes:
			rest.from = rest.to
		case latestFirst:
			page.from = runeStart(text, rest.to-PageBytes+utf8.UTFMax)
			if line := strings.IndexByte(text[page.from:page.to], '\n'); line >= 0 && line < PageBytes/2 {
				page.from += line + 1
			}
			rest.to = page.from
		default:
			page.to = runeStart(text, rest.from+PageBytes)
			if line := strings.LastIndexByte(text[page.from:page.to], '\n'); line > PageBytes/2 {
				page.to = page.from + line + 1
			}
			rest.from = page.to
		}
		pages = append(pages, page)
	}
	return pages
}

func runeStart(text string, at int) int {
	for least := at - utf8.UTFMax + 1; at > least && !utf8.RuneStart(text[at]); {
		at--
	}
	return at
}

// pageAt gives the number of the page that holds an offset.
func pageAt(pages []span, offset int) int {
	return slices.IndexFunc(pages, func(page span) bool { return page.from <= offset && offset < page.to }) + 1
}

// Paginate gives one page of text, quoted.
func Paginate(text string, page int) (string, error) { return paginate(text, page, false) }

// PaginateBack is Paginate for a terminal, whose first page is its latest lines.
func PaginateBack(text string, page int) (string, error) { return paginate(text, page, true) }

func paginate(text string, page int, latestFirst bool) (string, error) {
	pages := pagesOf(text, latestFirst)
	switch {
	case text == "" && page == 1:
		return "(no text)", nil
	case page > len(pages):
		return "", refusal.New(refusal.InvalidArgument, "the text ends before page %d. Ask for an earlier page", page)
	}
	part := pages[page-1]
	body := text[part.from:part.to]
	if part.to < len(text) {
		body = strings.TrimSuffix(body, "\n")
	}
	switch body = words.Block(body); {
	case page == len(pages):
		return body, nil
	case latestFirst:
		return fmt.Sprintf("(earlier lines on page=%d)\n%s", page+1, body), nil
	}
	return fmt.Sprintf("%s\n(more on page=%d)", body, page+1), nil
}
