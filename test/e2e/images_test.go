//go:build linux

package e2e

import (
	"fmt"
	"image"
	"image/color"
	"testing"

	"deskhand/test/desk"
)

func brightness(picture image.Image, x, y int) int {
	gray, _ := color.GrayModel.Convert(picture.At(x, y)).(color.Gray)
	return int(gray.Y)
}

// sameAround reports whether two images agree, but for JPEG's noise, near a point.
func sameAround(a, b image.Image, p image.Point) bool {
	for y := p.Y - 10; y <= p.Y+10; y++ {
		for x := p.X - 60; x <= p.X+60; x++ {
			if difference := brightness(a, x, y) - brightness(b, x, y); difference > 40 || difference < -40 {
				return false
			}
		}
	}
	return true
}

func TestXeyesFollowThePointer(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	a.desktop.Run(t, "xeyes", "-geometry", "400x200+100+100", "+shape")
	seen := a.observeWhen("xeyes", "no accessibility tree")
	if got := seen.image().Bounds().Size(); got != image.Pt(400, 200) {
		t.Fatalf("the image is %v", got)
	}
	// A pupil that can reach the pointer sits right under it.
	for _, y := range []int{70, 130} {
		eyes := a.do("computer_move", `{"window":"%d","x":100,"y":%d}`, seen.window(), y).image()
		desk.Eventually(t, fmt.Sprint("the pupil at ", y), func() bool {
			defer func() { eyes = a.do("screen_observe", `{"mode":"native"}`).image() }()
			return brightness(eyes, 100, y) < 60 && brightness(eyes, 100, 200-y) > 200
		})
	}
}

func TestImageBudgetsAndClicksMappedBack(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		setting         string
		screen          image.Point
		side, area      int
		leastLongerSide int
	}{
		{"auto", image.Pt(3840, 2160), 2000, 640_000, 1050},
		{"full", image.Pt(1080, 2400), 2000, 2000 * 2000, 1990},
		{"compact", image.Pt(1280, 800), 500, 500 * 500, 495},
	} {
		t.Run(c.setting, func(t *testing.T) {
			t.Parallel()
			desktop := desk.Start(t, desk.Options{Size: c.screen, NoWindowManager: true})
			a := start(t, options{Desk: desktop, Settings: instant + "  nativeImage: " + c.setting + "\n"})
			x := a.xev(fmt.Sprintf("%dx%d+0+0", c.screen.X-10, c.screen.Y-10))
			for i, window := range []string{"Event Tester", "screen"} {
				seen := a.do("screen_observe", `{"window":%s,"mode":"native"}`, js(window))
				size := seen.size()
				longer := max(size.X, size.Y)
				if seen.image().Bounds().Size() != size || longer > c.side || longer < c.leastLongerSide || size.X*size.Y > c.area || len(seen.JPEG) > 700_000 {
					t.Fatalf("%s: size=%v, image %v of %d bytes", window, size, seen.image().Bounds(), len(seen.JPEG))
				}
				a.do("computer_click", `{"x":%d,"y":%d}`, size.X*3/4, size.Y/2)
				got, want := x.await("ButtonPress", i+1)[i].at, image.Pt(c.screen.X*3/4, c.screen.Y/2)
				if !got.In(image.Rectangle{Min: want, Max: want}.Inset(-12)) {
					t.Errorf("%s: the click landed at %v, want about %v", window, got, want)
				}
			}
		})
	}
}

func TestZoomReadsTheRealPixels(t *testing.T) {
	t.Parallel()
	desktop := desk.Start(t, desk.Options{Size: image.Pt(3200, 2000), XvfbArgs: []string{"-retro"}, NoWindowManager: true})
	a := start(t, options{Desk: desktop})
	// The retro background is a one-pixel weave, which any scaling turns to grey.
	contrast := func(picture image.Image) int {
		low, high := 255, 0
		for x := 100; x < 120; x++ {
			low, high = min(low, brightness(picture, x, 100)), max(high, brightness(picture, x, 100))
		}
		return high - low
	}
	whole := a.do("screen_observe", `{"window":"screen"}`)
	zoomed := a.do("screen_zoom", `{"x1":100,"y1":100,"x2":250,"y2":200}`).has("zoom of (100,100)-(250,200)", "x=100+u*0.31")
	if scaled, sharp := contrast(whole.image()), contrast(zoomed.image()); scaled > 100 || sharp < 180 {
		t.Errorf("contrast is %d scaled and %d zoomed", scaled, sharp)
	}
	if zoomed.size() != whole.size() {
		t.Errorf("the zoom changed the space: %s", zoomed.Text)
	}
	a.refused("invalid_argument", "screen_zoom", `{"x1":5000,"y1":5000}`)
}

func TestMarks(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	plain, marked := a.do("screen_observe", `{"mode":"native"}`).image(), a.do("screen_observe", `{"marks":true}`).image()
	if at := p.seen.place(`button "Format Cells"`); sameAround(plain, marked, at.Sub(image.Pt(0, 12))) {
		t.Error("the button has no mark")
	}
	a.do("screen_zoom", `{"element":%d}`, p.seen.element(`button "Format Cells"`)).image()
}
