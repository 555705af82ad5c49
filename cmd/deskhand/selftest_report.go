package main

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"

	"deskhand/platform"
)

// ownText is a failure that quotes only the self-test's own text, and so is printed as it is.
type ownText struct{ error }

// isMissing reports whether the system declared that it lacks the ability. A refusal keeps only the words of its cause.
func isMissing(err error) bool {
	_, own := errors.AsType[ownText](err)
	return err != nil && !own && strings.Contains(err.Error(), platform.ErrUnsupported.Error())
}

// shareable leaves out of a failure what could be personal: paths, titles and other quoted names, and
// the lines after the first, where a refusal lists windows or elements.
func shareable(err error) error {
	if _, own := errors.AsType[ownText](err); own || err == nil {
		return err
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		each := slices.Clone(joined.Unwrap())
		for i := range each {
			each[i] = shareable(each[i])
		}
		return errors.Join(each...)
	}
	text, _, _ := strings.Cut(err.Error(), "\n")
	// The user's folder goes first, since the name in it may have spaces.
	if home, _ := os.UserHomeDir(); len(home) > 1 {
		text = strings.ReplaceAll(text, home, "~")
	}
	text = regexp.MustCompile(`"(\\.|[^"\\])*("|$)`).ReplaceAllString(text, `"…"`)
	// A path runs on over a space as long as a later word has a separator in it.
	text = regexp.MustCompile(`(^|[\s(=:'`+"`"+`])(~|[A-Za-z]:)?[/\\][^\s,;:]+(( [^\s,;:/\\]+)* [^\s,;:]*[/\\][^\s,;:]+)*`).ReplaceAllString(text, "${1}PATH")
	return errors.New(text)
}
