package vision

import (
	"image"
	"image/draw"
	"slices"

	"github.com/disintegration/imaging"
	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"
)

// crop gives a line as black on white at full contrast, whatever its colours were, and
// without the underlines and borders that cross it.
func (p *page) crop(line image.Rectangle) *image.Gray {
	var counts [256]int
	around := line.Inset(-1).Intersect(p.bounds())
	for y := around.Min.Y; y < around.Max.Y; y++ {
		for at := y*p.width + around.Min.X; at < y*p.width+around.Max.X; at++ {
			if !p.surfaces[p.surface[at]].rule {
				counts[p.gray[at]]++
			}
		}
	}
	paper := slices.Index(counts[:], slices.Max(counts[:]))

	crop := image.NewGray(image.Rectangle{Max: line.Size()})
	for i := range crop.Pix {
		at := (line.Min.Y+i/line.Dx())*p.width + line.Min.X + i%line.Dx()
		crop.Pix[i] = p.gray[at]
		// What is smaller may be a stroke of a large glyph.
		if box := p.surfaces[p.surface[at]].box; box.Dx() > 3*line.Dy()/2 || box.Dy() > line.Dy() {
			crop.Pix[i] = uint8(paper)
		}
	}
	ink := int(slices.Min(crop.Pix)) - paper
	if light := int(slices.Max(crop.Pix)) - paper; light >= -ink {
		ink = max(1, light)
	}
	for i, value := range crop.Pix {
		crop.Pix[i] = uint8(255 - max(0, min(255, (int(value)-paper)*255/ink)))
	}
	return crop
}

// readBars reads a lone minus or equals sign, which tesseract takes for dirt. It also settles
// what is too low to be anything else.
func readBars(crop *image.Gray) (text string, settled bool) {
	w, h := crop.Rect.Dx(), crop.Rect.Dy()
	bars, inBar := 0, false
	for row := range slices.Chunk(crop.Pix, w) {
		inner := row[1 : w-1]
		if slices.Max(inner)-slices.Min(inner) > 64 {
			return "", h < shortestGlyph
		}
		if dark := inner[0] < 160; dark != inBar {
			if inBar = dark; dark {
				bars++
			}
		}
	}
	switch {
	case bars == 1 && h <= 3 && w > h:
		return "-", true
	case bars == 2 && w >= h && w <= 4*h:
		return "=", true
	}
	return "", w > h // plain stripes, as on a menu button
}

// isLone reports whether a line of this size has room for only one character.
func isLone(size image.Point) bool { return 100*size.X <= 115*size.Y }

// company is written on both sides of a lone character. By itself it has no size or
// baseline, and tesseract cannot tell 8 from s or a bracket from C.
const company = "25"

// enlarge gives a line the size and margins of the print that tesseract learnt from.
func enlarge(crop *image.Gray) *image.Gray {
	const margin, gap = 8, 24
	height := 32
	parts := []*image.Gray{widenSpaces(crop)}
	if isLone(crop.Rect.Size()) {
		parts = []*image.Gray{drawCompany(), crop, drawCompany()}
		height = 26 // that of a digit in such a line
	}
	var large []*image.NRGBA
	width := 2*margin - gap
	for _, part := range parts {
		// Below 10 pixels, a line has only small letters, and they must stay small.
		size := part.Rect.Size().Mul(height).Div(max(part.Rect.Dy(), 10))
		large = append(large, imaging.Resize(part, max(1, size.X), size.Y, imaging.Linear))
		width += size.X + gap
	}
	sheet := image.NewGray(image.Rect(0, 0, width, height+2*margin))
	draw.Draw(sheet, sheet.Rect, image.White, image.Point{}, draw.Src)
	x := margin
	for _, part := range large {
		draw.Draw(sheet, part.Rect.Add(image.Pt(x, (sheet.Rect.Dy()-part.Rect.Dy())/2)), part, image.Point{}, draw.Src)
		x += part.Rect.Dx() + gap
	}
	return sheet
}

func drawCompany() *image.Gray {
	const digitHeight = 10
	img := image.NewGray(image.Rect(0, 0, digitWidth*len(company), digitHeight))
	draw.Draw(img, img.Rect, image.White, image.Point{}, draw.Src)
	pen := font.Drawer{Dst: img, Src: image.Black, Face: inconsolata.Bold8x16, Dot: fixed.P(0, digitHeight)}
	pen.DrawString(company)
	return img
}

// widenSpaces doubles the gaps between words. Screen fonts set them so tight that "page 1" reads as "pagel".
func widenSpaces(crop *image.Gray) *image.Gray {
	size := crop.Rect.Size()
	if isLone(size) {
		return crop
	}
	var columns []int
	blanks := 0
	for x := range size.X {
		blank := true
		for y := range size.Y {
			blank = blank && crop.Pix[y*crop.Stride+x] > 200
		}
		if blank {
			blanks++
		} else {
			if blanks >= 4 && 3*blanks > size.Y {
				columns = append(columns, slices.Repeat([]int{x - 2}, size.Y/4)...)
			}
			blanks = 0
		}
		columns = append(columns, x)
	}
	wide := image.NewGray(image.Rect(0, 0, len(columns), size.Y))
	for i := range wide.Pix {
		wide.Pix[i] = crop.Pix[i/len(columns)*crop.Stride+columns[i%len(columns)]]
	}
	return wide
}
