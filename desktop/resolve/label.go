package resolve

import (
	"context"
	"image"
	"slices"
	"strings"

	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/internal/spelling"
	"deskhand/platform"
)

const (
	// maxCandidates is enough to choose from; more means that the label was too vague.
	maxCandidates = 12
	// maxLabelSearch bounds the look off screen, where "1" could match thousands.
	maxLabelSearch = 300
)

// candidates tries an exact name on screen, then off screen, before any part of a name.
func (r *Resolver) candidates(ctx context.Context, s *scene.Scene, label string) []platform.Element {
	if found := scene.Exactly(s.Listed, label); len(found) > 0 {
		return found
	}
	var hidden []platform.Element
	if s.HasTree && !s.ByOCR {
		hidden, _ = r.view.FindOffscreen(ctx, s, scene.Plain(label), maxLabelSearch)
	}
	// A closed menu's item cannot be clicked, so it only counts when nothing else does.
	scrolledAway := list.Filter(hidden, func(e platform.Element) bool { return !scene.IsMenuPart(e) })
	for _, found := range [][]platform.Element{scene.Exactly(scrolledAway, label), scene.Partly(s.Listed, label), scene.Exactly(hidden, label)} {
		if len(found) > 0 {
			return found
		}
	}
	return scene.Partly(hidden, label)
}

// Pick gives the one candidate that a label means.
func (r *Resolver) Pick(s *scene.Scene, label string, candidates []platform.Element, prefer func(platform.Element) bool) (platform.Element, error) {
	candidates = scene.Narrow(candidates, s.InPopup, prefer, scene.IsOperable, func(e platform.Element) bool { return e.Name == label })
	// A row and its cell, or a link and its image, are one thing: take the inner.
	candidates = scene.Narrow(candidates, func(outer platform.Element) bool {
		return !slices.ContainsFunc(candidates, func(e platform.Element) bool { return e.Ref != outer.Ref && s.Within(e, outer.Ref) })
	})
	switch len(candidates) {
	case 1:
		return candidates[0], nil
	case 0:
		return platform.Element{}, r.errNoLabel(s, label)
	}
	var lines []string
	for _, e := range candidates[:min(len(candidates), maxCandidates)] {
		lines = append(lines, r.line(s, e))
	}
	if more := len(candidates) - len(lines); more > 0 {
		lines = append(lines, words.LeftOut(more))
	}
	return platform.Element{}, refusal.New(refusal.Ambiguous, "%s matches %d elements. Call again with one's number:\n%s", words.Name(label), len(candidates), strings.Join(lines, "\n"))
}

func (r *Resolver) line(s *scene.Scene, e platform.Element) string {
	return words.Line(s, r.view.Name(s, e).Number, e)
}

func (r *Resolver) errNoLabel(s *scene.Scene, label string) error {
	if s.NoOCR != nil {
		return refusal.New(refusal.NotFound, "the window has no elements and there is no OCR (%v). Use x and y", s.NoOCR)
	}
	named := list.Filter(s.Listed, func(e platform.Element) bool { return e.Name != "" && len(e.Name) <= words.MaxName })
	names := make([]string, len(named))
	for i, e := range named {
		names[i] = e.Name
	}
	hint := "Observe to see what is there"
	if i := slices.Index(names, spelling.Nearest(label, names)); i >= 0 {
		hint = "The nearest is " + r.line(s, named[i])
	}
	return refusal.New(refusal.NotFound, "nothing is labelled %s in %s. %s", words.Quote(label, words.MaxName), words.Window(s.Window), hint)
}

// Captioned moves a target that is a caption to the control that the caption stands for.
func (r *Resolver) Captioned(ctx context.Context, t Target, how Approach, wanted func(platform.Element) bool) (Target, error) {
	if t.Element == nil || t.Element.Role != platform.Label {
		return t, nil
	}
	if t.Scene.HasTree {
		if e, ok := t.Scene.ControlAfter(t.Element.Bounds); ok && wanted(e) {
			return r.Reach(ctx, t.Scene, e, how)
		}
		return t, nil
	}
	if name := t.Element.Name; !strings.HasSuffix(name, ":") && !strings.HasSuffix(name, "：") {
		return t, nil // it may be the field's own text
	}
	if pixels, err := r.view.Capture(ctx, t.Scene.Window); err == nil {
		if p, ok := boxRightOf(pixels, t.Element.Bounds); ok {
			t.Element, t.Point, t.Named.FieldAfter = nil, p, true
		}
	}
	return t, nil
}

// boxRightOf finds a point just inside the first box to the right of a caption.
func boxRightOf(pixels *image.RGBA, caption image.Rectangle) (image.Point, bool) {
	// Level with the top of the letters, a colon is not in the way.
	p := image.Pt(caption.Max.X, caption.Min.Y)
	background := pixels.RGBAAt(p.X+1, p.Y-1)
	for p.X++; p.In(pixels.Rect); p.X++ {
		if pixels.RGBAAt(p.X, p.Y) != background {
			inside := image.Pt(p.X+2*caption.Dy(), scene.Centre(caption).Y)
			return inside, inside.In(pixels.Rect)
		}
	}
	return p, false
}
