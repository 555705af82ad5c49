package vision

import (
	"image"
	"slices"

	"github.com/disintegration/imaging"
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
	// surface numbers each pixel's background, panel or border, and is 0 for ink.
	surface []int32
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
	var patch []int32
	for start := range p.surface {
		if p.surface[start] != unseen {
			continue
		}
		id := int32(start + 1)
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
		if !p.isSurface(box, len(patch), id) {
			for _, at := range patch {
				p.surface[at] = 0
			}
		}
	}
}

func (p *page) isSurface(box image.Rectangle, pixels int, id int32) bool {
	long, short := max(box.Dx(), box.Dy()), min(box.Dx(), box.Dy())
	switch {
	case long > tallestGlyph, box.Size() == image.Pt(p.width, p.height):
		return true
	case short == 1 && long >= 17, short == 2 && long >= 24: // a rule, or a border's side
		return true
	case short < 10 || long < 18:
		return false
	case 10*pixels >= 7*area(box): // a button's face
		return true
	}
	// A frame, or a face that text nearly fills: it runs along most of each side of its box.
	filled := func(side image.Rectangle) bool {
		count := 0
		for y := side.Min.Y; y < side.Max.Y; y++ {
			for _, s := range p.surface[y*p.width:][side.Min.X:side.Max.X] {
				if s == id {
					count++
				}
			}
		}
		return 10*count >= 7*area(side)
	}
	return !slices.ContainsFunc(sides(box), func(side image.Rectangle) bool { return !filled(side) })
}

func (p *page) pixel(at int) image.Rectangle {
	return image.Rect(at%p.width, at/p.width, at%p.width+1, at/p.width+1)
}

// blot is a connected piece of ink: a glyph, a part of one, a few that touch, or an icon.
type blot struct {
	image.Rectangle
	contrast uint8
}

func (p *page) blots() []blot {
	var blots []blot
	seen := make([]bool, len(p.gray))
	bounds := image.Rect(0, 0, p.width, p.height)
	var queue []int
	for start := range p.surface {
		if p.surface[start] != 0 || seen[start] {
			continue
		}
		seen[start], queue = true, append(queue[:0], start)
		box := p.pixel(start)
		darkest, lightest := p.gray[start], p.gray[start]
		beside, besideCount := 0, 0
		for next := 0; next < len(queue); next++ {
			at := queue[next]
			box, darkest, lightest = box.Union(p.pixel(at)), min(darkest, p.gray[at]), max(lightest, p.gray[at])
			around := p.pixel(at).Inset(-1).Intersect(bounds)
			for y := around.Min.Y; y < around.Max.Y; y++ {
				for to := y*p.width + around.Min.X; to < y*p.width+around.Max.X; to++ {
					if p.surface[to] != 0 {
						beside, besideCount = beside+int(p.gray[to]), besideCount+1
					} else if !seen[to] {
						seen[to], queue = true, append(queue, to)
					}
				}
			}
		}
		paper := uint8(beside / max(1, besideCount))
		if contrast := max(distance(paper, darkest), distance(paper, lightest)); contrast >= faint && box.Dy() <= tallestGlyph {
			blots = append(blots, blot{box, contrast})
		}
	}
	return blots
}

// crop gives a line as black on white at full contrast, whatever its colours were.
func (p *page) crop(line image.Rectangle) *image.Gray {
	var counts [256]int
	around := line.Inset(-1).Intersect(image.Rect(0, 0, p.width, p.height))
	for y := around.Min.Y; y < around.Max.Y; y++ {
		for at := y*p.width + around.Min.X; at < y*p.width+around.Max.X; at++ {
			if p.surface[at] != 0 {
				counts[p.gray[at]]++
			}
		}
	}
	paper := slices.Index(counts[:], slices.Max(counts[:]))

	crop := image.NewGray(image.Rectangle{Max: line.Size()})
	for y := range line.Dy() {
		copy(crop.Pix[y*crop.Stride:][:line.Dx()], p.gray[(line.Min.Y+y)*p.width+line.Min.X:])
	}
	ink := int(slices.Min(crop.Pix)) - paper
	if light := int(slices.Max(crop.Pix)) - paper; light > -ink {
		ink = light
	}
	if ink == 0 {
		return crop
	}
	for i, value := range crop.Pix {
		crop.Pix[i] = uint8(255 - max(0, min(255, (int(value)-paper)*255/ink)))
	}
	return crop
}

// enlarge gives a line the size and margins of the print that tesseract learnt from.
func enlarge(crop *image.Gray) *image.Gray {
	const height, margin = 32, 8
	width := max(1, crop.Rect.Dx()*height/max(crop.Rect.Dy(), 10))
	large := imaging.Resize(crop, width, max(1, crop.Rect.Dy()*height/max(crop.Rect.Dy(), 10)), imaging.CatmullRom)
	sheet := image.NewGray(image.Rect(0, 0, width+2*margin, height+2*margin))
	for i := range sheet.Pix {
		sheet.Pix[i] = 255
	}
	top := (sheet.Rect.Dy() - large.Rect.Dy()) / 2
	for y := range large.Rect.Dy() {
		for x := range width {
			sheet.Pix[(top+y)*sheet.Stride+margin+x] = large.Pix[y*large.Stride+4*x]
		}
	}
	return sheet
}
