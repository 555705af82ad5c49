package scene

import (
	"flag"
	"image"
	"math"
	"testing"

	"pgregory.net/rapid"

	"deskhand/internal/config"
	"deskhand/internal/list"
)

// TestMain fixes the seed of the property tests. Pass -rapid.seed=0 for a fresh one.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

// checkMapping holds for any view: a pixel of the image maps into the view, and back to itself.
func checkMapping(t rapid.TB, view image.Rectangle, budget config.NativeImage, p Point) {
	settings := config.Defaults().ComputerUse
	settings.NativeImage = budget
	s := NewSpace(view, settings)
	pixel, ok := s.ToWindow(p)
	if inImage := p.X >= 0 && p.Y >= 0 && p.X < float64(s.Size.X) && p.Y < float64(s.Size.Y); ok != inImage {
		t.Fatalf("%v in %v: accepted is %v", p, s.Size, ok)
	}
	if ok && (!pixel.In(view) || s.ToImage(pixel) != image.Pt(int(p.X), int(p.Y))) {
		t.Fatalf("%v in %v maps to %v in %v, and back to %v", p, s.Size, pixel, view, s.ToImage(pixel))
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

func TestSubtractKeepsExactlyWhatIsInNoHole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 12)
		rect := rapid.Custom(func(t *rapid.T) image.Rectangle {
			return image.Rect(n.Draw(t, "x0"), n.Draw(t, "y0"), n.Draw(t, "x1"), n.Draw(t, "y1"))
		})
		area, holes, p := rect.Draw(t, "area"), rapid.SliceOfN(rect, 0, 3).Draw(t, "holes"), image.Pt(n.Draw(t, "x"), n.Draw(t, "y"))
		want := p.In(area) && len(list.Filter(holes, p.In)) == 0
		if got := len(list.Filter(Subtract([]image.Rectangle{area}, holes), p.In)); got > 1 || got == 1 != want {
			t.Fatalf("%v is in %d parts", p, got)
		}
	})
}
