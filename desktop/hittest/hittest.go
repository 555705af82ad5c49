// Package hittest finds what a press at a point would really reach, whatever the model called it.
package hittest

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/platform"
	"deskhand/safety"
)

// Hit is what lies at a point.
type Hit struct {
	// Chain is the innermost element and its ancestors.
	Chain []platform.Element
	// Reach says whether Chain can be relied on.
	Reach safety.Reach
	// BlindPopup: the point is on a pop-up that lists no elements.
	BlindPopup bool
}

// At tests a point of a window that has a tree.
func At(ctx context.Context, v *session.View, s *scene.Scene, p image.Point) (Hit, error) {
	chain, err := v.ElementAt(ctx, s.Window, p)
	hit := Hit{Chain: chain, Reach: safety.Reach{Certainty: safety.Known}}
	switch {
	case errors.Is(err, platform.ErrUnsupported), errors.Is(err, platform.ErrGone):
		// The bounds that were read have to do, and they are only as good as that reading.
		hit.Chain = s.ChainAt(p)
		if s.Incomplete != "" {
			hit.Reach = safety.Reach{Certainty: safety.Partial, Why: "the window's elements could not all be read"}
		}
	case err != nil:
		return Hit{}, fmt.Errorf("%s: %w", words.App(s.Window), err)
	}
	if popup, ok := s.PopupAt(p); ok && (err != nil || len(chain) == 0) && !ofPopup(v, s, popup, hit.Chain) {
		return Hit{BlindPopup: true, Reach: safety.Reach{Why: "the pop-up there lists no elements"}}, nil
	}
	return hit, nil
}

// ofPopup tells a chain that is in a pop-up from one that lies beneath it.
func ofPopup(v *session.View, s *scene.Scene, popup platform.Popup, chain []platform.Element) bool {
	if len(chain) == 0 || slices.ContainsFunc(chain, s.InPopup) {
		return len(chain) > 0
	}
	seen := v.Snapshot(s.Window)
	return chain[0].Bounds.In(popup.Bounds) && seen != nil && seen.BeneathPopups != nil && !seen.BeneathPopups.Has(chain[0].Ref)
}

// Operable gives the innermost element of the chain that a click operates.
func (h Hit) Operable() (platform.Element, bool) { return list.First(h.Chain, scene.IsOperable) }

// Receiver gives the element that gets the press: the operable one, or else the innermost.
func (h Hit) Receiver() platform.Element {
	if e, ok := h.Operable(); ok || len(h.Chain) == 0 {
		return e
	}
	return h.Chain[0]
}

// Reaches reports whether the press lands on target or on a part of it.
func (h Hit) Reaches(s *scene.Scene, target platform.Element) bool {
	if i := slices.IndexFunc(h.Chain, scene.HasRef(target.Ref)); i >= 0 {
		return !slices.ContainsFunc(h.Chain[:i], func(inner platform.Element) bool { return scene.IsControlOfItsOwn(inner, target) })
	}
	if len(h.Chain) == 0 {
		return false
	}
	if s.InPage(target) {
		return h.reachesInPage(s, target)
	}
	// Outside pages, a toolkit's hit test may stop at a container, which is then not in the way.
	return !slices.ContainsFunc(h.Chain, func(other platform.Element) bool {
		shows := scene.HasRole(platform.Label, platform.Heading, platform.Image)(other) && other.Name != target.Name
		covers := shows || scene.IsOperable(other) || other.Role == platform.Dialog || other.State.Has(platform.Modal)
		return covers && !s.Within(target, other.Ref) && !s.Within(other, target.Ref)
	})
}

// reachesInPage is strict, since anything in a page can take a click, whatever its role.
func (h Hit) reachesInPage(s *scene.Scene, target platform.Element) bool {
	if s.Within(h.Chain[0], target.Ref) || h.Disguises(s, target) {
		return true
	}
	if !scene.IsOperable(target) {
		// Plain text is part of the element that holds it.
		return s.Within(target, h.Chain[0].Ref) && (h.Chain[0].Role != platform.Document || s.Ancestors(target)[0].Role == platform.Document)
	}
	// Pages often lay a styled label over the real control, and a click on that goes to the control.
	for _, e := range h.Chain {
		if scene.IsControl(e) && !s.Within(target, e.Ref) || scene.IsPane(e) {
			break
		}
		if e.Role == platform.Label && e.Name != "" && scene.Plain(e.Name) == scene.Plain(target.Name) && !scene.HasRole(platform.Button, platform.Link)(target) {
			return true
		}
		if e.Role == platform.Label && s.Within(target, e.Ref) {
			return true
		}
	}
	return false
}

// Disguises reports whether target lies under its own decoration: a page's check box or tab under what has
// no element, or a link under a nameless shade of its own size. That nearly always passes the click
// on, but a press by the target's action is sure to reach it.
func (h Hit) Disguises(s *scene.Scene, target platform.Element) bool {
	if len(h.Chain) == 0 || slices.ContainsFunc(h.Chain, scene.HasRef(target.Ref)) || !s.InPage(target) {
		return false
	}
	if shade := h.Chain[0]; target.Role == platform.Link {
		return shade.Role == platform.Group && shade.Name == "" && shade.Bounds.In(target.Bounds.Inset(-scene.PointSize/2))
	}
	// A browser may give the page itself for any point of an option in a list that the page has built.
	if list, _ := s.Element(target.Parent); target.Role == platform.Item && list.Role == platform.List {
		return h.Chain[0].Role == platform.Document && s.Within(target, h.Chain[0].Ref) && target.Name != ""
	}
	if !scene.HasRole(platform.Checkbox, platform.Radio, platform.Toggle, platform.Tab)(target) {
		return false
	}
	// A container that is not worth reading has no place among the target's ancestors.
	top := h.Chain[0]
	unread := top.Role == platform.Group && !s.Has(top.Ref) && target.Bounds.In(top.Bounds) && len(h.Chain) > 1
	return s.Within(target, top.Ref) || unread && top.Bounds.Dy() <= 4*target.Bounds.Dy()
}

// Cover gives the element to name when the press misses target.
func (h Hit) Cover(s *scene.Scene, target platform.Element) (platform.Element, bool) {
	for _, e := range h.Chain {
		if s.Within(target, e.Ref) {
			break
		}
		if e.Name != "" || scene.IsControl(e) || e.Role == platform.Dialog {
			return e, true
		}
	}
	return platform.Element{}, false
}
