// Package words names windows, elements and points, the same way in answers and in refusals.
// Text from a screen is always quoted, so that it cannot pass for a line of ours.
package words

import (
	"fmt"
	"image"
	"strconv"
	"strings"
	"unicode"

	"deskhand/safety/secret"
)

// Lengths, in characters, past which text is cut. screen_read gives the whole.
const (
	MaxName     = 120
	MaxProse    = 300  // static text and editors, which are there to be read
	maxTerminal = 1600 // twenty full lines
)

// ScreenName selects all monitors where a window is asked for.
const ScreenName = "screen"

// Quote makes screen text safe on one line. Long text keeps both ends: typing changes the last.
// It masks secrets, since a window's title does not come through the tree.
func Quote(text string, limit int) string { return strconv.Quote(Shorten(secret.Mask(text), limit)) }

// Shorten keeps the two ends of a text that is longer than limit.
func Shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit*2/3]) + "…" + string(runes[len(runes)-limit/3:])
	}
	return text
}

// Block sets off lines of screen text, so that none can pass for one of ours.
func Block(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\u2028' || r == '\u2029' || r == '\u0085':
			return '\n'
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			return -1
		}
		return r
	}, text)
	return "| " + strings.ReplaceAll(text, "\n", "\n| ")
}

// Name quotes a name.
func Name(text string) string { return Quote(text, MaxName) }

// Count writes a number with its noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// At writes a point.
func At(p image.Point) string { return fmt.Sprintf("(%d,%d)", p.X, p.Y) }

// Span writes a rectangle.
func Span(r image.Rectangle) string { return At(r.Min) + "-" + At(r.Max) }

type flag struct {
	set  bool
	word string
}

func flagWords(flags ...flag) string {
	var words strings.Builder
	for _, f := range flags {
		if f.set {
			words.WriteString(" " + f.word)
		}
	}
	return words.String()
}
