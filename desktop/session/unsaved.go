package session

import (
	"context"
	"image"
	"slices"

	"deskhand/desktop/scene"
)

// WithUnsaved gives s with what its lamps say. That takes a capture, so it is left until the model
// is about to be told.
func (v *View) WithUnsaved(ctx context.Context, s *scene.Scene) *scene.Scene {
	seen := v.Snapshot(s.Window)
	if len(s.Lamps) == 0 && (seen == nil || !seen.Scene.Unsaved || !seen.Scene.ByLamps) {
		return s
	}
	// Lamps that cannot be seen now say what they last said.
	marked := *s
	marked.ByLamps, marked.Unsaved = true, seen != nil && seen.Scene.Unsaved
	covered := slices.ContainsFunc(s.Lamps, func(lamp image.Rectangle) bool { _, under := s.PopupAt(scene.Centre(lamp)); return under })
	if len(s.Lamps) == 0 || covered || s.Incomplete != "" {
		return &marked
	}
	if pixels, err := v.glance(ctx, s.Window, s.Lamps); err == nil {
		marked.Unsaved = slices.ContainsFunc(s.Lamps, func(lamp image.Rectangle) bool { return isRed(pixels, lamp) })
	}
	return &marked
}

// isRed reports whether an icon has a stroke's worth of strong red.
func isRed(pixels *image.RGBA, area image.Rectangle) bool {
	const stroke = 8 // pixels
	area, red := area.Intersect(pixels.Rect), 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if c := pixels.RGBAAt(x, y); c.R > 160 && int(c.R)-int(max(c.G, c.B)) > 90 {
				red++
			}
		}
	}
	return red >= stroke
}
