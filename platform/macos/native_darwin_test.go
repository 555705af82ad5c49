package macos

import (
	"image"
	"image/color"
	"runtime"
	"slices"
	"testing"

	"deskhand/platform"
)

func init() { runtime.LockOSThread() }

func TestMain(m *testing.M) { Main(func() { m.Run() }) }

// TestBindings needs no permission and moves nothing. It finds every symbol, and passes each
// kind of struct to C and back.
func TestBindings(t *testing.T) {
	b, err := Open(t.Context())
	must(t, err)
	t.Cleanup(func() { must(t, b.Close()) })
	for _, v := range []value{
		{kind: textValue, text: []uint16{'a', 0xD83D, 'b'}}, {kind: numberValue, number: 0.25}, flag(true),
		{kind: pointValue, point: point{-1.5, 2}}, {kind: sizeValue, size: size{3, 4.5}},
	} {
		encoded := encode(v)
		if got := decode(encoded); got.kind != v.kind || !slices.Equal(got.text, v.text) || got.number != v.number || got.point != v.point || got.size != v.size {
			t.Errorf("%+v came back as %+v", v, got)
		}
		drop(encoded)
	}
	for _, d := range theNative.displays() {
		if d.scale < 1 || d.usable.Size.Width < 300 || !d.frame.holds(d.usable.Origin) {
			t.Errorf("a display is %+v", d)
		}
	}
	picture := image.NewRGBA(image.Rect(0, 0, 3, 2))
	picture.SetRGBA(2, 0, color.RGBA{R: 255, A: 255})
	made := newImage(picture)
	defer drop(made)
	if got := pixelsOf(made, picture.Rect.Size()); !slices.Equal(got.Pix, picture.Pix) {
		t.Errorf("the pixels %v came back as %v", picture.Pix, got.Pix)
	}
	if len(theNative.layout(plainLayers)) < 60 {
		t.Errorf("the keyboard layout is %v", theNative.layout(plainLayers))
	}
	apps, err := b.Apps.Installed(t.Context())
	if !slices.ContainsFunc(apps, func(app platform.App) bool { return app.ID == "com.apple.TextEdit" }) {
		t.Errorf("TextEdit is not among %v (%v)", apps, err)
	}
}
