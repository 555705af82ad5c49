package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// What a press of the pointer will really hit, whatever the model called it. The guard judges this.

const (
	// maxCaptionWords tells a button's caption from a sentence, where only pixels say which.
	maxCaptionWords = 5
	// maxQuestionElements tells a dialog that asks one question from a page of settings,
	// whose captions say nothing about what its OK does.
	maxQuestionElements = 16
	// maxQuestionLines and questionReach, in pixels, bound what counts as the text just before a button.
	maxQuestionLines = 3
	questionReach    = 200
	// maxShownText is more characters than a button shows.
	maxShownText = 200
)

// acts reports whether clicking e may do something, rather than choose or fill it.
func acts(e platform.Element) bool {
	return hasRole(platform.Button, platform.Toggle, platform.Checkbox, platform.Link, platform.MenuItem, platform.Item)(e) ||
		e.State.Has(platform.Clickable) && (!isControl(e) || e.Role == platform.Cell) && !isPane(e) && e.Role != platform.Menu
}

func (s *scene) control(e platform.Element, activated bool) safety.Control {
	c := safety.Control{ID: string(e.Ref), Role: string(e.Role), Name: e.Name, Acts: activated, Password: e.Role == platform.Password}
	if isMenuPart(e) || s.inPopup(e) || isOCR(e.Ref) {
		c.ID = "" // these get new refs while the owner thinks
	}
	if activated {
		c.Dialog, c.AtPassword = s.dialogText(e), s.atPassword(e)
		if question := s.questionBefore(e); !strings.Contains(c.Dialog, question) {
			c.Dialog = strings.TrimSpace(c.Dialog + "\n" + question)
		}
	}
	return c
}

// endOf gives the square at a field's right end, where its icon would be.
func endOf(field platform.Element) image.Rectangle {
	end := field.Bounds
	end.Min.X = end.Max.X - min(end.Dy(), end.Dx()/3)
	return end
}

// atPassword reports whether e lies where a password field's eye would: at its end, or just past it.
func (s *scene) atPassword(e platform.Element) bool {
	return slices.ContainsFunc(filter(s.Elements, hasRole(platform.Password)), func(field platform.Element) bool {
		place := endOf(field)
		place.Max.X += place.Dy()
		return e.Bounds.Overlaps(place) && e.Bounds.Dy() <= 2*place.Dy()
	})
}

func (s *scene) inPage(e platform.Element) bool {
	return slices.ContainsFunc(s.ancestors(e), hasRole(platform.Document))
}

// shownOn gives what a page's button or link shows, where its name, which may come from a
// caption or an ARIA label, says something else.
func (r *run) shownOn(ctx context.Context, s *scene, e platform.Element) []safety.Control {
	if !hasRole(platform.Button, platform.Toggle, platform.Link, platform.MenuItem)(e) || !s.inPage(e) {
		return nil
	}
	text, _ := promptly(ctx, func(ctx context.Context) (string, error) {
		return r.system.Tree.Text(ctx, s.window, e.Ref, maxShownText)
	})
	if text = strings.Join(strings.Fields(text), " "); strings.Contains(e.Name, text) {
		return nil
	}
	e.Name = text
	return []safety.Control{s.control(e, true)}
}

// questionBefore gives the question that e answers, if one stands just before its row of buttons.
func (s *scene) questionBefore(e platform.Element) string {
	var lines []string
	for _, part := range slices.Backward(s.listed[:max(slices.IndexFunc(s.listed, hasRef(e.Ref)), 0)]) {
		if e.Bounds.Min.Y-part.Bounds.Max.Y > questionReach || len(lines) == maxQuestionLines || isPane(part) || len(lines) > 0 && !isStatic(part) {
			break
		}
		if isStatic(part) {
			lines = slices.Insert(lines, 0, part.Name)
		}
	}
	if text := strings.Join(lines, "\n"); safety.AsksToConfirm(text, e.Name) {
		return text
	}
	return ""
}

// ownParts is what is listed, without the titles of a menu bar that lies outside the window, as macOS's does.
func (s *scene) ownParts() []platform.Element {
	return filter(s.listed, func(e platform.Element) bool { return e.Role != platform.Menu || e.Bounds.Overlaps(s.window.View()) })
}

// dialogText gives the question that e answers, if it is in a dialog.
func (s *scene) dialogText(e platform.Element) string {
	heading, parts := s.window.Title, s.ownParts()
	if dialog, ok := first(s.ancestors(e), hasRole(platform.Dialog)); ok {
		heading = dialog.Name
		parts = filter(parts, func(part platform.Element) bool { return s.within(part, dialog.Ref) })
	} else if s.window.Kind != platform.DialogWindow && len(parts) > maxQuestionElements {
		return ""
	}
	lines := []string{heading}
	if len(parts) <= maxQuestionElements {
		for _, part := range parts {
			if isStatic(part) && part.Ref != e.Ref || part.Role == platform.Text && !isField(part) {
				lines = append(lines, strings.TrimSpace(part.Name+" "+part.Value))
			}
		}
	}
	return strings.Join(lines, "\n")
}

// hit is what is at a point.
type hit struct {
	// chain is the innermost element and its ancestors.
	chain    []platform.Element
	controls []safety.Control
	// blind: the tree could not say.
	blind bool
}

// operable gives the innermost element of the chain that a click operates.
func (h hit) operable() (platform.Element, bool) { return first(h.chain, isOperable) }

func (r *run) elementAt(ctx context.Context, w platform.Window, p image.Point) ([]platform.Element, error) {
	return promptly(ctx, func(ctx context.Context) ([]platform.Element, error) { return r.system.Tree.ElementAt(ctx, w, p) })
}

// hitAt finds what a press at a spot reaches. The element that was asked for counts as well.
func (r *run) hitAt(ctx context.Context, sp spot) (hit, error) {
	if !sp.hasTree {
		return r.hitText(ctx, sp), nil
	}
	if sp.Narrowed && len(sp.chainAt(sp.point)) == 0 {
		return hit{}, refusal.New(refusal.Covered, "nothing was sent, since what is at %s cannot be checked: %s", sp.words, sp.Incomplete)
	}
	chain, err := r.elementAt(ctx, sp.window, sp.point)
	if errors.Is(err, platform.ErrUnsupported) || errors.Is(err, platform.ErrGone) {
		chain, err = sp.chainAt(sp.point), nil
	}
	if err != nil {
		return hit{}, fmt.Errorf("%s: %w", appName(sp.window), err)
	}
	h := hit{chain: chain}
	e, ok := h.operable()
	if ok {
		h.controls = append([]safety.Control{sp.control(e, acts(e))}, r.shownOn(ctx, sp.scene, e)...)
	}
	if e.Role == platform.Password && sp.point.In(endOf(e)) {
		// An eye inside the field is often no element of its own.
		h.controls = append(h.controls, safety.Control{Role: string(platform.Button), Acts: true, AtPassword: true})
	}
	if ok && acts(e) && e.Name == "" {
		// A clickable box with no name of its own is known by the text in it.
		for _, caption := range filter(sp.Elements, func(inner platform.Element) bool { return inner.Name != "" && sp.within(inner, e.Ref) }) {
			if isCaption(caption.Name) {
				h.controls = append(h.controls, sp.control(caption, true))
			}
		}
	}
	if under, found := first(sp.chainAt(sp.point), isOperable); !ok && found {
		// A toolkit's own hit test can stop at a container.
		h.controls = append(h.controls, sp.control(under, acts(under)))
	}
	if asked := sp.element; asked != nil && (!ok || asked.Ref != e.Ref) {
		h.controls = append(h.controls, sp.control(*asked, acts(*asked) || isOCR(asked.Ref) && !ok && isCaption(asked.Name)))
	}
	return h, nil
}

func isCaption(text string) bool {
	// Chinese has no spaces, so length counts too.
	return len(strings.Fields(text)) <= maxCaptionWords && utf8.RuneCountInString(text) <= 8*maxCaptionWords
}

// chainAt hit-tests by the bounds that were read, for a toolkit that cannot.
func (s *scene) chainAt(p image.Point) []platform.Element {
	under := narrow(filter(s.Elements, func(e platform.Element) bool { return p.In(e.Bounds) }), s.inPopup)
	if len(under) == 0 {
		return nil
	}
	inner := under[len(under)-1]
	return append([]platform.Element{inner}, s.ancestors(inner)...)
}

func (r *run) hitText(ctx context.Context, sp spot) hit {
	h := hit{blind: true}
	if sp.window.ID == platform.WholeScreen {
		return h
	}
	s := r.withOCR(ctx, sp.scene)
	if e, ok := s.textNear(sp.point); ok && isCaption(e.Name) {
		h.controls = []safety.Control{s.control(e, true)}
	}
	return h
}

// checkHit refuses a press that would land on something else than was meant, or do nothing.
func (r *run) checkHit(sp spot, h hit) error {
	e, ok := h.operable()
	if sp.element == nil || isOCR(sp.element.Ref) {
		if ok && e.State.Has(platform.Disabled) {
			return errDisabled(r.mention(sp.scene, e))
		}
		return nil
	}
	asked := *sp.element
	if slices.ContainsFunc(h.chain, hasRef(asked.Ref)) {
		return nil
	}
	// Pages often lay a styled label over the real control, so only another control, a
	// dialog or a menu counts as being in the way.
	cover, covered := first(h.chain, func(other platform.Element) bool {
		inTheWay := isControl(other) || other.Role == platform.Dialog || sp.inPopup(other)
		return inTheWay && !sp.within(asked, other.Ref) && !sp.within(other, asked.Ref)
	})
	if covered {
		return refusal.New(refusal.Covered, "%s is under %s, so nothing was sent. Close that, or scroll", sp.words, r.mention(sp.scene, cover))
	}
	return nil
}
