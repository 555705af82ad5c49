//go:build linux

package atspi

import (
	"image"
	"slices"
	"strings"
	"time"

	"deskhand/platform/linux/atspi/wire"
	"deskhand/platform/transcript"
)

// A terminal gives only the text that it shows. The rest is read by moving its scroll bar, which
// counts rows, and putting it back.

// scrollbackTime is some 20,000 rows, and leaves the call time to put the bar back.
const scrollbackTime = 2 * time.Second

const (
	earlierLinesCut = "[cut: there are earlier lines than could be read]\n"
	onlyTheScreen   = "[cut: this is the screen; the terminal does not give its earlier lines]\n"
)

// scrollback gives a terminal's text from its first line to its last.
func (r *reader) scrollback(terminal *node) string {
	screen := func() (text string) {
		r.askText(terminal.path, maxTerminal, func(s string) { text = s })
		r.Flush()
		return text
	}
	bar := r.barBeside(terminal)
	if bar == nil {
		// With rows to spare at the bottom, nothing has scrolled away.
		text := screen()
		if !strings.HasSuffix(text, "\n\n") {
			text = onlyTheScreen + text
		}
		return strings.TrimRight(text, " \n")
	}
	low, was, high := r.rangeOf(bar)
	if low >= high {
		return strings.TrimRight(screen(), " \n")
	}
	r.setValue(bar, high)
	var cell image.Rectangle
	r.Ask(terminal.path, getCharacterExtents, wire.Ints(0, r.app.coordinates()), func(d *wire.Decoder) { cell = readRectangle(d) })
	below := screen()
	pieces := []string{below}
	for at, deadline := high, time.Now().Add(scrollbackTime); at > low && r.Err == nil; {
		if time.Now().After(deadline) {
			pieces = append(pieces, earlierLinesCut)
			break
		}
		// A screen has at least as many rows as lines, so two readings always overlap.
		rows := min(max(strings.Count(below, "\n")*2/3, 1), int(at-low+0.5))
		at -= float64(max(rows, 1))
		r.setValue(bar, max(at, low))
		rowStart := 0
		if !cell.Empty() {
			r.Ask(terminal.path, getOffsetAtPoint, r.app.point(cell.Min.Add(image.Pt(1, rows*cell.Dy()+cell.Dy()/2))), func(d *wire.Decoder) { rowStart = d.Int() })
		}
		above := screen()
		pieces, below = append(pieces, before(above, below, rowStart)), above
	}
	// A terminal that followed its output goes on doing so.
	if _, _, now := r.rangeOf(bar); was >= high {
		was = now
	}
	r.setValue(bar, was)
	slices.Reverse(pieces)
	return strings.TrimRight(strings.Join(pieces, ""), " \n")
}

// before gives the part of one screen that is not on a screen further down. rowStart is the character
// that the terminal says that one starts at, which is all that tells equal lines apart.
func before(above, below string, rowStart int) string {
	// The last row's line may go on in the next.
	overlaps := func(from int) bool { return strings.HasPrefix(below, strings.TrimSuffix(above[from:], "\n")) }
	if head := transcript.Head(above, rowStart); head != "" && head != above && overlaps(len(head)) {
		return head
	}
	for from := range above {
		if from > 0 && overlaps(from) {
			return above[:from]
		}
	}
	return above
}

func (r *reader) rangeOf(bar *node) (low, value, high float64) {
	r.Get(bar.path, propMinimumValue, func(d *wire.Decoder) { low = d.Float() })
	r.Get(bar.path, propCurrentValue, func(d *wire.Decoder) { value = d.Float() })
	r.Get(bar.path, propMaximumValue, func(d *wire.Decoder) { high = d.Float() })
	r.Flush()
	return low, value, high
}

// barBeside finds the upright scroll bar that is a terminal's child or sibling, or gives nil.
func (r *reader) barBeside(terminal *node) (bar *node) {
	for _, holder := range terminal.lineage()[:min(2, terminal.depth+1)] {
		r.Ask(holder.path, getChildren, nil, func(d *wire.Decoder) {
			for _, path := range r.paths(d) {
				n := &node{path: path}
				r.askState(n)
				r.askShape(n)
				r.Then(func() {
					if bar == nil && n.role == roleScrollBar && (n.states.has(stateVertical) || n.extents.Dy() > n.extents.Dx()) {
						bar = n
					}
				})
			}
		})
	}
	r.Flush()
	return bar
}
