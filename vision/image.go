// Package vision turns pixels into what a model can use: a small image, numbered marks,
// boxes of text, or a description.
package vision

import (
	"image"
	"math"

	"deskhand/internal/config"
)

const (
	// longestSide is the most that every host accepts, however many images a request holds.
	longestSide = 2000
	compactSide = 500
)

// Fit gives the size of the image for a view of this size. It never enlarges.
func Fit(size image.Point, c config.ComputerUse) image.Point {
	if size.X <= 0 || size.Y <= 0 {
		return image.Point{}
	}
	side, pixels := longestSide, c.ImagePixels
	switch c.NativeImage {
	case config.CompactImage:
		side = compactSide
	case config.FullImage:
		pixels = longestSide * longestSide
	}
	w, h := float64(size.X), float64(size.Y)
	scale := min(1, float64(side)/max(w, h), math.Sqrt(float64(pixels)/(w*h)))
	const slack = 1e-9 // so that an exact 600 is not rounded down from 599.9999999
	return image.Pt(max(1, int(w*scale+slack)), max(1, int(h*scale+slack)))
}
