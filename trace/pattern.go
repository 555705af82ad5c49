package trace

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A pattern is text with wildcards. They are control characters, which no label holds, so that
// recorded text and a parameter's value never need escaping.
const (
	AnyText   = "\x00"
	AnyNumber = "\x01"
)

// Number matches a count, an amount, a date or a time of day.
const Number = `\d+(?:[.,:/-]\d+)*`

var (
	wildcards = strings.NewReplacer(AnyText, `.*`, AnyNumber, `-?`+Number)
	spelling  = strings.NewReplacer(AnyText, "${*}", AnyNumber, "${#}")
)

// Matcher gives the test of whether a whole text fits a pattern. Case and the kind and length of
// white space make no difference.
func Matcher(pattern string) func(text string) bool {
	pattern = evenOut(pattern)
	if !strings.ContainsAny(pattern, AnyText+AnyNumber) {
		return func(text string) bool { return strings.EqualFold(evenOut(text), pattern) }
	}
	// A wildcard that stands for nothing takes its space with it.
	source := strings.NewReplacer(AnyText+" ", AnyText+" ?", " "+AnyText, " ?"+AnyText).Replace(regexp.QuoteMeta(pattern))
	compiled, err := regexp.Compile(`(?is)^` + wildcards.Replace(source) + `$`)
	return func(text string) bool { return err == nil && compiled.MatchString(evenOut(text)) }
}

func evenOut(text string) string { return strings.Join(strings.Fields(text), " ") }

// Literal gives the longest part of a pattern's line that has no wildcard, to search by.
func Literal(pattern string) string {
	parts := strings.FieldsFunc(pattern, func(r rune) bool { return r < ' ' })
	return strings.TrimSpace(slices.MaxFunc(append(parts, ""), func(a, b string) int { return len(a) - len(b) }))
}

// Spell writes a pattern's wildcards as a routine does.
func Spell(pattern string) string { return spelling.Replace(pattern) }

// maxQuoted keeps a line short enough to read, in characters.
const maxQuoted = 160

// Quote puts text or a pattern on one line, where it cannot steer a terminal.
func Quote(text string) string { return strconv.Quote(shorten(Spell(text), maxQuoted)) }

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return text
}
