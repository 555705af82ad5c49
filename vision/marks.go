package vision

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"
)

// Mark is a number to draw, and the place in the image that it stands for.
type Mark struct {
	Number int
	Box    image.Rectangle
}

// A tag holds white digits from a font with cells of 8x16, in which they are 10 high.
const (
	digitWidth  = 8
	tagHeight   = 12
	tagBaseline = 11
)

// markColors tie a tag to its outline. They are dark enough for white digits to survive JPEG,
// which keeps brightness better than colour, and bright enough to show on a dark theme.
var markColors = []color.RGBA{
	{200, 0, 40, 255}, {0, 90, 220, 255}, {0, 120, 50, 255}, {150, 30, 200, 255}, {170, 80, 0, 255}, {0, 115, 135, 255},
}

// DrawMarks outlines each box, and puts its number on or against it, where that hides least.
func DrawMarks(img *image.RGBA, marks []Mark) {
	marks = slices.DeleteFunc(slices.Clone(marks), func(m Mark) bool { return !m.Box.Overlaps(img.Rect) })
	for i := range marks {
		marks[i].Box = clearOfText(img, marks[i].Box)
	}
	// Small boxes have the fewest good places, so they choose first.
	slices.SortStableFunc(marks, func(a, b Mark) int { return cmp.Compare(area(a.Box), area(b.Box)) })
	tags := make([]image.Rectangle, len(marks))
	for i, mark := range marks {
		tags[i] = placeTag(img, mark, marks, tags[:i])
	}
	for _, mark := range slices.Backward(marks) {
		for _, side := range sides(mark.Box.Intersect(img.Rect)) {
			draw.Draw(img, side, mark.color(), image.Point{}, draw.Src)
		}
	}
	for i, mark := range marks {
		draw.Draw(img, tags[i], mark.color(), image.Point{}, draw.Src)
		pen := font.Drawer{Dst: img, Src: image.White, Face: inconsolata.Bold8x16, Dot: fixed.P(tags[i].Min.X+1, tags[i].Min.Y+tagBaseline)}
		pen.DrawString(strconv.Itoa(mark.Number))
	}
}

func (m Mark) color() image.Image {
	return image.NewUniform(markColors[uint(m.Number)%uint(len(markColors))])
}

// clearOfText widens a box that hugs its text, so that the outline does not touch the letters.
func clearOfText(img *image.RGBA, box image.Rectangle) image.Rectangle {
	if !slices.ContainsFunc(sides(box), func(side image.Rectangle) bool { return detail(img, side) == 0 }) {
		return box.Inset(-2)
	}
	return box
}

// placeTag tries the corners of a box, from inside and from outside.
func placeTag(img *image.RGBA, mark Mark, marks []Mark, taken []image.Rectangle) image.Rectangle {
	size := image.Pt(digitWidth*len(strconv.Itoa(mark.Number))+2, tagHeight)
	box := mark.Box.Intersect(img.Rect)
	left, right, top, bottom := box.Min.X, box.Max.X-size.X, box.Min.Y, box.Max.Y-size.Y
	corners := []image.Point{
		{left, top}, {right, top}, {left, bottom}, {right, bottom},
		{left - size.X, top}, {box.Max.X, top}, {left, top - size.Y}, {left, box.Max.Y},
		{right, top - size.Y}, {right, box.Max.Y}, {left - size.X, bottom}, {box.Max.X, bottom},
		{left, top - size.Y/2}, {left, bottom + size.Y/2},
	}
	const outsideCost = 48
	best, lowest := image.Rectangle{}, math.MaxInt
	for preference, at := range corners {
		at.X = max(img.Rect.Min.X, min(at.X, img.Rect.Max.X-size.X))
		at.Y = max(img.Rect.Min.Y, min(at.Y, img.Rect.Max.Y-size.Y))
		tag := image.Rectangle{at, at.Add(size)}
		// From bad to worse: lying outside, lying on another box, hiding text or an icon, hiding another number.
		cost := preference + 16*detail(img, tag) + outsideCost
		if tag.In(box) {
			cost = preference + 16*detail(img, tag.Intersect(box.Inset(2))) // its own rounded corner may go
		}
		for _, other := range marks {
			if !mark.Box.In(other.Box) {
				cost += area(tag.Intersect(other.Box)) / 2
			}
		}
		for _, other := range taken {
			cost += 64*area(tag.Intersect(other)) + 4*area(tag.Inset(-2).Intersect(other))
		}
		if cost < lowest {
			best, lowest = tag, cost
		}
	}
	return best
}

// detail counts the pixels in r that stand out both across and down. Glyphs and icons have
// many; the straight borders of controls, which may well be hidden, have none.
func detail(img *image.RGBA, r image.Rectangle) int {
	const step = 24
	r = r.Intersect(img.Rect.Inset(1))
	count := 0
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			green := img.PixOffset(x, y) + 1
			differs := func(offset int) bool {
				return max(distance(img.Pix[green], img.Pix[green-offset]), distance(img.Pix[green], img.Pix[green+offset])) > step
			}
			if differs(4) && differs(img.Stride) {
				count++
			}
		}
	}
	return count
}

func distance(a, b uint8) uint8 { return max(a, b) - min(a, b) }

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

// sides gives the outermost rows and columns of r.
func sides(r image.Rectangle) []image.Rectangle {
	return []image.Rectangle{
		{r.Min, image.Pt(r.Max.X, r.Min.Y+1)}, {image.Pt(r.Min.X, r.Max.Y-1), r.Max},
		{r.Min, image.Pt(r.Min.X+1, r.Max.Y)}, {image.Pt(r.Max.X-1, r.Min.Y), r.Max},
	}
}
