package words

import (
	"fmt"
	"regexp"
	"strings"

	"deskhand/platform"
	"deskhand/safety/secret"
)

// surroundings is how many characters are shown on each side of a selection: a few words.
const surroundings = 24

var blanked = regexp.MustCompile("\x00+")

// InContext shows a span of a passage among the words round it.
func InContext(text string, s platform.Span) string {
	shown := func(part string) string { return blanked.ReplaceAllLiteralString(part, secret.Token.Mark()) }
	before, after := []rune(text[strings.LastIndex(text[:s.Start], "\n")+1:s.Start]), []rune(strings.SplitN(text[s.End:], "\n", 2)[0])
	left, right := Name(shown(string(before[max(len(before)-surroundings, 0):]))), Name(shown(string(after[:min(len(after), surroundings)])))
	if s.Start == s.End {
		return "between " + left + " and " + right
	}
	return Quote(shown(text[s.Start:s.End]), MaxProse) + " between " + left + " and " + right
}

// Occurrences lists the places of some words, a line each.
func Occurrences(text string, spans []platform.Span) string {
	lines := make([]string, len(spans))
	for i, s := range spans {
		lines[i] = fmt.Sprintf("%d. %s", i+1, InContext(text, s))
	}
	return strings.Join(lines, "\n")
}
