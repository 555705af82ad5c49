package vision

import (
	"image"
	"slices"
)

const (
	// flat is the largest step in brightness within one surface: gradients stay under it, and
	// the edges of glyphs do not.
	flat = 7
	// faint is the least contrast of text. Disabled labels have about 70; shadows and most borders less than this.
	faint = 36
	// tallestGlyph is a headline on a high-density screen.
	tallestGlyph = 90
)

// page is a screenshot, sorted into surfaces and the ink that lies on them.
// Its coordinates start at 0,0.
type page struct {
	width, height int
	gray          []uint8
	// surface gives each pixel's place in surfaces, and is 0 for ink.
	surface  []int32
	surfaces []surface
}

// surface is a background, a panel or a button's face; or else a rule: a border or an underline.
type surface struct {
	box  image.Rectangle
	rule bool
}

func (p *page) bounds() image.Rectangle { return image.Rect(0, 0, p.width, p.height) }

// count says how many pixels of r belong to a surface, or to ink for 0.
func (p *page) count(r image.Rectangle, id int32) int {
	count := 0
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for _, s := range p.surface[y*p.width:][r.Min.X:r.Max.X] {
			if s == id {
				count++
			}
		}
	}
	return count
}

func newPage(img *image.RGBA) *page {
	p := &page{width: img.Rect.Dx(), height: img.Rect.Dy()}
	p.gray = make([]uint8, 0, p.width*p.height)
	for y := range p.height {
		for pixel := range slices.Chunk(img.Pix[y*img.Stride:][:4*p.width], 4) {
			p.gray = append(p.gray, uint8((77*int(pixel[0])+150*int(pixel[1])+29*int(pixel[2]))>>8))
		}
	}
	p.findSurfaces()
	return p
}

// findSurfaces splits the page into patches of even brightness, and keeps those that cannot
// be part of a glyph. No colour is assumed, so light and dark parts may share a window.
func (p *page) findSurfaces() {
	const unseen = -1
	p.surface = slices.Repeat([]int32{unseen}, len(p.gray))
	p.surfaces = []surface{{rule: true}}
	var patch []int32
	for start := range p.surface {
		if p.surface[start] != unseen {
			continue
		}
		id := int32(len(p.surfaces))
		p.surface[start], patch = id, append(patch[:0], int32(start))
		box := p.pixel(start)
		for next := 0; next < len(patch); next++ {
			at := int(patch[next])
			x, y := at%p.width, at/p.width
			box.Min.X, box.Max.X, box.Max.Y = min(box.Min.X, x), max(box.Max.X, x+1), max(box.Max.Y, y+1)
			join := func(inside bool, to int) {
				if inside && p.surface[to] == unseen && distance(p.gray[at], p.gray[to]) <= flat {
					p.surface[to], patch = id, append(patch, int32(to))
				}
			}
			join(x > 0, at-1)
			join(x+1 < p.width, at+1)
			join(y > 0, at-p.width)
			join(y+1 < p.height, at+p.width)
		}
		if rule := isRule(box, len(patch)); rule || p.isPaper(box, len(patch), id) {
			p.surfaces = append(p.surfaces, surface{box, rule})
			continue
		}
		for _, at := range patch {
			p.surface[at] = 0
		}
	}
}

// isRule reports whether a patch is a thin line, straight or bent, that is too long for a stroke.
func isRule(box image.Rectangle, pixels int) bool {
	long, short := max(box.Dx(), box.Dy()), min(box.Dx(), box.Dy())
	thin := pixels <= 4*(long+short)
	return short == 1 && long >= 17 || short == 2 && long >= 24 || thin && long > tallestGlyph ||
		box.Dx() >= 24 && box.Dy() >= 16 && 10*pixels <= 3*area(box) && thin && 4*box.Dx() >= 5*box.Dy()
}

// isPaper reports whether a patch is something that text could lie on.
func (p *page) isPaper(box image.Rectangle, pixels int, id int32) bool {
	w, h := box.Dx(), box.Dy()
	if max(w, h) > tallestGlyph || box == p.bounds() {
		return true
	}
	if min(w, h) < 10 || max(w, h) < 18 {
		return false
	}
	if w >= h && 10*pixels >= 7*w*h {
		return true
	}
	// Text may nearly fill a button, but its face still runs along the sides. On a wide one,
	// the ends may be round.
	edge := sides(box)
	along := func(side image.Rectangle, length int) bool { return p.count(side, id) >= length }
	if 2*w >= 3*h && w >= 28 {
		straight := max(w-h, w/3)
		return along(edge[0], straight) && along(edge[1], straight)
	}
	return !slices.ContainsFunc(edge, func(side image.Rectangle) bool { return !along(side, area(side)*7/10) })
}

func (p *page) pixel(at int) image.Rectangle {
	return image.Rect(at%p.width, at/p.width, at%p.width+1, at/p.width+1)
}

// blot is a connected piece of ink: a glyph, a part of one, a few that touch, or an icon.
type blot struct {
	image.Rectangle
	paper    int32 // the surface that it lies on
	contrast uint8
}

func (p *page) blots() []blot {
	var blots []blot
	seen := make([]bool, len(p.gray))
	var queue, beside []int
	for start := range p.surface {
		if p.surface[start] != 0 || seen[start] {
			continue
		}
		seen[start], queue, beside = true, append(queue[:0], start), beside[:0]
		for next := 0; next < len(queue); next++ {
			around := p.pixel(queue[next]).Inset(-1).Intersect(p.bounds())
			for y := around.Min.Y; y < around.Max.Y; y++ {
				for to := y*p.width + around.Min.X; to < y*p.width+around.Max.X; to++ {
					if p.surface[to] == 0 && !seen[to] {
						seen[to], queue = true, append(queue, to)
					} else if !p.surfaces[p.surface[to]].rule {
						beside = append(beside, to)
					}
				}
			}
		}
		if b, ok := p.newBlot(queue, beside); ok {
			blots = append(blots, b)
		}
	}
	return blots
}

// newBlot takes the pixels of some ink and of the paper beside it, and says whether it could be text.
func (p *page) newBlot(ink, beside []int) (blot, bool) {
	if len(beside) == 0 {
		return blot{}, false
	}
	slices.SortFunc(beside, func(a, b int) int { return int(p.surface[a] - p.surface[b]) })
	if p.surface[beside[len(beside)/5]] != p.surface[beside[len(beside)*4/5]] {
		return blot{}, false // it lies between two surfaces: a border
	}
	paper := p.gray[beside[len(beside)/2]]
	b := blot{Rectangle: p.pixel(ink[0]), paper: p.surface[beside[len(beside)/2]]}
	for _, at := range ink {
		b.Rectangle, b.contrast = b.Union(p.pixel(at)), max(b.contrast, distance(paper, p.gray[at]))
	}
	return b, b.contrast >= faint && b.Dy() <= tallestGlyph
}
