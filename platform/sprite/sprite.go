// Package sprite draws the agent cursor, the same on every system.
package sprite

import (
	"image"
	"image/color"
	"math"
	"sync"
	"time"
)

const (
	// Size leaves room for the arrow, and for the ring round its tip in the centre.
	Size = 72
	// Frame is 30 frames a second: smooth enough for colours. A move is drawn at once.
	Frame = time.Second / 30
	// Linger is long enough to see where the last action went.
	Linger = 2 * time.Second
	// PulseLength is about as long as the eye takes to notice.
	PulseLength = 400 * time.Millisecond
	// Period is one trip round the colours.
	Period = 1500 * time.Millisecond
)

// arrow is the pointer's outline, from its tip. It is larger than the usual pointer, which is
// drawn over it, so that both show.
var arrow = [...][2]float64{{0, 0}, {0, 29}, {7, 23}, {12, 33}, {17, 31}, {12.5, 21}, {21.5, 21}}

// Draw draws the cursor at an age. pulse runs from 0 to 1 as a click's ring spreads.
func Draw(age time.Duration, pulse float64) *image.RGBA {
	const centre = Size / 2
	img := image.NewRGBA(image.Rect(0, 0, Size, Size))
	phase := float64(age) / float64(Period)
	radius, thickness := 6+(centre-9)*math.Sqrt(pulse), 0.8+2.2*(1-pulse)
	for row := range Size {
		for column := range Size {
			x, y := float64(column-centre), float64(row-centre)
			// A dark line inside a white one shows on any background.
			switch depth := depths()[row][column]; {
			case depth > 1.1:
				img.SetRGBA(column, row, rainbow((x+y)/48-phase))
			case depth > -0.2:
				img.SetRGBA(column, row, color.RGBA{20, 20, 30, 255})
			case depth > -1.3:
				img.SetRGBA(column, row, color.RGBA{255, 255, 255, 255})
			case pulse < 1 && math.Abs(math.Hypot(x, y)-radius) < thickness:
				img.SetRGBA(column, row, rainbow(math.Atan2(y, x)/(2*math.Pi)-phase))
			}
		}
	}
	return img
}

// depths has depthInArrow for each pixel. It is most of the work of a frame, and the same in all.
var depths = sync.OnceValue(func() *[Size][Size]float64 {
	var all [Size][Size]float64
	for row := range Size {
		for column := range Size {
			all[row][column] = depthInArrow(float64(column-Size/2), float64(row-Size/2))
		}
	}
	return &all
})

// depthInArrow is the distance from the arrow's edge: positive inside, negative outside.
func depthInArrow(x, y float64) float64 {
	if x < -2 || y < -2 {
		return math.Inf(-1)
	}
	nearest, sign := math.Inf(1), -1.0
	for i, a := range arrow {
		b := arrow[(i+1)%len(arrow)]
		dx, dy, px, py := b[0]-a[0], b[1]-a[1], x-a[0], y-a[1]
		along := min(max((px*dx+py*dy)/(dx*dx+dy*dy), 0), 1)
		nearest = min(nearest, math.Hypot(px-along*dx, py-along*dy))
		if (a[1] > y) != (b[1] > y) && px < py*dx/dy {
			sign = -sign
		}
	}
	return sign * nearest
}

// rainbow gives the hue at a fraction of the colour wheel.
func rainbow(turns float64) color.RGBA {
	level := func(offset float64) uint8 {
		return uint8(255 * min(max(0.55+0.75*math.Cos(2*math.Pi*(turns-offset)), 0), 1))
	}
	return color.RGBA{level(0), level(1.0 / 3), level(2.0 / 3), 255}
}
