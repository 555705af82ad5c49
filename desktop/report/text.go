package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"deskhand/desktop/words"
	"deskhand/internal/refusal"
)

// PageBytes leaves room under the 40 kB limit for the marks that start each line.
const PageBytes = 12000

// Paginate gives one page of text, quoted. Pages end at a line's end where there is one.
func Paginate(text string, page int) (string, error) {
	if text == "" && page == 1 {
		return "(no text)", nil
	}
	for n := 1; text != ""; n++ {
		end := len(text)
		if end > PageBytes {
			for end = PageBytes; end > PageBytes-utf8.UTFMax && !utf8.RuneStart(text[end]); {
				end--
			}
			if line := strings.LastIndexByte(text[:end], '\n'); line > PageBytes/2 {
				end = line + 1
			}
		}
		switch {
		case n < page:
			text = text[end:]
		case end < len(text):
			return fmt.Sprintf("%s\n(more on page=%d)", words.Block(strings.TrimSuffix(text[:end], "\n")), page+1), nil
		default:
			return words.Block(text), nil
		}
	}
	return "", refusal.New(refusal.InvalidArgument, "the text ends before page %d. Ask for an earlier page", page)
}
