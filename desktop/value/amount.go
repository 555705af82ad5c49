package value

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// amount is one number with its thousands perhaps grouped, and what stands round it.
var amount = regexp.MustCompile(`^([^\d-]*)(-?)([^\d.,]*)(\d[\d.,'’\pZ]*\d|\d)(\D*)$`)

// The two ways to write an amount, with a decimal point and with a decimal comma.
var notations = [...]*regexp.Regexp{
	regexp.MustCompile(`^(\d+|\d{1,3}(?:[,'’\pZ]\d{2,3})*[,'’\pZ]\d{3})(?:\.(\d+))?$`),
	regexp.MustCompile(`^(\d+|\d{1,3}(?:[.'’\pZ]\d{3})+)(?:,(\d+))?$`),
}

// barePoint matches a decimal mark with no digit before it, as in ".5", but not the stop of "Rs.5".
var barePoint = regexp.MustCompile(`^([^\pL\d]*)([.,]\d)`)

// amounts gives each number that text may mean, since "1,500" is two, and the letters round it.
func amounts(text string) (numbers []float64, unit string) {
	m := amount.FindStringSubmatch(barePoint.ReplaceAllString(strings.ReplaceAll(text, "−", "-"), "${1}0$2"))
	if m == nil {
		return nil, ""
	}
	for _, notation := range notations {
		if parts := notation.FindStringSubmatch(m[4]); parts != nil {
			n, _ := Number(m[2] + only(unicode.IsDigit, parts[1]) + "." + parts[2])
			numbers = append(numbers, n)
		}
	}
	return numbers, strings.ToLower(only(unicode.IsLetter, m[1]+m[3]+m[5]))
}

func only(keep func(rune) bool, text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !keep(r) }), "")
}

// Skeleton gives the letters and digits of text, in lower case.
func Skeleton(text string) string {
	return strings.ToLower(only(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }, text))
}

// Compare says whether what a field shows is the text that it was given in a format of its own,
// or surely another amount. It is neither where only the application can know.
func Compare(text, shown string) (same, other bool) {
	wanted, unit := amounts(text)
	got, shownUnit := amounts(shown)
	if wanted == nil || got == nil {
		bare := Skeleton(text)
		return bare != "" && bare == Skeleton(shown), false
	}
	if unit != "" && unit != shownUnit {
		return false, false // "2 in" may become "5.08 cm"
	}
	same = slices.ContainsFunc(wanted, func(w float64) bool {
		return slices.ContainsFunc(got, func(g float64) bool { return Same(w, g) })
	})
	return same, !same
}
