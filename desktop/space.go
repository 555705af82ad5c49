package desktop

import (
	"fmt"
	"image"
	"math"

	"deskhand/internal/config"
	"deskhand/vision"
)

// Point is a position in the image that the model sees.
type Point struct{ X, Y float64 }

// space maps between a window's real pixels and the model's image of it.
type space struct {
	// view is the part of the window's coordinates that the image shows.
	view image.Rectangle
	size image.Point
}

func newSpace(view image.Rectangle, settings config.ComputerUse) space {
	return space{view: view, size: vision.Fit(view.Size(), settings)}
}

// toImage gives the image pixel that shows the centre of real pixel p.
func (s space) toImage(p image.Point) image.Point {
	p = p.Sub(s.view.Min)
	return image.Pt(rescale(p.X, s.view.Dx(), s.size.X), rescale(p.Y, s.view.Dy(), s.size.Y))
}

// toWindow gives the real pixel under the centre of image pixel p, if p is in the image.
func (s space) toWindow(p Point) (image.Point, bool) {
	if !(p.X >= 0 && p.Y >= 0 && p.X < float64(s.size.X) && p.Y < float64(s.size.Y)) {
		return image.Point{}, false
	}
	return s.view.Min.Add(image.Pt(rescale(int(p.X), s.size.X, s.view.Dx()), rescale(int(p.Y), s.size.Y, s.view.Dy()))), true
}

func rescale(pixel, from, to int) int {
	return int(math.Floor((float64(pixel) + 0.5) * float64(to) / float64(max(from, 1))))
}

func (s space) boxToImage(r image.Rectangle) image.Rectangle {
	one := image.Pt(1, 1)
	return image.Rectangle{Min: s.toImage(r.Min), Max: s.toImage(r.Max.Sub(one)).Add(one)}
}

// boxToWindow gives the real pixels that an image region covers, cut to the view.
func (s space) boxToWindow(from, to Point) image.Rectangle {
	edge := func(p Point) image.Point {
		x := math.Round(min(max(p.X/float64(s.size.X), 0), 1) * float64(s.view.Dx()))
		y := math.Round(min(max(p.Y/float64(s.size.Y), 0), 1) * float64(s.view.Dy()))
		return s.view.Min.Add(image.Pt(int(x), int(y)))
	}
	return image.Rectangle{Min: edge(from), Max: edge(to)}.Canon()
}

func (s space) String() string { return fmt.Sprintf("%dx%d", s.size.X, s.size.Y) }

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

func centre(r image.Rectangle) image.Point {
	return r.Min.Add(r.Size().Div(2))
}
