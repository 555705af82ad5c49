package session

import (
	"cmp"
	"context"
	"image"
	"image/draw"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"deskhand/desktop/scene"
	"deskhand/internal/frame"
	"deskhand/internal/list"
	"deskhand/platform"
	"deskhand/safety/secret"
	"deskhand/vision"
)

// BlankedNote tells the model why part of an image is missing.
const BlankedNote = "(grey areas of the image hide a secret)"

// inkMargin covers the strokes that reach past a line's box, in pixels.
const inkMargin = 2

// Image makes an image that anybody will see: whatever shows a secret is painted over. encode
// must leave the pixels as they are. It runs while the secrets are looked for, and again if there were any.
func (v *View) Image(ctx context.Context, w platform.Window, encode func(*image.RGBA) ([]byte, error)) (jpeg []byte, blanked bool, err error) {
	pixels, err := v.Capture(ctx, w)
	if err != nil {
		return nil, false, err
	}
	defer frame.Recycle(pixels)
	var encoding errgroup.Group
	encoding.Go(func() (err error) {
		jpeg, err = encode(pixels)
		return err
	})
	var areas []image.Rectangle
	allowed := list.Filter(v.Windows, v.Allowed)
	if w.ID == platform.WholeScreen {
		areas = v.secretsOnScreen(ctx, pixels)
	} else {
		areas, err = v.secretsIn(ctx, w, pixels)
	}
	if err := cmp.Or(err, encoding.Wait(), ctx.Err()); err != nil {
		return nil, false, err
	}
	// Reading a page may have closed its window to the model.
	closed := w.ID == platform.WholeScreen && slices.ContainsFunc(allowed, func(w platform.Window) bool { return !v.Allowed(w) })
	if len(areas) == 0 && !closed {
		return jpeg, false, nil
	}
	if blank(pixels, areas); closed {
		v.blankHidden(pixels)
	}
	jpeg, err = encode(pixels)
	return jpeg, len(areas) > 0, err
}

func (v *View) secretsOnScreen(ctx context.Context, screen *image.RGBA) (areas []image.Rectangle) {
	var above []image.Rectangle
	for _, w := range v.Windows {
		whole := w.Frame.Union(w.Bounds)
		if w.State == platform.Minimized || len(scene.Subtract([]image.Rectangle{whole.Intersect(screen.Rect)}, above)) == 0 {
			continue
		}
		if v.Allowed(w) {
			// The same pixels, in the window's coordinates.
			own := *screen
			own.Rect = screen.Rect.Sub(w.Bounds.Min)
			found, _ := v.recallSecrets(ctx, w, &own) // a window that it fails on is closed by now, or gone
			for i := range found {
				found[i] = found[i].Add(w.Bounds.Min)
			}
			if secret.Mask(w.Title) != w.Title {
				found = append(found, scene.Subtract([]image.Rectangle{w.Frame}, []image.Rectangle{w.Bounds})...)
			}
			areas = append(areas, scene.Subtract(found, above)...)
		}
		above = append(above, whole)
	}
	return areas
}

// secretsIn goes by a window's tree, and by OCR where the tree says nothing of what is shown.
func (v *View) secretsIn(ctx context.Context, w platform.Window, pixels *image.RGBA) ([]image.Rectangle, error) {
	s, err := v.Scene(ctx, w.ID)
	if err != nil {
		return nil, err
	}
	areas := append(v.secretsInTree(ctx, s), v.secretsByOCR(ctx, pixels, v.unreadPart(s))...)
	exact, _ := v.readGrid(ctx, s, pixels) // OCR misreads a terminal's small type
	for _, box := range exact {
		if secret.Masked(box.Text) {
			areas = append(areas, box.Box)
		}
	}
	return areas, nil
}

// unreadPart gives the part of a window that its tree says nothing of.
func (v *View) unreadPart(s *scene.Scene) (unread image.Rectangle) {
	w := s.Window
	if !s.HasTree || s.Incomplete != "" || v.ModeOf(w) == scene.VisionMode {
		unread = w.View()
	}
	for _, e := range s.Elements {
		if large := 3*scene.Area(e.Bounds) > scene.Area(w.Content()); large && (e.Role == platform.Image || s.IsOpaque(e)) {
			unread = unread.Union(e.Bounds)
		}
	}
	return unread
}

// secretsByOCR uses nothing that needs the view to be open.
func (v *View) secretsByOCR(ctx context.Context, pixels *image.RGBA, unread image.Rectangle) (areas []image.Rectangle) {
	if unread = unread.Intersect(pixels.Rect); unread.Empty() {
		return nil
	}
	boxes, _ := v.readText(ctx, Crop(pixels, unread)) // without OCR there is no telling
	for _, box := range boxes {
		if secret.Masked(box.Text) {
			areas = append(areas, box.Box.Inset(-inkMargin))
		}
	}
	if band := keyBand(boxes, unread); !band.Empty() {
		areas = append(areas, band)
	}
	return areas
}

// keyBand gives all of an area that lies between a private key's markers, or up to its edge where
// one is out of view. Blanking line by line would miss those that OCR drops as no words at all.
func keyBand(boxes []vision.TextBox, area image.Rectangle) image.Rectangle {
	says := func(words ...string) []vision.TextBox {
		return list.Filter(boxes, func(box vision.TextBox) bool {
			return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(box.Text, word) })
		})
	}
	parts := says(secret.PrivateKey.Mark(), "BEGIN", "END")
	if len(says(secret.PrivateKey.Mark())) == 0 && (len(parts) == 0 || len(says("PRIVATE")) == 0 || len(says("KEY")) == 0) {
		return image.Rectangle{}
	}
	if first := parts[0]; strings.Contains(first.Text, "BEGIN") {
		area.Min.Y = first.Box.Max.Y
	}
	if last := parts[len(parts)-1]; strings.Contains(last.Text, "END") {
		area.Max.Y = last.Box.Min.Y
	}
	return area
}

func (v *View) secretsInTree(ctx context.Context, s *scene.Scene) (areas []image.Rectangle) {
	for _, e := range s.Elements {
		// A page's name is its title, and its text is in the elements inside it.
		page := e.Role == platform.Document && !secret.Masked(e.Value) && s.ShowsPage()
		if page || e.State.Has(platform.Offscreen) || !v.session.tree.hides(e) && !v.hidesMore(ctx, s, e) {
			continue
		}
		var menus []image.Rectangle
		for _, popup := range s.Window.Popups {
			if !e.Bounds.In(popup.Bounds) && !s.InPopup(e) {
				menus = append(menus, popup.Bounds)
			}
		}
		areas = append(areas, scene.Subtract([]image.Rectangle{e.Bounds}, menus)...)
	}
	return areas
}

func blank(pixels *image.RGBA, areas []image.Rectangle) {
	for _, area := range areas {
		draw.Draw(pixels, area, image.NewUniform(platform.Filler), image.Point{}, draw.Src)
	}
}

// hidesMore reports whether there is a secret in the part of an element's text that its value leaves out.
func (v *View) hidesMore(ctx context.Context, s *scene.Scene, e platform.Element) bool {
	if e.Role != platform.Document && (len(e.Value) < platform.MaxValue || utf8.RuneCountInString(e.Value) < platform.MaxValue) {
		return false
	}
	text, _ := v.Text(ctx, s.Window, e.Ref, MaxText)
	return secret.Masked(text)
}

// readText is OCR with the secrets masked. OCR may give each word a box of its own, so it is
// whole lines that are searched, and one that holds a secret becomes one box.
func (v *View) readText(ctx context.Context, pixels *image.RGBA) ([]vision.TextBox, error) {
	boxes, err := v.session.ocr.Read(ctx, pixels, v.Settings.Vision)
	return maskBoxes(boxes), err
}

func maskBoxes(boxes []vision.TextBox) (masked []vision.TextBox) {
	var lines [][]vision.TextBox
	var texts []string
	for i, box := range boxes {
		if i > 0 && follows(boxes[i-1].Box, box.Box) {
			last := len(lines) - 1
			lines[last], texts[last] = append(lines[last], box), texts[last]+" "+box.Text
		} else {
			lines, texts = append(lines, []vision.TextBox{box}), append(texts, box.Text)
		}
	}
	for i, text := range secret.MaskOCR(texts) {
		if text == texts[i] {
			masked = append(masked, lines[i]...)
			continue
		}
		whole := vision.TextBox{Text: text}
		for _, word := range lines[i] {
			whole.Box = whole.Box.Union(word.Box)
		}
		masked = append(masked, whole)
	}
	return masked
}

// follows reports whether two words are on one line, and closer than the columns of a table.
func follows(left, right image.Rectangle) bool {
	gap := right.Min.X - left.Max.X
	return left.Min.Y < right.Max.Y && right.Min.Y < left.Max.Y && right.Min.X > left.Min.X && gap < 2*max(left.Dy(), right.Dy())
}
