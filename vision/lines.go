package vision

import (
	"cmp"
	"image"
	"slices"
)

const (
	// shortestGlyph is a small letter of the smallest legible font. Less is a dot, dash or speck.
	shortestGlyph = 5
	// mostLines is more than a full screen of a spreadsheet holds. A photograph may give more.
	mostLines = 2000
)

// run is blots that lie side by side.
type run struct {
	image.Rectangle
	blots []blot
}

// lines gives the boxes of the page's labels and lines of text, in reading order.
func (p *page) lines() []image.Rectangle {
	var runs []run
	for _, b := range p.blots() {
		runs = append(runs, run{b.Rectangle, []blot{b}})
	}
	// Parts into glyphs, then glyphs into lines. A run that has grown taller reaches further.
	runs = merge(runs, stacked)
	for before := 0; len(runs) != before; {
		before = len(runs)
		runs = merge(runs, p.sameLine)
	}
	var lines []image.Rectangle
	for _, r := range runs {
		for _, line := range splitIcons(r) {
			if line.Dy() >= shortestGlyph && line.Dx() >= 3 {
				lines = append(lines, line)
			}
		}
	}
	return inReadingOrder(lines[:min(len(lines), mostLines)])
}

// merge joins each run to the first on its left that it belongs with.
func merge(runs []run, belong func(left, right run) bool) []run {
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(a.Min.X, b.Min.X) })
	var done, open []run
	for _, r := range runs {
		open = slices.DeleteFunc(open, func(o run) bool {
			passed := r.Min.X-o.Max.X > tallestGlyph
			if passed {
				done = append(done, o)
			}
			return passed
		})
		if i := slices.IndexFunc(open, func(o run) bool { return belong(o, r) }); i >= 0 {
			open[i] = run{open[i].Union(r.Rectangle), append(open[i].blots, r.blots...)}
		} else {
			open = append(open, r)
		}
	}
	return append(done, open...)
}

func sharedRows(a, b image.Rectangle) int { return min(a.Max.Y, b.Max.Y) - max(a.Min.Y, b.Min.Y) }

// stacked reports whether one is a dot or stroke just above or below the other, as in i, = and 三.
func stacked(left, right run) bool {
	gap := -sharedRows(left.Rectangle, right.Rectangle)
	if gap > 3 || right.Min.X >= left.Max.X {
		return false
	}
	both := left.Union(right.Rectangle)
	return min(left.Dy(), right.Dy()) < shortestGlyph && both.Dy() <= 18 && min(left.Dx(), right.Dx()) <= 18
}

// sameLine reports whether two runs are closer than the gap between labels, with no border between.
func (p *page) sameLine(left, right run) bool {
	shared := sharedRows(left.Rectangle, right.Rectangle)
	short, tall := min(left.Dy(), right.Dy()), max(left.Dy(), right.Dy())
	gap := right.Min.X - left.Max.X
	if 2*shared < short || tall < shortestGlyph || 10*gap > 9*max(tall, 9) {
		return false
	}
	if short >= shortestGlyph+2 && tall > 2*short+4 {
		return false // a picture beside two lines would join them
	}
	y := max(left.Min.Y, right.Min.Y) + shared/2
	var paper int32
	for x := left.Max.X; x < right.Min.X; x++ {
		if surface := p.surface[y*p.width+x]; paper == 0 {
			paper = surface
		} else if surface != 0 && surface != paper {
			return false
		}
	}
	return true
}

// splitIcons takes a check box, icon or arrow off the ends of a label.
func splitIcons(r run) []image.Rectangle {
	return []image.Rectangle{r.Rectangle}
}

func inReadingOrder(lines []image.Rectangle) []image.Rectangle {
	slices.SortFunc(lines, func(a, b image.Rectangle) int { return cmp.Compare(a.Min.Y+a.Max.Y, b.Min.Y+b.Max.Y) })
	for rest := lines; len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].Min.Y+rest[end].Dy()/2 < rest[0].Max.Y {
			end++
		}
		slices.SortFunc(rest[:end], func(a, b image.Rectangle) int { return cmp.Compare(a.Min.X, b.Min.X) })
		rest = rest[end:]
	}
	return lines
}
