package scene

import (
	"fmt"
	"image"
	"math"

	"deskhand/internal/config"
	"deskhand/vision"
)

// Space maps between a window's real pixels and the model's image of it.
type Space struct {
	// View is the part of the window's coordinates that the image shows.
	View image.Rectangle
	// Size is the image's.
	Size image.Point
}

// NewSpace fits a view to the settings' budget of pixels.
func NewSpace(view image.Rectangle, settings config.ComputerUse) Space {
	return Space{View: view, Size: vision.Fit(view.Size(), settings)}
}

// ToImage gives the image pixel that shows the centre of real pixel p.
func (s Space) ToImage(p image.Point) image.Point {
	p = p.Sub(s.View.Min)
	return image.Pt(rescale(p.X, s.View.Dx(), s.Size.X), rescale(p.Y, s.View.Dy(), s.Size.Y))
}

// ToWindow gives the real pixel under the centre of image pixel p, if p is in the image.
func (s Space) ToWindow(p Point) (image.Point, bool) {
	if !(p.X >= 0 && p.Y >= 0 && p.X < float64(s.Size.X) && p.Y < float64(s.Size.Y)) {
		return image.Point{}, false
	}
	return s.View.Min.Add(image.Pt(rescale(int(p.X), s.Size.X, s.View.Dx()), rescale(int(p.Y), s.Size.Y, s.View.Dy()))), true
}

func rescale(pixel, from, to int) int {
	return int(math.Floor((float64(pixel) + 0.5) * float64(to) / float64(max(from, 1))))
}

// BoxToImage gives the image region that shows real pixels.
func (s Space) BoxToImage(r image.Rectangle) image.Rectangle {
	one := image.Pt(1, 1)
	return image.Rectangle{Min: s.ToImage(r.Min), Max: s.ToImage(r.Max.Sub(one)).Add(one)}
}

// BoxToWindow gives the real pixels that an image region covers, cut to the view.
func (s Space) BoxToWindow(from, to Point) image.Rectangle {
	edge := func(p Point) image.Point {
		x := math.Round(min(max(p.X/float64(s.Size.X), 0), 1) * float64(s.View.Dx()))
		y := math.Round(min(max(p.Y/float64(s.Size.Y), 0), 1) * float64(s.View.Dy()))
		return s.View.Min.Add(image.Pt(int(x), int(y)))
	}
	return image.Rectangle{Min: edge(from), Max: edge(to)}.Canon()
}

func (s Space) String() string { return fmt.Sprintf("%dx%d", s.Size.X, s.Size.Y) }

// Point is a position in the image that the model sees.
type Point struct{ X, Y float64 }
