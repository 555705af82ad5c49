package desktop

import (
	"context"
	"regexp"
	"slices"
	"strings"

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

// decoration is what labels carry and people leave out: "Save As…", "Name:", "文件(F)".
var decoration = regexp.MustCompile(`(\s*[(（][_&]?[A-Za-z0-9][)）])?\s*(\.\.\.|…|:|：)?$`)

// plain gives a label as a person would say it.
func plain(label string) string {
	spaced := strings.ToLower(strings.Join(strings.Fields(label), " "))
	if bare := decoration.ReplaceAllString(spaced, ""); bare != "" {
		return bare
	}
	return spaced
}

// exactly and partly are the ways a label can mean an element, the surest first.
func exactly(label string) []func(platform.Element) bool {
	bare := plain(label)
	return []func(platform.Element) bool{
		func(e platform.Element) bool { return plain(e.Name) == bare },
		func(e platform.Element) bool { return e.Value != "" && goesByValue(e) && plain(e.Value) == bare },
	}
}

func partly(label string) []func(platform.Element) bool {
	bare := plain(label)
	return []func(platform.Element) bool{
		func(e platform.Element) bool { return strings.Contains(plain(e.Name), bare) },
		func(e platform.Element) bool { return goesByValue(e) && strings.Contains(plain(e.Value), bare) },
	}
}

// goesByValue reports whether what e holds can name it. What was typed into a field does not.
func goesByValue(e platform.Element) bool { return !isField(e) || e.State.Has(platform.Paragraph) }

func matching(elements []platform.Element, ways []func(platform.Element) bool) []platform.Element {
	for _, way := range ways {
		if found := filter(elements, way); len(found) > 0 {
			return found
		}
	}
	return nil
}

// narrow keeps the candidates that pass each test, unless that would leave none.
func narrow(candidates []platform.Element, tests ...func(platform.Element) bool) []platform.Element {
	for _, test := range tests {
		if kept := filter(candidates, test); len(kept) > 0 {
			candidates = kept
		}
	}
	return candidates
}

// isOperable tells a control from a caption with the same words.
func isOperable(e platform.Element) bool {
	return isControl(e) || e.Role == platform.Menu || e.State.Has(platform.Clickable)
}

// byLabel finds the one element that a label means.
func (r *run) byLabel(ctx context.Context, s *scene, label string, prefer func(platform.Element) bool) (*scene, platform.Element, error) {
	if !s.hasTree || r.modeOf(s.window.ID) == VisionMode {
		s = r.withOCR(ctx, s)
	}
	e, err := r.pick(s, label, r.candidates(ctx, s, label), prefer)
	return s, e, err
}

// candidates tries an exact name on screen, then off screen, before any part of a name.
func (r *run) candidates(ctx context.Context, s *scene, label string) []platform.Element {
	if found := matching(s.listed, exactly(label)); len(found) > 0 {
		return found
	}
	var hidden []platform.Element
	if s.hasTree && !s.byOCR {
		hidden, _ = r.findOffscreen(ctx, s, plain(label), maxLabelSearch)
	}
	// A closed menu's item cannot be clicked, so it only counts when nothing else does.
	scrolledAway := filter(hidden, func(e platform.Element) bool { return !isMenuPart(e) })
	for _, found := range [][]platform.Element{
		matching(scrolledAway, exactly(label)),
		matching(s.listed, partly(label)),
		matching(hidden, exactly(label)),
	} {
		if len(found) > 0 {
			return found
		}
	}
	return matching(hidden, partly(label))
}

func (r *run) pick(s *scene, label string, candidates []platform.Element, prefer func(platform.Element) bool) (platform.Element, error) {
	candidates = narrow(candidates, s.inPopup, prefer, isOperable, func(e platform.Element) bool { return e.Name == label })
	// A row and its cell, or a link and its image, are one thing: take the inner.
	candidates = narrow(candidates, func(outer platform.Element) bool {
		return !slices.ContainsFunc(candidates, func(e platform.Element) bool { return e.Ref != outer.Ref && s.within(e, outer.Ref) })
	})
	switch len(candidates) {
	case 1:
		return candidates[0], nil
	case 0:
		return platform.Element{}, r.errNoLabel(s, label)
	}
	p := &page{room: maxCandidates}
	r.list(p, s, "", candidates...)
	return platform.Element{}, refusal.New(refusal.Ambiguous, "%s matches %d elements. Call again with one's number:\n%s", quote(label, maxName), len(candidates), p)
}

func (r *run) errNoLabel(s *scene, label string) error {
	if s.noOCR != nil {
		return refusal.New(refusal.NotFound, "the window has no elements and there is no OCR (%v). Use x and y", s.noOCR)
	}
	named := filter(s.listed, func(e platform.Element) bool { return e.Name != "" && len(e.Name) <= maxName })
	names := make([]string, len(named))
	for i, e := range named {
		names[i] = e.Name
	}
	hint := "Observe to see what is there"
	if i := slices.Index(names, spelling.Nearest(label, names)); i >= 0 {
		hint = "The nearest is " + r.line(s, named[i])
	}
	return refusal.New(refusal.NotFound, "nothing is labelled %s in %s. %s", quote(label, maxName), windowLine(s.window), hint)
}
