//go:build linux

package atspi

import (
	"context"
	"slices"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// maxFormControls is several times the longest form that a person would fill in.
const maxFormControls = 2000

var formRoles = []role{
	roleEntry, roleText, rolePasswordText, roleComboBox, roleListBox, roleCheckBox, roleRadioButton,
	roleSlider, roleSpinButton, rolePushButton, rolePushButtonMenu, roleToggleButton, roleSwitch,
}

// Form implements platform.Tree.
//
// A browser marks each form's default button, but does not say which form a control belongs to.
// So a control counts as that of the form round it, and a default button that no form accounts
// for as that of any field that has no other.
func (t *Tree) Form(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Reading, error) {
	return t.readingOf(ctx, w, ref, func(r *reader, n *node) []*node {
		if !n.web {
			return nil
		}
		f := formReader{reader: r, page: n.parent.nearest((*node).isPage), isForm: map[*node]bool{}}
		f.findForms([]*node{n})
		if f.form = f.formOf(n); f.form != nil {
			f.controls = f.search(f.form, rule{roles: formRoles})
		}
		if f.defaults() == 0 && (f.form != nil || submitsOnEnter(r.kind(n))) {
			f.lookFurther(n)
		}
		if f.defaults() > 1 {
			r.incomplete = "the page does not say which of several buttons is this form's"
		}
		return f.controls
	})
}

// submitsOnEnter reports whether such an element is a field, in which Enter may press the default button.
func submitsOnEnter(kind platform.Role) bool {
	return isControl(kind) && !isPressed(kind) || slices.Contains([]platform.Role{platform.Checkbox, platform.Radio, platform.List, platform.Item}, kind)
}

type formReader struct {
	*reader
	// page is the document of the form, which may be a frame's. form is nil if there is none.
	page, form *node
	controls   []*node
	// isForm holds the ancestors whose tag has been read.
	isForm map[*node]bool
}

func (f *formReader) defaults() (count int) {
	for _, n := range f.controls {
		if n.states.has(stateDefault) {
			count++
		}
	}
	return count
}

// search reads what the browser finds within a node, apart from what is in frames.
func (f *formReader) search(within *node, want rule) []*node {
	paths := f.matches(within, want, maxFormControls)
	if len(paths) == maxFormControls {
		f.incomplete = "the form has too many controls to read them all"
	}
	return slices.DeleteFunc(f.attach(paths), func(n *node) bool { return n.nearest((*node).isPage) != f.page })
}

// findForms reads which ancestors of nodes are forms. It goes by the tag, since a form may have
// any role, and an element that only has a form's role submits nothing.
func (f *formReader) findForms(nodes []*node) {
	for _, n := range nodes {
		for a := n; a != f.page; a = a.parent {
			if _, read := f.isForm[a]; !read {
				f.isForm[a] = false
				f.askAttributes(a.path, getAttributes, func(key, value string) { f.isForm[a] = f.isForm[a] || key == "tag" && value == "form" })
			}
		}
	}
	f.Flush()
}

func (f *formReader) formOf(n *node) *node {
	return n.nearest(func(a *node) bool { return f.isForm[a] })
}

// lookFurther seeks the default button that is not among the form's plain controls.
func (f *formReader) lookFurther(from *node) {
	if f.weigh(f.page) > hugePage {
		f.incomplete = "the page is too long to search it for the form's button"
		return
	}
	f.noteLoading(f.page)
	marked := f.search(f.page, rule{states: stateDefault})
	f.findForms(marked)
	perForm := map[*node]int{}
	for _, n := range marked {
		perForm[f.formOf(n)]++
	}
	// A form has one default button, so of two in it, one is another form's.
	f.add(slices.DeleteFunc(marked, func(n *node) bool {
		form := f.formOf(n)
		return form != nil && form != f.form && (perForm[form] == 1 || f.form == nil)
	}))
	if f.form == nil || f.defaults() > 0 || !submitsOnEnter(f.kind(from)) {
		return
	}
	// The default may be hidden, or unmarked because it has another role than a plain button's.
	f.add(slices.DeleteFunc(f.search(f.form, rule{states: stateFocusable, tag: "button"}), func(n *node) bool { return !isControl(f.kind(n)) }))
	if slices.ContainsFunc(f.controls, func(n *node) bool { return !submitsOnEnter(f.kind(n)) && !f.isDisabled(n) }) {
		f.incomplete = "the page does not say which of the form's buttons Enter presses, if any"
	}
}

// add puts more nodes among the controls, in document order.
func (f *formReader) add(more []*node) {
	more = slices.DeleteFunc(more, func(n *node) bool { return slices.Contains(f.controls, n) })
	if len(more) == 0 {
		return
	}
	f.controls = append(f.controls, more...)
	index := map[*node]int{}
	for _, n := range f.controls {
		for a := n; a != f.page; a = a.parent {
			if _, asked := index[a]; !asked {
				index[a] = 0
				f.Ask(a.path, getIndexInParent, nil, func(d *wire.Decoder) { index[a] = d.Int() })
			}
		}
	}
	f.Flush()
	place := func(n *node) (indexes []int) {
		for _, a := range slices.Backward(n.lineage()) {
			indexes = append(indexes, index[a])
		}
		return indexes
	}
	slices.SortStableFunc(f.controls, func(a, b *node) int { return slices.Compare(place(a), place(b)) })
}
