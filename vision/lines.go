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
		for _, line := range p.withoutIcons(r) {
			minus := line.Dx() <= 16 && r.blots[0].contrast >= 3*faint // and not a scrap of a border
			if line.Dx() >= 3 && (line.Dy() >= shortestGlyph || minus) {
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
	if gap > 3 || right.Min.X >= left.Max.X || left.blots[0].paper != right.blots[0].paper {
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
	underscore := right.Dy() <= 2 && right.Dx() >= 5 && gap <= 2 && right.Min.Y >= left.Max.Y && shared >= -3
	if 2*shared < short && !underscore || tall < shortestGlyph || 10*gap > 9*max(tall, 9) {
		return false
	}
	if short >= shortestGlyph+2 && tall > 2*short+4 {
		return false // a picture beside two lines would join them
	}
	paper := right.blots[0].paper
	if left.blots[0].paper != paper {
		return false
	}
	rows := left.Union(right.Rectangle).Inset(-1).Intersect(p.bounds())
	for x := left.Max.X; x < right.Min.X; x++ {
		if p.count(image.Rect(x, rows.Min.Y, x+1, rows.Max.Y), paper) == 0 {
			return false
		}
	}
	return true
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
