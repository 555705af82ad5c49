package resolve

import (
	"context"
	"slices"
	"strings"

	"deskhand/desktop/scene"
	"deskhand/internal/list"
	"deskhand/platform"
	"deskhand/safety"
)

const (
	// maxShownText is more characters than a button shows.
	maxShownText = 200
	// maxDetailed bounds the controls that the application is asked more about. More than this
	// are a guess at every button, which their names have to do for.
	maxDetailed = 8
)

// control describes an element to the guard, from the scene alone.
func control(s *scene.Scene, e platform.Element, activated bool) safety.Control {
	c := safety.Control{ID: string(e.Ref), Role: string(e.Role), Name: e.Name, Acts: activated, Password: e.Role == platform.Password, InPage: s.InPage(e)}
	if scene.IsMenuPart(e) || s.InPopup(e) || scene.IsOCR(e.Ref) {
		c.ID = "" // these get new refs while the owner thinks
	}
	if e.Role != platform.Password && e.Role != platform.Terminal && scene.IsField(e) {
		c.OneLine, c.Value = !e.State.Has(platform.Multiline|platform.Paragraph), e.Value
	}
	if activated {
		c.Dialog, c.AtPassword = s.DialogText(e), s.AtPassword(e)
		beside := namesOf(s.Neighbours(e))
		c.Beside = strings.Join(beside, "\n")
		if question := s.TextBefore(e); safety.AsksToConfirm(question, e.Name, beside...) && !strings.Contains(c.Dialog, question) {
			c.Dialog = strings.TrimSpace(c.Dialog + "\n" + question)
		}
	}
	return c
}

// describe is control with what only the application can add: where it leads, what its maker
// called it and, as a second control, what it shows if its name says something else.
func (r *Resolver) describe(ctx context.Context, s *scene.Scene, e platform.Element, activated bool) []safety.Control {
	c := control(s, e, activated)
	if scene.IsOCR(e.Ref) || !activated && !scene.IsField(e) {
		return []safety.Control{c}
	}
	details, _ := r.details(ctx, s, e) // without them it is judged by its name, as a native control is
	c.Link, c.Hints = details.Link, details.Hints
	if activated {
		c.Undo, c.Editing = r.offersUndo(ctx, s, e), r.editing(s)
		if r.showsBin(ctx, s, e) {
			c.Hints = strings.TrimSpace(c.Hints + " bin")
		}
	} else {
		c.Beside = r.besideBox(ctx, s, e)
	}
	if !c.InPage || !scene.HasRole(platform.Button, platform.Toggle, platform.Link, platform.MenuItem)(e) {
		return []safety.Control{c}
	}
	shown := c
	text, _ := r.view.Text(ctx, s.Window, e.Ref, maxShownText)
	if shown.Name = strings.Join(strings.Fields(text), " "); strings.Contains(e.Name, shown.Name) {
		return []safety.Control{c}
	}
	return []safety.Control{c, shown}
}

// lastDetails saves asking twice about one element in one plan.
type lastDetails struct {
	scene   *scene.Scene
	ref     platform.Ref
	details platform.Details
	err     error
}

func (r *Resolver) details(ctx context.Context, s *scene.Scene, e platform.Element) (platform.Details, error) {
	if r.last.scene != s || r.last.ref != e.Ref {
		r.last = lastDetails{scene: s, ref: e.Ref}
		r.last.details, r.last.err = r.view.Details(ctx, s.Window, e.Ref)
	}
	return r.last.details, r.last.err
}

// pressEvidence gives the controls that a press reaches. The element that was asked for counts as well.
func (r *Resolver) pressEvidence(ctx context.Context, a aimed) safety.Action {
	s := a.Scene
	if !s.HasTree || a.hit.BlindPopup {
		return r.pixelEvidence(ctx, a)
	}
	var controls []safety.Control
	e, operable := a.hit.Operable()
	if operable {
		controls = r.describe(ctx, s, e, scene.Acts(e))
	}
	if e.Role == platform.Password && a.Point.In(scene.EndOf(e)) {
		// An eye inside the field is often no element of its own.
		controls = append(controls, safety.Control{Role: string(platform.Button), Acts: true, AtPassword: true})
	}
	if operable && scene.Acts(e) && e.Name == "" {
		// A clickable box with no name of its own is known by the text in it.
		for _, inner := range s.Elements {
			if inner.Name != "" && scene.IsCaption(inner.Name) && s.Within(inner, e.Ref) {
				controls = append(controls, control(s, inner, true))
			}
		}
	}
	if under, found := list.First(s.ChainAt(a.Point), scene.IsOperable); !operable && found {
		// A toolkit's own hit test can stop at a container.
		controls = append(controls, control(s, under, scene.Acts(under)))
	}
	controls = append(controls, r.plainTextAt(ctx, a)...)
	if asked := a.Element; asked != nil && (!operable || asked.Ref != e.Ref) {
		controls = append(controls, control(s, *asked, scene.Acts(*asked) || scene.IsOCR(asked.Ref) && !operable && scene.IsCaption(asked.Name)))
	}
	return safety.Action{Controls: controls, Reach: a.hit.Reach}
}

// plainTextAt gives the text under the pointer that has no role. In a page it may be a button all
// the same, with its handler on an ancestor or on the document.
func (r *Resolver) plainTextAt(ctx context.Context, a aimed) []safety.Control {
	if len(a.hit.Chain) == 0 {
		return nil
	}
	e := a.hit.Chain[0]
	holder, _ := a.hit.Operable()
	if !scene.IsStatic(e) || e.Role == platform.Heading || scene.IsControl(holder) && holder.Role != platform.Cell && holder.Role != platform.Item ||
		!slices.ContainsFunc(a.hit.Chain, scene.HasRole(platform.Document)) {
		return nil
	}
	if e.Name == "" {
		text, _ := r.view.Text(ctx, a.Scene.Window, e.Ref, maxShownText)
		e.Name = strings.Join(strings.Fields(text), " ")
	}
	if !scene.IsCaption(e.Name) {
		return nil
	}
	controls := r.describe(ctx, a.Scene, e, true)
	controls[0].InPage = true
	return controls
}

// pixelEvidence goes by the text near the pointer, where no element says what is there. That
// settles an unlisted pop-up as far as a window with no tree is ever settled.
func (r *Resolver) pixelEvidence(ctx context.Context, a aimed) safety.Action {
	evidence := safety.Action{Unverified: true, Reach: a.hit.Reach}
	if a.Scene.Window.ID == platform.WholeScreen {
		return evidence
	}
	s := r.view.WithOCR(ctx, a.Scene)
	e, ok := s.TextNear(a.Point)
	if popup, _ := s.PopupAt(a.Point); !ok || !s.ByOCR || a.hit.BlindPopup && !scene.Centre(e.Bounds).In(popup.Bounds) {
		return evidence
	}
	evidence.Reach = safety.Reach{Certainty: safety.Partial}
	if scene.IsCaption(e.Name) {
		evidence.Controls = []safety.Control{control(s, e, true)}
	}
	return evidence
}

// underMenu gives the password field, if it is one, that a menu's Paste or Copy would work on.
func (r *Resolver) underMenu(s *scene.Scene) []safety.Control {
	if seen := r.view.Snapshot(s.Window); seen != nil && seen.InPassword {
		return []safety.Control{{Role: string(platform.Password), Password: true}}
	}
	return nil
}
