package session

import (
	"context"
	"hash/maphash"
	"image"
	"slices"

	"deskhand/desktop/scene"
	"deskhand/internal/list"
	"deskhand/platform"
)

// Most windows in an image of the whole screen look as they did in the last one. Reading each
// one's tree again, to find the same secrets in the same pixels, would double the image's time.

// search is what was found in one window's pixels.
type search struct {
	secrets []image.Rectangle
	// moving are the elements that repaint by themselves, such as spinners and fields with a caret.
	moving []platform.Element
	// digests are those of each moving element's pixels, and rest is that of all the others.
	digests []uint64
	rest    uint64
}

// maxSpinner is wider than a spinner and narrower than any secret, in pixels.
const maxSpinner = 64

func isAnimation(e platform.Element) bool {
	return e.Role == platform.Progress || e.Role == platform.Image && e.Bounds.Dx() <= maxSpinner
}

var digestSeed = maphash.MakeSeed()

func digest(pixels *image.RGBA, areas ...image.Rectangle) uint64 {
	var hash maphash.Hash
	hash.SetSeed(digestSeed)
	for _, area := range areas {
		area = area.Intersect(pixels.Rect)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			_, _ = hash.Write(pixels.Pix[pixels.PixOffset(area.Min.X, y):][:4*area.Dx()]) // never fails
		}
	}
	return hash.Sum64()
}

func digestOutside(pixels *image.RGBA, w platform.Window, elements []platform.Element) uint64 {
	var holes []image.Rectangle
	for _, e := range elements {
		holes = append(holes, e.Bounds)
	}
	return digest(pixels, scene.Subtract([]image.Rectangle{w.View()}, holes)...)
}

// recallSecrets is secretsIn, which it runs only if the window has changed.
func (v *View) recallSecrets(ctx context.Context, w platform.Window, pixels *image.RGBA) ([]image.Rectangle, error) {
	key := scene.KeyOf(w)
	if last, ok := v.session.searches[key]; ok && v.stillHolds(ctx, last, w, pixels) {
		return slices.Clone(last.secrets), nil
	}
	delete(v.session.searches, key)
	secrets, err := v.secretsIn(ctx, w, pixels)
	// A tree that trails its pixels, or is partly unread, may not have shown all that is in them.
	if s := v.scenes[w.ID]; err == nil && ctx.Err() == nil && s != nil && s.HasTree && s.Lag == 0 && s.Incomplete == "" && len(w.Popups) == 0 {
		found := search{secrets: slices.Clone(secrets), moving: list.Filter(s.Elements, func(e platform.Element) bool {
			return isAnimation(e) || scene.IsField(e) && !e.State.Has(platform.Multiline) && e.Role != platform.Terminal && e.Role != platform.Document
		})}
		for _, e := range found.moving {
			found.digests = append(found.digests, digest(pixels, e.Bounds))
		}
		found.rest = digestOutside(pixels, w, found.moving)
		v.session.searches[key] = found
	}
	return secrets, err
}

// stillHolds reports whether a window shows no text that it did not show when it was searched.
func (v *View) stillHolds(ctx context.Context, last search, w platform.Window, pixels *image.RGBA) bool {
	if digestOutside(pixels, w, last.moving) != last.rest {
		return false
	}
	for i, was := range last.moving {
		if isAnimation(was) || digest(pixels, was.Bounds) == last.digests[i] {
			continue
		}
		// A card's field gives no value, so only its pixels tell that it has been filled.
		if now, err := v.ReadElement(ctx, w, was.Ref); err != nil || !scene.Alike(now, was) || now.Role == platform.Password {
			return false
		}
	}
	return true
}
