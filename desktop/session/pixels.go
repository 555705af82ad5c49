package session

import (
	"context"
	"fmt"
	"image"
	"image/draw"

	"deskhand/desktop/scene"
	"deskhand/platform"
	"deskhand/vision"
)

// Capture gives w's real pixels, without those of any window that the guards hide.
func (v *View) Capture(ctx context.Context, w platform.Window) (*image.RGBA, error) {
	if w.Elsewhere {
		return nil, fmt.Errorf("the window is on another workspace: %w", platform.ErrCovered)
	}
	if w.State == platform.Minimized {
		return nil, fmt.Errorf("the window is minimized: %w", platform.ErrCovered)
	}
	pixels, err := WithTimeout(ctx, func(ctx context.Context) (*image.RGBA, error) { return v.reader.Screen.Capture(ctx, w) })
	if err != nil || w.ID != platform.WholeScreen {
		return pixels, err
	}
	// A window may have opened or moved during the capture, so both lists count.
	v.blankHidden(pixels)
	if err := v.listWindows(ctx); err != nil {
		return nil, err
	}
	v.blankHidden(pixels)
	return pixels, nil
}

// glance is Capture for a caller that looks only at some boxes, and may be given no more.
func (v *View) glance(ctx context.Context, w platform.Window, boxes []image.Rectangle) (*image.RGBA, error) {
	if v.reader.CapturePart == nil || w.ID == platform.WholeScreen {
		return v.Capture(ctx, w)
	}
	var area image.Rectangle
	for _, box := range boxes {
		area = area.Union(box)
	}
	return WithTimeout(ctx, func(ctx context.Context) (*image.RGBA, error) { return v.reader.CapturePart(ctx, w, area) })
}

// blankHidden paints over what shows of hidden windows in an image of the whole screen.
func (v *View) blankHidden(screen *image.RGBA) {
	var above []image.Rectangle
	for _, w := range v.Windows {
		if w.State == platform.Minimized {
			continue
		}
		if v.Allowed(w) {
			above = append(above, w.Frame.Union(w.Bounds))
			continue
		}
		areas := scene.Subtract([]image.Rectangle{w.Frame.Union(w.Bounds)}, above)
		for _, popup := range w.Popups {
			areas = append(areas, popup.Bounds.Add(w.Bounds.Min))
		}
		for _, area := range areas {
			draw.Draw(screen, area, image.NewUniform(platform.Filler), image.Point{}, draw.Src)
		}
	}
}

// WithOCR gives s with the text on its pixels listed in place of its tree.
func (v *View) WithOCR(ctx context.Context, s *scene.Scene) *scene.Scene {
	if s.ByOCR || s.NoOCR != nil {
		return s
	}
	var boxes []vision.TextBox
	var grid *platform.Grid
	pixels, err := v.Capture(ctx, s.Window)
	if err == nil {
		blank(pixels, v.secretsInTree(ctx, s))
		if boxes, grid = v.readGrid(ctx, s, pixels); grid == nil {
			boxes, err = v.readText(ctx, pixels)
		}
	}
	if err != nil {
		failed := *s
		failed.NoOCR = err
		return &failed
	}
	var before []platform.Element
	if seen := v.Snapshot(s.Window); seen != nil && seen.Scene.ByOCR {
		before = seen.Scene.Listed
	}
	read := s.WithText(boxes, before)
	read.Grid = grid
	return read
}

// readGrid gives the text of a terminal with no tree, with its secrets masked, or else nil.
func (v *View) readGrid(ctx context.Context, s *scene.Scene, pixels *image.RGBA) ([]vision.TextBox, *platform.Grid) {
	if s.HasTree || v.reader.Grid == nil {
		return nil, nil
	}
	grid, err := WithTimeout(ctx, func(ctx context.Context) (platform.Grid, error) { return v.reader.Grid(ctx, s.Window, pixels) })
	if err != nil {
		return nil, nil
	}
	return maskBoxes(scene.Phrases(grid)), &platform.Grid{Origin: grid.Origin, Cell: grid.Cell}
}

// InMode gives the scene that the model is shown in a mode.
func (v *View) InMode(ctx context.Context, s *scene.Scene, mode scene.Mode) *scene.Scene {
	treeless := !s.HasTree && s.Window.ID != platform.WholeScreen
	if mode == scene.VisionMode || mode == scene.TreeMode && treeless {
		return v.WithOCR(ctx, s)
	}
	return s
}

// Searchable gives the scene in which to look for a label or some text.
func (v *View) Searchable(ctx context.Context, s *scene.Scene) *scene.Scene {
	if !s.HasTree || v.ModeOf(s.Window) == scene.VisionMode {
		return v.WithOCR(ctx, s)
	}
	return s
}

// Crop gives a part of a capture, sharing its pixels.
func Crop(pixels *image.RGBA, area image.Rectangle) *image.RGBA {
	part, _ := pixels.SubImage(area).(*image.RGBA)
	return part
}
