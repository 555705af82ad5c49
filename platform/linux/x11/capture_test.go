//go:build linux

package x11

import (
	"image"
	"image/color"
	"net"
	"slices"
	"strconv"
	"strings"
	"testing"

	"deskhand/platform"
	"deskhand/test/desk"
)

var red, blue, lime = color.RGBA{255, 0, 0, 255}, color.RGBA{0, 0, 255, 255}, color.RGBA{0, 255, 0, 255}

// strays counts the pixels in r that are not c.
func strays(img *image.RGBA, r image.Rectangle, c color.RGBA) (n int) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if img.RGBAAt(x, y) != c {
				n++
			}
		}
	}
	return n
}

func filled(t *testing.T, img *image.RGBA, r image.Rectangle, c color.RGBA) {
	t.Helper()
	if n := strays(img, r, c); n > 0 || r.Empty() {
		t.Errorf("%d pixels of %v are not %v", n, r, c)
	}
}

func TestCapturesWhatWasCoveredOrOffScreenAllAlong(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{})
	_, outside := r.coloured(t, "lime", image.Rect(1100, 600, 1401, 900))
	_, under := r.coloured(t, "red", image.Rect(100, 100, 301, 300))
	frozen, stuck := r.coloured(t, "yellow", image.Rect(320, 100, 500, 300))
	_, over := r.coloured(t, "blue", image.Rect(50, 50, 600, 400))
	thaw := freeze(t, frozen.PID)

	filled(t, r.capture(t, under), under.Content(), red)
	filled(t, r.capture(t, outside), outside.Content(), lime)
	filled(t, r.capture(t, r.whole(t)), over.Bounds, blue)
	_, err := r.Screen.Capture(t.Context(), stuck)
	refused(t, err, platform.ErrCovered)
	thaw()
	filled(t, r.capture(t, stuck), stuck.Content(), color.RGBA{255, 255, 0, 255})
	if top := r.windows(t)[0]; top.ID != over.ID || !top.Focused {
		t.Errorf("capturing brought %+v to the front", top)
	}
	if r.d.frames.memory == nil {
		t.Error("a local server's pictures did not come through shared memory")
	}
}

func TestShapedWindowShowsNothingOfWhatIsBehind(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{NoWindowManager: true})
	_, behind := r.coloured(t, "red", image.Rect(0, 0, 400, 400))
	r.Run(t, "xeyes", "-geometry", "200x100+50+50")
	eyes := r.titled(t, "xeyes")
	var img *image.RGBA
	desk.Eventually(t, "the eyes", func() bool {
		img = r.capture(t, eyes)
		return img.RGBAAt(0, 0) == platform.Filler && img.RGBAAt(50, 20) == color.RGBA{255, 255, 255, 255}
	})
	if strays(img, img.Rect, red) != 200*100 {
		t.Error("the window behind shows in the picture")
	}
	if id, err := r.Screen.WindowAt(t.Context(), eyes, image.Pt(1, 1)); err != nil || id != behind.ID {
		t.Errorf("outside the shape is window %d (%v), want %d", id, err, behind.ID)
	}
}

func TestCaptureAtOtherDepths(t *testing.T) {
	t.Parallel()
	for _, depth := range []string{"16", "30"} {
		r := newRig(t, desk.Options{NoWindowManager: true, XvfbArgs: []string{"-screen", "0", "640x480x" + depth}})
		if got := strconv.Itoa(int(r.d.screen.RootDepth)); got != depth {
			t.Fatalf("the screen's depth is %s, want %s", got, depth)
		}
		_, w := r.coloured(t, "red", image.Rect(10, 10, 111, 100))
		filled(t, r.capture(t, w), w.Content(), red)
	}
}

// A display that ssh forwards is a port on loopback that leads to another machine.
func TestDisplayOverTCP(t *testing.T) {
	t.Parallel()
	local := newRig(t, desk.Options{NoWindowManager: true})
	local.coloured(t, "red", image.Rect(10, 10, 200, 200))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	go forward(listener, "/tmp/.X11-unix/X"+strings.TrimPrefix(local.Name, ":"))

	number := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port - 6000)
	desktop := *local.Desk
	desktop.Env = append(slices.Clone(desktop.Env), "DISPLAY=127.0.0.1:"+number+".0", "XAUTHORITY="+local.authorityFor(t, number))
	r := connect(t, &desktop)
	w := r.titled(t, "red")
	filled(t, r.capture(t, w), w.Content(), red)
	if r.d.frames.memory != nil {
		t.Error("memory is shared with a remote server")
	}
}

func TestFollowsTheScreensSizeAndMonitors(t *testing.T) {
	t.Parallel()
	r := newRig(t, desk.Options{Size: image.Pt(1600, 600)})
	r.Output(t, "xrandr", "--setmonitor", "left", "800/200x600/150+0+0", "none")
	r.Output(t, "xrandr", "--setmonitor", "right", "800/200x600/150+800+0", "none")
	app, w := r.coloured(t, "red", image.Rect(1000, 100, 1300, 300))
	app.eval(t, "set at none; bind .c <1> {set at %x,%y}")
	before := r.whole(t)
	filled(t, r.capture(t, before), image.Rect(1000, 100, 1300, 300), red)
	click(t, r.Input, w, image.Pt(30, 40), platform.LeftButton)
	reads(t, func() string { return app.eval(t, "set at") }, "30,40")

	r.Output(t, "sh", "-ec", "xrandr --newmode small 0 800 0 0 0 500 0 0 0; xrandr --addmode screen small; xrandr --output screen --mode small")
	if after := r.whole(t); after.Bounds != image.Rect(0, 0, 800, 500) || r.capture(t, after).Rect != after.Bounds {
		t.Errorf("after shrinking, the screen is %v", after.Bounds)
	}
	filled(t, r.capture(t, before), image.Rect(800, 0, 1600, 600), platform.Filler)
}
