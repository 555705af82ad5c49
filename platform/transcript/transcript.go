// Package transcript lays out the text that platform.Tree.Text gives, the same on every system:
// a line for each block, and for a table a line a row, with tabs between its cells.
package transcript

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Writer gathers text up to a limit.
type Writer struct {
	out           []byte
	limit, length int
	// gap is a space or a newline that goes before the next text, if there is any.
	gap string
	// cells counts those begun in each open row. A table may be inside another's cell.
	cells []int
}

// New gives a Writer for up to limit characters.
func New(limit int) *Writer { return &Writer{limit: limit} }

// Len is how many characters have been written.
func (w *Writer) Len() int { return w.length }

// Room is how many more are wanted.
func (w *Writer) Room() int { return max(w.limit-w.length, 0) }

// Full reports whether there is more than the limit, so that reading can stop.
func (w *Writer) Full() bool { return w.length > w.limit }

var flatten = strings.NewReplacer("\n", " ", "\t", " ")

// Add writes text. In a row it is kept on one line.
func (w *Writer) Add(text string) {
	if w.InRow() {
		text = flatten.Replace(text)
	}
	if text != "" {
		w.closeGap()
		w.put(text)
	}
}

func (w *Writer) put(text string) {
	w.out = append(w.out, text...)
	w.length += utf8.RuneCountInString(text)
}

func (w *Writer) closeGap() {
	ends := " \t\n"
	if w.gap == "\n" {
		ends = "\n"
	}
	if len(w.out) > 0 && strings.IndexByte(ends, w.out[len(w.out)-1]) < 0 {
		w.put(w.gap)
	}
	w.gap = ""
}

// Space sets what follows apart within the line.
func (w *Writer) Space() {
	if w.gap == "" {
		w.gap = " "
	}
}

// Break puts what follows on a new line, or in a row after a space.
func (w *Writer) Break() {
	if w.Space(); !w.InRow() {
		w.gap = "\n"
	}
}

// InRow reports whether a row is open.
func (w *Writer) InRow() bool { return len(w.cells) > 0 }

// BeginRow opens a row, in which each cell starts with Cell.
func (w *Writer) BeginRow() {
	w.Break()
	w.cells = append(w.cells, 0)
}

// Cell starts the row's next cell. An empty one keeps its column.
func (w *Writer) Cell() {
	row := len(w.cells) - 1
	switch w.cells[row]++; {
	case w.cells[row] == 1:
	case row > 0:
		w.Space()
	default:
		if w.gap == "\n" {
			w.closeGap()
		}
		w.trim()
		w.put("\t")
	}
}

// EndRow closes the row.
func (w *Writer) EndRow() {
	if w.cells = w.cells[:len(w.cells)-1]; !w.InRow() {
		w.trim()
	}
	w.Break()
}

func (w *Writer) trim() {
	kept := bytes.TrimRight(w.out, " ")
	w.out, w.length, w.gap = kept, w.length-(len(w.out)-len(kept)), ""
}

// MarkPage begins a page of a document, with a line that gives its number.
func (w *Writer) MarkPage(number int) {
	w.Break()
	w.Add("[page " + strconv.Itoa(number) + "]")
	w.Break()
}

// MarkCut ends the text with a line that says why some is missing.
func (w *Writer) MarkCut(why string) {
	w.cells = nil
	w.Break()
	w.Add("[cut: " + why + "]")
}

// String gives the text, up to the limit.
func (w *Writer) String() string { return Head(string(w.out), w.limit) }

// Head gives the first count characters of s.
func Head(s string, count int) string {
	for i := range s {
		if count--; count < 0 {
			return s[:i]
		}
	}
	return s
}
