package value

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"deskhand/platform"
)

// Occurrences gives the places of some words in a text. Spaces and line ends stand for each other,
// and so do straight and curly quotes. Case counts only if the words are there as they were given.
func Occurrences(text, words string) []platform.Span {
	var pattern strings.Builder
	wasSpace := false
	for _, char := range strings.Trim(words, "\r\n") {
		switch {
		case unicode.IsSpace(char) && wasSpace:
		case unicode.IsSpace(char):
			pattern.WriteString(`[\s\p{Z}]+`)
		case strings.ContainsRune(`'‘’`, char):
			pattern.WriteString(`['‘’]`)
		case strings.ContainsRune(`"“”`, char):
			pattern.WriteString(`["“”]`)
		case char == 0:
			return nil // it stands where a secret is
		default:
			pattern.WriteString(regexp.QuoteMeta(string(char)))
		}
		wasSpace = unicode.IsSpace(char)
	}
	expressions := []string{pattern.String(), "(?i)" + pattern.String()}
	if strings.Trim(words, " \t") != words {
		// A space at an end must not take in the spaces next to it.
		expressions = slices.Insert(expressions, 0, regexp.QuoteMeta(strings.Trim(words, "\r\n")))
	}
	var spans []platform.Span
	for i := 0; i < len(expressions) && spans == nil; i++ {
		for _, place := range regexp.MustCompile(expressions[i]).FindAllStringIndex(text, -1) {
			spans = append(spans, platform.Span{Start: place[0], End: place[1]})
		}
	}
	return spans
}
