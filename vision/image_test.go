package vision

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"
	"pgregory.net/rapid"

	"deskhand/internal/config"
)

func blank(r image.Rectangle) *image.RGBA {
	img := image.NewRGBA(r)
	draw.Draw(img, r, image.White, image.Point{}, draw.Src)
	return img
}

// write draws text with the left end of its baseline at x, y, and gives its box.
func write(img *image.RGBA, x, y int, text string) image.Rectangle {
	pen := font.Drawer{Dst: img, Src: image.Black, Face: inconsolata.Regular8x16, Dot: fixed.P(x, y)}
	pen.DrawString(text)
	return image.Rect(x, y-12, pen.Dot.X.Ceil(), y+3)
}

func noise(r image.Rectangle) *image.RGBA {
	img := image.NewRGBA(r)
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix)
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 255
	}
	return img
}

func TestFit(t *testing.T) {
	for _, c := range []struct {
		mode       config.NativeImage
		view, want image.Point
	}{
		{config.AutoImage, image.Pt(1920, 1080), image.Pt(1066, 600)},
		{config.AutoImage, image.Pt(331, 343), image.Pt(331, 343)},
		{config.AutoImage, image.Pt(4000, 1), image.Pt(2000, 1)},
		{config.AutoImage, image.Pt(0, 10), image.Point{}},
		{config.CompactImage, image.Pt(1920, 1080), image.Pt(500, 281)},
		{config.FullImage, image.Pt(1920, 1080), image.Pt(1920, 1080)},
		{config.FullImage, image.Pt(3840, 2160), image.Pt(2000, 1125)},
	} {
		if got := Fit(c.view, config.ComputerUse{NativeImage: c.mode, ImagePixels: 640000}); got != c.want {
			t.Errorf("%s %v: got %v, want %v", c.mode, c.view, got, c.want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		view := image.Pt(rapid.IntRange(1, 20000).Draw(t, "width"), rapid.IntRange(1, 20000).Draw(t, "height"))
		budget := rapid.IntRange(10000, 4000000).Draw(t, "budget")
		got := Fit(view, config.ComputerUse{ImagePixels: budget})
		if got.X*got.Y > budget || got.X > min(view.X, 2000) || got.Y > min(view.Y, 2000) || got.X*got.Y == 0 {
			t.Fatalf("got %v", got)
		}
	})
}

// imaging's box filter takes whole pixels. It gives the mean over an area once the source is
// blown up so far that every edge falls between two.
func TestScaleAgreesWithImaging(t *testing.T) {
	whole := noise(image.Rect(-20, -20, 40, 40))
	rapid.Check(t, func(t *rapid.T) {
		from := image.Pt(rapid.IntRange(1, 30).Draw(t, "width"), rapid.IntRange(1, 30).Draw(t, "height"))
		to := image.Pt(rapid.IntRange(1, from.X).Draw(t, "new width"), rapid.IntRange(1, from.Y).Draw(t, "new height"))
		src := whole.SubImage(image.Rectangle{Max: from}.Add(image.Pt(-7, 3))).(*image.RGBA)
		scalesAsImagingDoes(t, src, to)
	})
}

func TestScaleLosesNoDotAmongRowsThatRepeat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		src := blank(image.Rect(5, 5, 105, 15))
		src.Set(rapid.IntRange(5, 104).Draw(t, "x"), rapid.IntRange(5, 14).Draw(t, "y"), image.Black)
		scalesAsImagingDoes(t, src, image.Pt(tile+6, 7))
	})
}

func scalesAsImagingDoes(t *rapid.T, src *image.RGBA, to image.Point) {
	from := src.Rect.Size()
	want := imaging.Resize(imaging.Resize(src, from.X*to.X, from.Y*to.Y, imaging.NearestNeighbor), to.X, to.Y, imaging.Box)
	got := Scale(src, to)
	if got.Rect != want.Rect {
		t.Fatalf("the bounds are %v", got.Rect)
	}
	for i := range got.Pix {
		if distance(got.Pix[i], want.Pix[i]) > 4 || i%4 == 3 && got.Pix[i] != 255 {
			t.Fatalf("byte %d is %d, want %d", i, got.Pix[i], want.Pix[i])
		}
	}
}

func TestScaleEnlarges(t *testing.T) {
	src := blank(image.Rect(10, 10, 20, 20))
	draw.Draw(src, image.Rect(15, 10, 20, 15), image.NewUniform(color.RGBA{200, 0, 0, 255}), image.Point{}, draw.Src)
	got := Scale(src, image.Pt(40, 40))
	if got.Rect != image.Rect(0, 0, 40, 40) || got.RGBAAt(30, 10) != src.RGBAAt(17, 12) || got.RGBAAt(10, 30) != src.RGBAAt(12, 17) {
		t.Errorf("got %v, with %v and %v", got.Rect, got.At(30, 10), got.At(10, 30))
	}
}

func TestJPEGOfNoiseStaysInBudget(t *testing.T) {
	data, err := JPEG(noise(image.Rect(0, 0, 2000, 2000)))
	if err != nil || len(data) > 700_000 {
		t.Fatalf("got %d bytes, %v", len(data), err)
	}
	if header, err := jpeg.DecodeConfig(bytes.NewReader(data)); err != nil || header.Width != 2000 {
		t.Errorf("got %+v, %v", header, err)
	}
}

func TestJPEGInStripsDecodesLikeOnePiece(t *testing.T) {
	whole := noise(image.Rect(-9, -9, 100, 200))
	rapid.Check(t, func(t *rapid.T) {
		img := whole.SubImage(image.Rect(-5, -3, rapid.IntRange(-4, 100).Draw(t, "right"), rapid.IntRange(-2, 200).Draw(t, "bottom"))).(*image.RGBA)
		var plain bytes.Buffer
		if err := jpeg.Encode(&plain, img, &jpeg.Options{Quality: 80}); err != nil {
			t.Fatal(err)
		}
		stitched, err := encodeInStrips(img, 80)
		if err != nil {
			t.Fatal(err)
		}
		want, _ := jpeg.Decode(&plain)
		got, err := jpeg.Decode(bytes.NewReader(stitched))
		if err != nil || got.Bounds() != want.Bounds() || !bytes.Equal(imaging.Clone(got).Pix, imaging.Clone(want).Pix) {
			t.Fatalf("it differs: %v", err)
		}
	})
}

func TestMarksHideNoTextAndNoNumber(t *testing.T) {
	img := blank(image.Rect(0, 0, 320, 120))
	marks := []Mark{{Number: 9, Box: image.Rect(400, 0, 420, 20)}}
	for i := range 12 {
		marks = append(marks, Mark{Number: 10 + i, Box: write(img, 2+i%3*100, 14+i/3*30, "Button")})
	}
	before := Scale(img, img.Rect.Size())
	DrawMarks(img, marks)
	for i := 0; i < len(img.Pix); i += 4 {
		if before.Pix[i] < 128 && !bytes.Equal(img.Pix[i:i+4], before.Pix[i:i+4]) {
			t.Fatalf("the text at %d,%d is covered", i%img.Stride/4, i/img.Stride)
		}
	}
	// Each tag must show whole, just as it is drawn when it is alone.
	for _, mark := range marks[1:] {
		alone := blank(img.Rect)
		DrawMarks(alone, []Mark{{mark.Number, image.Rect(0, 0, 100, 100)}})
		tag := alone.SubImage(image.Rect(0, 0, 2*digitWidth+2, tagHeight)).(*image.RGBA)
		if !shows(img, tag, mark.Box.Inset(-2*digitWidth-6)) {
			t.Errorf("number %d is not beside its box", mark.Number)
		}
	}
}

func shows(img, part *image.RGBA, near image.Rectangle) bool {
	want := imaging.Clone(part).Pix
	for y := near.Min.Y; y < near.Max.Y; y++ {
		for x := near.Min.X; x < near.Max.X; x++ {
			if bytes.Equal(imaging.Crop(img, part.Rect.Add(image.Pt(x, y))).Pix, want) {
				return true
			}
		}
	}
	return false
}

// BenchmarkFrame takes a 1080p screen full of text, the worst case but for photographs, to the default JPEG.
func BenchmarkFrame(b *testing.B) {
	frame := blank(image.Rect(0, 0, 1920, 1080))
	for y := 16; y < 1080; y += 18 {
		write(frame, y%7, y, strings.Repeat("Sphinx of black quartz, judge my vow. ", 7))
	}
	size := Fit(frame.Rect.Size(), config.Defaults().ComputerUse)
	b.Run("scale", func(b *testing.B) {
		for b.Loop() {
			Scale(frame, size)
		}
	})
	b.Run("scale and encode", func(b *testing.B) {
		for b.Loop() {
			if _, err := JPEG(Scale(frame, size)); err != nil {
				b.Fatal(err)
			}
		}
	})
}
