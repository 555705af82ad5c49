package platform

import (
	"fmt"
	"strings"
)

// Range is where a slider or spin button stands, and what it takes.
type Range struct {
	// Min and Max are infinite where there is no limit.
	Now, Min, Max float64
	// Step is the distance between its numbers, counted from Min, or 0 if any may do.
	Step float64
}

// Unit is what one part of a date or time counts.
type Unit string

// The units.
const (
	Year        Unit = "year"
	Month       Unit = "month"
	Week        Unit = "week"
	Day         Unit = "day"
	Hour        Unit = "hour"
	Minute      Unit = "minute"
	Second      Unit = "second"
	Millisecond Unit = "millisecond"
	// HalfDay is 1 before noon and 2 after. Beside it, an Hour goes from 1 to 12.
	HalfDay Unit = "half of the day"
)

// Part is one part of a Date, which takes the focus and digits by itself.
type Part struct {
	Element
	Unit Unit
	// Number is Blank until the part is filled in. Max is 0 if the limits are not known.
	Number, Min, Max int
}

// Blank is the number of a part that holds none.
const Blank = -1

// FormatDate writes parts in ISO 8601, with a question mark for each digit of a blank one. It
// gives the empty string if all are blank.
func FormatDate(parts []Part) string {
	numbers, filled := map[Unit]int{}, false
	for _, p := range parts {
		numbers[p.Unit], filled = p.Number, filled || p.Number != Blank
	}
	if !filled {
		return ""
	}
	if half, ok := numbers[HalfDay]; ok && half == Blank {
		numbers[Hour] = Blank
	} else if ok && numbers[Hour] != Blank {
		numbers[Hour] = numbers[Hour]%12 + 12*(half-1)
	}
	var text string
	for _, field := range []struct {
		Unit
		before string
		digits int
	}{{Year, "", 4}, {Month, "-", 2}, {Week, "-W", 2}, {Day, "-", 2}, {Hour, "T", 2}, {Minute, ":", 2}, {Second, ":", 2}, {Millisecond, ".", 3}} {
		if n, ok := numbers[field.Unit]; n == Blank {
			text += field.before + strings.Repeat("?", field.digits)
		} else if ok {
			text += fmt.Sprintf("%s%0*d", field.before, field.digits, n)
		}
	}
	return strings.TrimPrefix(text, "T")
}

// Span is a stretch of a Passage, counted in bytes of its Text. An empty one is a caret.
type Span struct{ Start, End int }

// Passage is text that can be selected. A line end stands between its paragraphs.
type Passage struct {
	Text string
	// Selection is nil if neither a selection nor the caret is in the text.
	Selection *Span
	// Runs say which element holds each stretch of the text, in order.
	Runs []Run
	// Incomplete says why the text may lack some.
	Incomplete string
}

// Run is a stretch of a Passage that one element holds.
type Run struct {
	Span
	Ref Ref
}

// Selection is the selected text of an editor, and how it is formatted. What is unknown, or not
// the same all through, is empty.
type Selection struct {
	// In is empty if nothing is selected. Start and Length count characters.
	In            Ref
	Start, Length int
	// Styles are words such as "bold, partly italic".
	Styles string
	// Size is in points, and Color is #rrggbb.
	Font, Size, Color, ParagraphStyle string
}
