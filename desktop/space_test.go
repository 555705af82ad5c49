package desktop

import (
	"image"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"deskhand/internal/config"
)

// checkMapping holds for any view: a pixel of the image maps into the view, and back to itself.
func checkMapping(t rapid.TB, view image.Rectangle, budget config.NativeImage, p Point) {
	settings := config.Defaults().ComputerUse
	settings.NativeImage = budget
	s := newSpace(view, settings)
	pixel, ok := s.toWindow(p)
	if inImage := p.X >= 0 && p.Y >= 0 && p.X < float64(s.size.X) && p.Y < float64(s.size.Y); ok != inImage {
		t.Fatalf("%v in %v: accepted is %v", p, s.size, ok)
	}
	if ok && (!pixel.In(view) || s.toImage(pixel) != image.Pt(int(p.X), int(p.Y))) {
		t.Fatalf("%v in %v maps to %v in %v, and back to %v", p, s.size, pixel, view, s.toImage(pixel))
	}
}

func TestCoordinatesMapBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side, offset, coordinate := rapid.IntRange(1, 8000), rapid.IntRange(-500, 0), rapid.Float64Range(-5, 2100)
		view := image.Rect(0, 0, side.Draw(t, "width"), side.Draw(t, "height")).Add(image.Pt(offset.Draw(t, "left"), offset.Draw(t, "top")))
		budget := rapid.SampledFrom([]config.NativeImage{config.AutoImage, config.FullImage, config.CompactImage}).Draw(t, "budget")
		checkMapping(t, view, budget, Point{coordinate.Draw(t, "x"), coordinate.Draw(t, "y")})
	})
}

func FuzzCoordinates(f *testing.F) {
	f.Add(uint16(3840), uint16(2160), 1065.9, 0.0)
	f.Add(uint16(0), uint16(9000), math.NaN(), math.Inf(1))
	f.Fuzz(func(t *testing.T, width, height uint16, x, y float64) {
		checkMapping(t, image.Rect(0, 0, int(width)+1, int(height)+1), config.AutoImage, Point{x, y})
	})
}

func TestHumanPath(t *testing.T) {
	from, to := image.Pt(0, 0), image.Pt(1000, 0)
	middles := map[int]bool{}
	for range 50 {
		path := humanPath(from, to, 20)
		n, middle := len(path), path[len(path)/2]
		if path[n-1] != to || time.Duration(n)*glideStep > maxGlide {
			t.Fatalf("%d steps, ending at %v", n, path[n-1])
		}
		if aside := max(middle.Y, -middle.Y); aside < 20 || aside > 110 {
			t.Fatalf("the arc strays %d px", aside)
		}
		start, mid, end := path[1].X-path[0].X, middle.X-path[n/2-1].X, path[n-1].X-path[n-2].X
		if mid < 5*start || mid < 5*end {
			t.Fatalf("steps of %d, %d and %d px: it should speed up and slow down", start, mid, end)
		}
		middles[middle.Y] = true
	}
	if len(middles) < 10 {
		t.Errorf("only %d different arcs", len(middles))
	}
	if near, far, small := glideTime(50, 40), glideTime(500, 40), glideTime(500, 10); near >= far || far >= small || glideTime(1e6, 1) > maxGlide {
		t.Errorf("near %v, far %v, far and small %v", near, far, small)
	}
}

func TestSubtractKeepsExactlyWhatIsInNoHole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 12)
		rect := rapid.Custom(func(t *rapid.T) image.Rectangle {
			return image.Rect(n.Draw(t, "x0"), n.Draw(t, "y0"), n.Draw(t, "x1"), n.Draw(t, "y1"))
		})
		area, holes, p := rect.Draw(t, "area"), rapid.SliceOfN(rect, 0, 3).Draw(t, "holes"), image.Pt(n.Draw(t, "x"), n.Draw(t, "y"))
		want := p.In(area) && len(filter(holes, p.In)) == 0
		if got := len(filter(subtract([]image.Rectangle{area}, holes), p.In)); got > 1 || got == 1 != want {
			t.Fatalf("%v is in %d parts", p, got)
		}
	})
}
