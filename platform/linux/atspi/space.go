//go:build linux

package atspi

import (
	"image"
	"math"

	"deskhand/platform"
)

// space maps a toolkit's coordinates, which under HiDPI may be logical pixels, to real
// pixels relative to a window's content.
type space struct {
	// from, in the toolkit's coordinates, lies at to.
	from, to image.Point
	scale    float64
}

func scaled(p image.Point, by float64) image.Point {
	return image.Pt(int(math.Round(float64(p.X)*by)), int(math.Round(float64(p.Y)*by)))
}

func (s space) toWindow(r image.Rectangle) image.Rectangle {
	r = r.Sub(s.from)
	return image.Rectangle{Min: scaled(r.Min, s.scale), Max: scaled(r.Max, s.scale)}.Add(s.to)
}

func (s space) toToolkit(p image.Point) image.Point {
	return scaled(p.Sub(s.to), 1/s.scale).Add(s.from)
}

func near(a, b image.Point, slack int) bool {
	d := a.Sub(b)
	return max(d.X, -d.X, d.Y, -d.Y) <= slack
}

// fit says how well a top-level's extents agree with a window.
type fit struct {
	space
	size, position bool
}

// fitOutline finds the space in which extents are w. Toolkits differ in whether they count the
// window manager's frame, and none says what its scale is. Where only the size agrees, the scale
// must be the last that was seen, unless anyScale.
func fitOutline(extents image.Rectangle, w platform.Window, last float64, anyScale bool) fit {
	best := fit{space: space{to: w.Bounds.Min.Mul(-1), scale: max(last, 1)}}
	if extents.Empty() {
		return best
	}
	for _, outline := range []image.Rectangle{w.Bounds, w.Frame} {
		// Desktops offer scales in steps of 5% at the finest, but derive others from the DPI.
		scale := float64(outline.Dx()) / float64(extents.Dx())
		slack := int(2*scale) + 1
		if round := math.Round(scale*20) / 20; near(scaled(extents.Size(), round), outline.Size(), slack) {
			scale = round
		}
		if scale < 0.5 || !near(scaled(extents.Size(), scale), outline.Size(), slack) {
			continue
		}
		f := fit{space: space{extents.Min, outline.Min.Sub(w.Bounds.Min), scale}, size: true}
		f.position = near(scaled(extents.Min, scale), outline.Min, 2*slack)
		if f.position {
			return f
		}
		if !best.size && (scale == max(last, 1) || anyScale) {
			best = f
		}
	}
	return best
}
