package platform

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
	// Number is -1 while the part is blank.
	Number, Min, Max int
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
