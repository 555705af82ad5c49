package vision

import (
	"cmp"
	"image"
	"slices"
)

// smallestIcon is a check box of the oldest toolkits.
const smallestIcon = 11

// withoutIcons cuts the check boxes, icons and arrows out of a run, and gives the text between.
// Tesseract would read them as letters, and lose faith in the rest of the label.
func (p *page) withoutIcons(r run) []image.Rectangle {
	clusters := r.clusters()
	var lines []image.Rectangle
	var line image.Rectangle
	for i, cluster := range clusters {
		var others []blot
		for _, other := range slices.Concat(clusters[:i], clusters[i+1:]) {
			others = append(others, other.blots...)
		}
		if p.isIcon(cluster, others) || i == len(clusters)-1 && p.isArrow(cluster) {
			lines, line = append(lines, line), image.Rectangle{}
		} else {
			line = line.Union(cluster.Rectangle)
		}
	}
	return append(lines, line)
}

// clusters splits a run at the gaps that are wider than those between letters.
func (r run) clusters() []run {
	gap := max(3, tallGlyph(r.blots)/4)
	slices.SortFunc(r.blots, func(a, b blot) int { return cmp.Compare(a.Min.X, b.Min.X) })
	var clusters []run
	for _, b := range r.blots {
		if len(clusters) == 0 || b.Min.X-clusters[len(clusters)-1].Max.X >= gap {
			clusters = append(clusters, run{})
		}
		last := &clusters[len(clusters)-1]
		*last = run{last.Union(b.Rectangle), append(last.blots, b)}
	}
	return clusters
}

// isIcon reports whether a cluster stands taller than the glyphs beside it, or is a closed square.
func (p *page) isIcon(c run, others []blot) bool {
	w, h := c.Dx(), c.Dy()
	tall := tallGlyph(others)
	if h < max(smallestIcon, tall) { // 口 is closed, but smaller than its neighbours
		return false
	}
	square := 20*w >= 17*h && 4*w <= 5*h
	if len(others) >= 3 && (square && 4*h >= 5*tall || w <= 2*h && 2*h >= 3*tall+6) {
		return true
	}
	if !square {
		return false
	}
	// A box or disc: from each side, the middle half meets ink at once.
	middle := image.Rect(c.Min.X+w/4, c.Min.Y+h/4, c.Max.X-w/4, c.Max.Y-h/4)
	paper := c.blots[0].paper
	for x := middle.Min.X; x < middle.Max.X; x++ {
		if p.count(image.Rect(x, c.Min.Y, x+1, c.Min.Y+2), paper) == 2 || p.count(image.Rect(x, c.Max.Y-2, x+1, c.Max.Y), paper) == 2 {
			return false
		}
	}
	for y := middle.Min.Y; y < middle.Max.Y; y++ {
		if p.count(image.Rect(c.Min.X, y, c.Min.X+2, y+1), paper) == 2 || p.count(image.Rect(c.Max.X-2, y, c.Max.X, y+1), paper) == 2 {
			return false
		}
	}
	return true
}

// isArrow knows a drop-down's arrow: wider than a v, and pointed at the top or bottom.
func (p *page) isArrow(c run) bool {
	w, h := c.Dx(), c.Dy()
	if len(c.blots) > 1 || h < 4 || 10*w < 14*h || w > 3*h {
		return false
	}
	pointed := func(y int) bool {
		return p.count(image.Rect(c.Min.X, y, c.Min.X+w/4, y+1), 0)+p.count(image.Rect(c.Max.X-w/4, y, c.Max.X, y+1), 0) == 0
	}
	return pointed(c.Min.Y) != pointed(c.Max.Y-1)
}

// tallGlyph gives the height of the taller glyphs, leaving out the odd bracket or icon.
func tallGlyph(blots []blot) int {
	heights := []int{0}
	for _, b := range blots {
		heights = append(heights, b.Dy())
	}
	slices.Sort(heights)
	return heights[len(heights)*4/5]
}
