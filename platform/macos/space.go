//go:build unix

package macos

import (
	"image"
	"math"
)

// farthest is beyond any real place, in points. Safari reports NaN, infinite and absurd frames.
const farthest = 1e8

// space maps Quartz's points to the whole screen's pixels. All displays are taken at the scale
// of the sharpest, so that a window keeps its size, and one mapping, wherever it lies.
type space struct {
	displays []display
	origin   point
	scale    float64
}

func (d *desktop) space() (space, error) {
	s := space{displays: d.sys.displays(), scale: 1}
	if len(s.displays) == 0 {
		return s, errNoSession
	}
	s.origin = s.displays[0].frame.Origin
	for _, one := range s.displays {
		s.origin = point{min(s.origin.X, one.frame.Origin.X), min(s.origin.Y, one.frame.Origin.Y)}
		s.scale = max(s.scale, one.scale)
	}
	return s, nil
}

func (s space) whole() (all image.Rectangle) {
	for _, one := range s.displays {
		all = all.Union(s.pixels(one.frame))
	}
	return all
}

func (s space) pixel(p point) image.Point {
	return image.Pt(int(math.Round((p.X-s.origin.X)*s.scale)), int(math.Round((p.Y-s.origin.Y)*s.scale)))
}

// pixels gives the zero rectangle for a frame that is empty or makes no sense.
func (s space) pixels(r rect) image.Rectangle {
	sane := math.Abs(r.Origin.X)+math.Abs(r.Origin.Y)+r.Size.Width+r.Size.Height < farthest // NaN fails every comparison
	if !sane || r.Size.Width <= 0 || r.Size.Height <= 0 {
		return image.Rectangle{}
	}
	return image.Rectangle{Min: s.pixel(r.Origin), Max: s.pixel(point{r.Origin.X + r.Size.Width, r.Origin.Y + r.Size.Height})}
}

func (s space) point(p image.Point) point {
	return point{s.origin.X + float64(p.X)/s.scale, s.origin.Y + float64(p.Y)/s.scale}
}

func (s space) points(r image.Rectangle) rect {
	return rect{s.point(r.Min), size{float64(r.Dx()) / s.scale, float64(r.Dy()) / s.scale}}
}

// displayOf gives the display that holds the centre of r, or else the main one.
func (s space) displayOf(r image.Rectangle) display {
	for _, one := range s.displays {
		if centre(r).In(s.pixels(one.frame)) {
			return one
		}
	}
	return s.displays[0]
}

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Size().Div(2)) }
