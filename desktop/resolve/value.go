package resolve

import (
	"context"
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/step"
	"deskhand/desktop/value"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// Settable moves a target to the control that it stands for: from a point to what is there, from
// a caption to what follows it, and from a cell to the one control in it.
func (r *Resolver) Settable(ctx context.Context, t Target) (Target, error) {
	if !t.Scene.HasTree {
		return t, refusal.New(refusal.Unavailable, "the window has no elements, so no value can be read back. Use computer_click and computer_type")
	}
	if t.Element == nil {
		e, ok := list.First(t.Scene.ChainAt(t.Point), scene.IsOperable)
		if !ok {
			return t, refusal.New(refusal.NotFound, "there is no control at %s. Name one by element or label", t)
		}
		return r.Reach(ctx, t.Scene, e, Approach{})
	}
	inner := list.Filter(t.Scene.Elements, func(e platform.Element) bool {
		return e.Ref != t.Element.Ref && scene.HoldsValue(e) && e.Role != platform.Cell && t.Scene.Within(e, t.Element.Ref)
	})
	if len(inner) == 1 && (scene.IsStatic(*t.Element) || t.Element.Role == platform.Cell) {
		return r.Reach(ctx, t.Scene, inner[0], Approach{})
	}
	if len(inner) > 0 {
		return t, nil // it is a group, and no caption
	}
	return r.Captioned(ctx, t, Approach{}, func(e platform.Element) bool { return scene.HoldsValue(e) && e.Role != platform.Radio })
}

// Number plans asking the toolkit to move a slider or spin button. It is judged as typing the number there.
func (r *Resolver) Number(ctx context.Context, s *scene.Scene, e platform.Element, number float64) plan.Plan {
	text := value.Format(number)
	p := r.Plan(s, safety.Action{
		Verb: safety.Type, Detail: "set", Text: text, TextLength: len(text), Controls: r.describe(ctx, s, e, false), Reach: known,
	}, plan.Input{Number: &plan.Number{Ref: e.Ref, Number: number}})
	p.Target, p.Area, p.Condition.Unchanged = SelectorFor(s, e), e.Bounds, []plan.Selector{plan.SelectorOf(e)}
	r.addContext(ctx, &p, s, e)
	return p
}

// Select plans asking the toolkit to select some of an element's text, which presses nothing.
func (r *Resolver) Select(ctx context.Context, s *scene.Scene, e platform.Element, span platform.Span) plan.Plan {
	p := r.Plan(s, safety.Action{Verb: safety.Click, Detail: "select", Controls: []safety.Control{control(s, e, false)}, Reach: known},
		plan.Input{Select: &plan.Select{Ref: e.Ref, Span: span}})
	p.Target = SelectorFor(s, e)
	r.addContext(ctx, &p, s, e)
	return p
}

// Phrase is some words, found in an element's text.
type Phrase struct {
	In      platform.Element
	Passage platform.Passage
	platform.Span
}

// Phrase finds the words of a step in its target or, if it has none, in the window: in the field
// that has the focus, else in a document, else in any other text.
func (r *Resolver) Phrase(ctx context.Context, t Target, s step.Select) (Phrase, error) {
	holders, where := textHolders(t.Scene, s.Text), words.Window(t.Scene.Window)
	if t.Element != nil {
		holders, where = []platform.Element{*t.Element}, t.String()
	} else if !s.Empty() {
		holders, where = list.Filter(t.Scene.ChainAt(t.Point), holdsText), "the text at "+t.String()
	}
	if !t.Scene.HasTree {
		return Phrase{}, refusal.New(refusal.Unavailable, "the window has no elements, so its text cannot be selected by words. Use computer_drag")
	}
	caveat := ""
	for _, e := range holders {
		if e.Role == platform.Password {
			return Phrase{}, refusal.New(refusal.PasswordField, "the text of a field for a password or a payment card cannot be selected by its words")
		}
		passage, err := r.view.Passage(ctx, t.Scene.Window, e.Ref)
		if err != nil {
			return Phrase{}, err
		}
		if spans := value.Occurrences(passage.Text, s.Text); len(spans) > 0 {
			span, err := pickOccurrence(passage.Text, spans, s, r.view.Mention(t.Scene, e))
			return Phrase{e, passage, span}, err
		}
		if passage.Incomplete != "" {
			caveat = " (" + passage.Incomplete + ")"
		}
	}
	return Phrase{}, refusal.New(refusal.NotFound, "%s was not found in %s%s. screen_read gives the text as it stands", words.Name(s.Text), where, caveat)
}

func holdsText(e platform.Element) bool {
	return scene.HasRole(platform.Text, platform.Terminal, platform.Label, platform.Heading, platform.Document)(e) || scene.IsField(e) && e.Role != platform.Password
}

func textHolders(s *scene.Scene, text string) []platform.Element {
	inDocument := func(e platform.Element) bool {
		return slices.ContainsFunc(s.Ancestors(e), scene.HasRole(platform.Document))
	}
	first, _, _ := strings.Cut(strings.Join(strings.Fields(text), " "), " ")
	rank := func(e platform.Element) int {
		switch {
		case !holdsText(e):
		case e.State.Has(platform.Focused) && scene.IsField(e) && !e.State.Has(platform.Paragraph):
			return 4
		case inDocument(e):
		case e.Role == platform.Document:
			return 3
		case e.State.Has(platform.Multiline):
			return 2
		case scene.Mentions(e, first):
			return 1
		}
		return 0
	}
	holders := list.Filter(s.Elements, func(e platform.Element) bool { return rank(e) > 0 })
	slices.SortStableFunc(holders, func(a, b platform.Element) int { return rank(b) - rank(a) })
	return holders
}

func pickOccurrence(text string, spans []platform.Span, s step.Select, where string) (platform.Span, error) {
	if s.Occurrence > len(spans) {
		return platform.Span{}, refusal.New(refusal.NotFound, "%s stands only %s in %s. Give a lower occurrence", words.Name(s.Text), words.Count(len(spans), "time"), where)
	}
	if s.Occurrence > 0 || len(spans) == 1 {
		return spans[max(s.Occurrence, 1)-1], nil
	}
	return platform.Span{}, refusal.New(refusal.Ambiguous, "%s stands %d times in %s. Call again with an occurrence, or with more words:\n%s",
		words.Name(s.Text), len(spans), where, words.Occurrences(text, spans[:min(len(spans), maxCandidates)]))
}

// LocateWord is Locate for the pointer: a label that is only some words of a longer text aims at
// those words. With inEditors, they may also be in what an editor holds.
func (r *Resolver) LocateWord(ctx context.Context, target step.Target, how Approach, inEditors bool) (Target, error) {
	t, err := r.Locate(ctx, target, how, scene.IsOperable)
	if target.Element != 0 || target.Label == "" {
		return t, err
	}
	if inEditors && refusal.Is(err, refusal.NotFound) {
		if whole, err := r.Locate(ctx, step.Target{Window: target.Window}, how, nil); err == nil {
			for _, e := range list.Filter(whole.Scene.Elements, scene.HasRole(platform.Text, platform.Terminal)) {
				if in, err := r.atWord(ctx, Target{Scene: whole.Scene, Element: &e}, target.Label); in.Named.Word != "" || refusal.Is(err, refusal.Ambiguous) {
					return in, err
				}
			}
		}
	}
	if err != nil || t.Element == nil || scene.IsOCR(t.Element.Ref) || len(scene.Exactly([]platform.Element{*t.Element}, target.Label)) > 0 {
		return t, err
	}
	if e := *t.Element; e.State.Has(platform.Paragraph) || scene.HasRole(platform.Label, platform.Heading, platform.Document)(e) && !scene.IsOperable(e) {
		return r.atWord(ctx, t, target.Label)
	}
	return t, nil
}

// atWord narrows a target to some of its words, if its toolkit says where they are.
func (r *Resolver) atWord(ctx context.Context, t Target, label string) (Target, error) {
	e, w := *t.Element, t.Scene.Window
	passage, _ := r.view.Passage(ctx, w, e.Ref)
	spans := value.Occurrences(passage.Text, label)
	if whole := list.Filter(spans, func(s platform.Span) bool { return isWholeWord(passage.Text, s) }); len(whole) > 0 {
		spans = whole
	}
	var shown []image.Rectangle
	placed := false
	for _, span := range spans[:min(len(spans), maxCandidates)] {
		box, err := r.view.SpanBounds(ctx, w, e.Ref, span)
		if placed = placed || err == nil; err == nil && scene.Centre(box).In(e.Bounds) {
			shown = append(shown, box.Intersect(e.Bounds))
		}
	}
	switch {
	case len(shown) > 1 && scene.IsField(e):
		return t, refusal.New(refusal.Ambiguous, "%s stands %d times in %s. Give more of its words, or use computer_select with an occurrence", words.Name(label), len(spans), r.view.Mention(t.Scene, e))
	case len(shown) > 0:
		t.Named = r.view.Name(t.Scene, e)
		e.Bounds = shown[0]
		t.Element, t.Point, t.Named.Word = &e, scene.Centre(e.Bounds), label
	case placed:
		return t, refusal.New(refusal.NotFound, "%s is in a part of %s that is off screen. computer_select scrolls to it", words.Name(label), t)
	}
	return t, ctx.Err()
}

func isWholeWord(text string, s platform.Span) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:s.Start])
	after, _ := utf8.DecodeRuneInString(text[s.End:])
	return !unicode.In(before, unicode.Letter, unicode.Digit) && !unicode.In(after, unicode.Letter, unicode.Digit)
}
