package execute

import (
	"context"
	"image"
	"image/color"
	"image/draw"

	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/platform"
	"deskhand/vision"
)

const (
	// pictureMargin shows the owner enough round a control to know the place, in pixels.
	pictureMargin = 220
	// frameWidth is that of the frame round the control.
	frameWidth = 3
)

// picture shows the owner a part of a window, with a frame round it. It is nil if the window
// cannot be captured, since the question stands without one.
func picture(ctx context.Context, v *session.View, w platform.Window, part image.Rectangle) []byte {
	jpeg, _, _ := v.Image(ctx, w, func(pixels *image.RGBA) ([]byte, error) {
		area := part.Inset(-pictureMargin).Intersect(w.View())
		framed, red := image.NewRGBA(area), image.NewUniform(color.RGBA{R: 230, G: 30, B: 30, A: 255})
		draw.Draw(framed, area, pixels, area.Min, draw.Src)
		for _, side := range scene.Subtract([]image.Rectangle{part.Inset(-frameWidth)}, []image.Rectangle{part}) {
			draw.Draw(framed, side, red, image.Point{}, draw.Src)
		}
		return vision.JPEG(vision.Scale(framed, vision.Fit(area.Size(), v.Settings.ComputerUse)))
	})
	return jpeg
}
