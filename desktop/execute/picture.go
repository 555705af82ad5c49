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
	pixels, _, err := v.Image(ctx, w)
	if err != nil {
		return nil
	}
	red := image.NewUniform(color.RGBA{R: 230, G: 30, B: 30, A: 255})
	for _, side := range scene.Subtract([]image.Rectangle{part.Inset(-frameWidth)}, []image.Rectangle{part}) {
		draw.Draw(pixels, side, red, image.Point{}, draw.Src)
	}
	area := part.Inset(-pictureMargin).Intersect(w.View())
	jpeg, _ := vision.JPEG(vision.Scale(session.Crop(pixels, area), vision.Fit(area.Size(), v.Settings.ComputerUse)))
	return jpeg
}
