package atspi

import (
	"context"
	"slices"

	"deskhand/platform"
)

// maxFormControls is several times the longest form that a person would fill in.
const maxFormControls = 2000

var formRoles = []role{
	roleEntry, roleText, rolePasswordText, roleComboBox, roleListBox, roleCheckBox, roleRadioButton,
	roleSlider, roleSpinButton, rolePushButton, rolePushButtonMenu, roleToggleButton, roleSwitch,
}

// readingOf runs f on the element that ref names.
func (t *Tree) readingOf(ctx context.Context, w platform.Window, ref platform.Ref, f func(*reader, *node) []*node) (reading platform.Reading, err error) {
	err = t.withElement(ctx, w, ref, func(r *reader, n *node) error {
		nodes := f(r, n)
		r.describe(nodes)
		reading = platform.Reading{Elements: r.list(nodes, nil), Incomplete: r.incomplete, Busy: r.busy}
		return nil
	})
	return reading, err
}

// Form implements platform.Tree.
func (t *Tree) Form(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Reading, error) {
	return t.readingOf(ctx, w, ref, func(r *reader, n *node) []*node {
		if !n.web {
			return nil
		}
		page := n.nearest((*node).isPage)
		if page.states.has(stateBusy) {
			r.incomplete, r.busy = "the page is still loading", true
		}
		var controls []*node
		if form := r.formsOf([]*node{n})[0]; form != nil {
			paths := r.matches(form, 0, maxFormControls, formRoles...)
			if len(paths) == maxFormControls {
				r.incomplete = "the form has too many controls to read them all"
			}
			controls = r.attach(paths)
		}
		if slices.ContainsFunc(controls, func(c *node) bool { return c.states.has(stateDefault) }) {
			return controls
		}
		buttons := r.attach(r.matches(page, stateDefault, maxFormControls))
		for i, form := range r.formsOf(buttons) {
			if form == nil {
				controls = append(controls, buttons[i])
			}
		}
		return controls
	})
}

// formsOf gives the form round each node, or nil.
func (r *reader) formsOf(nodes []*node) []*node {
	isForm := map[*node]bool{}
	for _, n := range nodes {
		for a := n; a.web && !a.isPage(); a = a.parent {
			r.askAttributes(a.path, getAttributes, func(key, value string) {
				isForm[a] = isForm[a] || a.role == roleForm || key == "tag" && value == "form"
			})
		}
	}
	r.Flush()
	forms := make([]*node, len(nodes))
	for i, n := range nodes {
		forms[i] = n.nearest(func(a *node) bool { return isForm[a] })
	}
	return forms
}
