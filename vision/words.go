package vision

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// joinWords gives a line's text, or "" if it was more likely an icon or a picture.
func joinWords(words []word) string {
	var text strings.Builder
	total, letters := 0.0, 0
	for _, w := range words {
		last, _ := utf8.DecodeLastRuneInString(text.String())
		first, _ := utf8.DecodeRuneInString(w.text)
		if text.Len() > 0 && !unicode.Is(unicode.Han, last) && !unicode.Is(unicode.Han, first) {
			text.WriteByte(' ')
		}
		text.WriteString(w.text)
		n := utf8.RuneCountInString(w.text)
		total, letters = total+w.confidence*float64(n), letters+n
	}
	if letters == 0 || total/float64(letters) < 40 {
		return ""
	}
	return text.String()
}
