package windows

import (
	"context"
	"errors"
	"slices"
	"strings"

	"deskhand/platform"
)

// lineage reads a node afresh with all its ancestors, which one that was found by its focus lacks.
func (t *tree) lineage(ref platform.Ref) (*placed, error) {
	p, err := t.recall(ref)
	if err != nil {
		return nil, err
	}
	var nodes []node
	for ; p != nil; p = p.parent {
		nodes = append(nodes, p.node)
	}
	for len(nodes) < maxDepth {
		top, ok := nodes[len(nodes)-1].(*uiaNode)
		if !ok || top.described.window != 0 && t.isTopLevel(top.described.window) {
			break
		}
		parent, err := top.parent()
		if err != nil {
			return nil, err
		}
		if parent == nil {
			break
		}
		nodes = append(nodes, parent)
	}
	for _, n := range slices.Backward(nodes) {
		p = place(n, p)
	}
	return p, nil
}

// nearest gives p or the closest of its ancestors that meets a condition, or nil.
func (p *placed) nearest(is func(*placed) bool) *placed {
	for p != nil && !is(p) {
		p = p.parent
	}
	return p
}

func isDocument(p *placed) bool { return p.Role == platform.Document }
func isDefault(p *placed) bool  { return p.State.Has(platform.Default) }

func (t *tree) Details(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Details, error) {
	return inside(ctx, t, w, readLimit, func(context.Context, site) (details platform.Details, err error) {
		p, err := t.lineage(ref)
		if err != nil {
			return details, err
		}
		details.Hints = strings.Join(strings.Fields(p.hints), " ")
		if link := p.nearest(func(a *placed) bool { return a.Role == platform.Link }); link != nil {
			details.Link = link.address
		}
		// A frame that does not give its address must not get that of the page round it.
		if page := p.nearest(func(a *placed) bool { return isDocument(a) || a.page && a != p }); page != nil {
			// The page may have gone to another address since it was listed.
			now, err := page.node.fresh()
			if err != nil {
				return details, err
			}
			details.Address = now.facts().address
		}
		return details, nil
	})
}

// within gives the nodes inside root that are wanted, without going into frames, or into what
// holds only its own text. incomplete says why it stopped early.
func (t *tree) within(ctx context.Context, root *placed, wanted func(*placed) bool) (found []*placed, incomplete string, err error) {
	err = t.walk(ctx, []*placed{root}, func(p *placed) bool {
		if p != root && wanted(p) {
			found = append(found, p)
		}
		return p == root || !slices.Contains([]platform.Role{platform.Link, platform.Button, platform.Label, platform.Image, platform.Document}, p.Role)
	})
	if errors.Is(err, errTooLarge) {
		return found, err.Error(), nil
	}
	return found, "", err
}

func (t *tree) readingOf(s site, nodes []*placed, incomplete string) platform.Reading {
	reading := platform.Reading{Incomplete: incomplete}
	for _, p := range nodes {
		t.remember(p)
		reading.Elements = append(reading.Elements, p.element(s))
	}
	return reading
}

var formRoles = []platform.Role{
	platform.Text, platform.Password, platform.Combobox, platform.Checkbox, platform.Radio,
	platform.Slider, platform.Spinner, platform.Button, platform.Toggle,
}

// Form goes by the browser's mark on each form's default button. A form without a name may have
// no element, so a default button with no form round it counts for any field that has no other.
func (t *tree) Form(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Reading, error) {
	return inside(ctx, t, w, readLimit, func(ctx context.Context, s site) (platform.Reading, error) {
		from, err := t.lineage(ref)
		if err != nil {
			return platform.Reading{}, err
		}
		page := from.parent.nearest(isDocument)
		if page == nil {
			return platform.Reading{}, nil
		}
		if _, ok := page.node.(*uiaNode); !ok {
			return platform.Reading{}, errNoAbility
		}
		formOf := func(p *placed) platform.Ref {
			if form := p.nearest(func(a *placed) bool { return a.form || isDocument(a) }); form.form {
				return form.Ref
			}
			return ""
		}
		own := formOf(from)
		if own == "" && (from.Role == platform.Button || !slices.Contains(formRoles, from.Role)) {
			return platform.Reading{}, nil
		}
		wanted := func(p *placed) bool {
			form := formOf(p)
			return isDefault(p) && (form == own || form == "") || own != "" && form == own && slices.Contains(formRoles, p.Role)
		}
		var controls []*placed
		var incomplete string
		if own != "" {
			controls, incomplete, err = t.within(ctx, from.nearest(func(a *placed) bool { return a.form }), wanted)
		}
		if err == nil && !slices.ContainsFunc(controls, isDefault) {
			controls, incomplete, err = t.within(ctx, page, wanted)
		}
		defaults := len(slices.DeleteFunc(slices.Clone(controls), func(p *placed) bool { return !isDefault(p) }))
		if defaults > 1 || defaults == 0 && slices.ContainsFunc(controls, func(p *placed) bool { return p.Role == platform.Button }) {
			incomplete = "the page does not say which button Enter presses"
		}
		return t.readingOf(s, controls, incomplete), err
	})
}

func (t *tree) Choices(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Reading, error) {
	return inside(ctx, t, w, readLimit, func(ctx context.Context, s site) (platform.Reading, error) {
		list, err := t.recall(ref)
		if err != nil {
			return platform.Reading{}, err
		}
		virtual := list.virtual
		entries, incomplete, err := t.within(ctx, list, func(p *placed) bool {
			virtual = virtual || p.virtual
			return p.Role == platform.Item || p.Role == platform.MenuItem
		})
		if len(entries) == 0 || virtual {
			incomplete = "the drop-down tells only of the entries that it has drawn"
		}
		return t.readingOf(s, entries, incomplete), err
	})
}
