//go:build linux

package atspi

import (
	"image"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// popoverMargin is how much larger than a popover its window may be, for a shadow.
const popoverMargin = 24

// recycledRows is how many items a list view keeps widgets for.
const recycledRows = 200

// choiceDepth is how far inside a drop-down its label lies, with a level to spare.
const choiceDepth = 8

type gtk4 struct{ standard }

func (gtk4) traits() traits {
	return traits{
		busOnly: true, relative: true, keysUntold: true, composite: true,
		hiddenKeepsState: true, disablesOuterOnly: true, barHoldsSlider: true, recyclesRows: true,
		stallsOnSelection: true, fixedDecimals: true,
	}
}

// fit centres the window, which knows its size without border and shadow but not its position.
func (gtk4) fit(extents image.Rectangle, w platform.Window, _ float64) fit {
	// maxBorder is the widest border that a theme draws when there is no compositor.
	const maxBorder = 12
	visible := w.Frame.Intersect(w.Bounds).Sub(w.Bounds.Min)
	if visible.Empty() {
		visible = w.Content()
	}
	if extents.Empty() {
		return fit{space: space{scale: 1}}
	}
	scale := max(1, min(visible.Dx()/extents.Dx(), visible.Dy()/extents.Dy()))
	border := visible.Size().Sub(extents.Size().Mul(scale)).Div(2)
	return fit{
		space: space{extents.Min, visible.Min.Add(border), float64(scale)},
		size:  near(border, image.Point{}, maxBorder*scale),
	}
}

// afterRole finds out an entry that hides its text, which has a plain field's role and would
// give its text away. This one call answers with what is drawn.
func (gtk4) afterRole(r *reader, n *node) {
	if n.role != roleText || n.states.has(stateMultiLine) {
		return
	}
	const byCharacter = 0
	r.Ask(n.path, getStringAtOffset, wire.Ints(0, byCharacter), func(d *wire.Decoder) {
		if strings.ContainsAny(d.Text(), "●•✱✺") {
			n.role = rolePasswordText
		}
	})
}

// afterExtents finds out a hidden page, which keeps its last extents. Only a widget that is
// drawn contains its centre. In later releases, such as 4.18, nothing does, and the states tell.
func (gtk4) afterExtents(r *reader, n *node) {
	switch {
	case n.extents.Empty() || n.role == roleLabel:
	case r.app.containsNothing:
		r.askFilled(n)
	default:
		r.Ask(n.path, contains, r.app.point(centre(n.extents)), func(d *wire.Decoder) {
			inside := d.Bool()
			if (n.role == roleFrame || n.role == roleDialog) && n.states.has(stateShowing) && !inside {
				r.app.containsNothing = true
			}
			n.unmapped = !inside && !r.app.containsNothing
		})
	}
}

func (gtk4) extraRounds(*node) int { return 2 }

// showing goes by VISIBLE, since SHOWING is set on windows alone.
func (gtk4) showing(n *node) bool { return n.states.has(stateVisible) && !n.unmapped }

// closed passes over the rows that a list keeps ready out of sight, which are most of them.
func (gtk4) closed(n *node) bool { return isRow(n) && n.seen.Empty() && !n.states.has(stateFocused) }

// correct moves a popover to its window. It is reported at the corner of its parent.
func (gtk4) correct(r *reader, n *node) bool {
	if n.shift = n.shift.Add(r.padding(n.parent)); n.hidden {
		return false
	}
	if r.wayland != nil && r.wayland.outlining && r.app.containsNothing && isPopover(n, n.box.Add(n.shift)) {
		n.shift = r.workOutPopover(n)
	}
	if !r.mayBePopover(n) {
		return false
	}
	slack := 2
	if n.role == roleFiller || n.role == roleMenu {
		slack = popoverMargin
	}
	free := false
	for _, popup := range slices.Backward(r.window.Popups) {
		if n.parent.nearest(func(a *node) bool { return a.popover == popup.ID }) != nil {
			continue
		}
		if free = true; r.moveToBuffer(n, popup) {
			n.popover = popup.ID
			return true
		}
		if near(n.box.Size(), popup.Bounds.Size(), slack*int(r.space.scale)) {
			n.popover, n.shift = popup.ID, centre(popup.Bounds).Sub(centre(n.box))
			return true
		}
	}
	// A menu is in the tree before the compositor has given it a place, and a submenu that the pointer
	// has just opened is there before its window has been listed.
	n.hidden = !free && n.role == roleMenu && (r.wayland == nil && n.parent.popup || r.wayland != nil && !r.wayland.outlining)
	return false
}

// mayBePopover rules out a plain container, which may be of a pop-up's size by chance. One menu's
// content is often about as large as the next menu.
func (r *reader) mayBePopover(n *node) bool {
	p := n.parent
	if n.role == roleMenu || !n.extents.In(p.extents) {
		return true
	}
	return !p.popup && n.extents != p.extents && (r.app.containsNothing || n.extents.Min == p.extents.Min)
}

// askChoice reads the label that shows the choice, which lies deep inside, below one for no choice.
func (gtk4) askChoice(r *reader, n *node) bool {
	var labels []*string
	r.askInnerText(n.path, choiceDepth, &labels)
	r.Finally(func() {
		labels = withoutClasses(labels)
		n.value = joined(labels[max(0, len(labels)-1):])
	})
	return true
}

func (gtk4) cleanName(n *node, kind platform.Role) {
	if kind == platform.Label || n.parent == nil {
		return
	}
	// A button with a mnemonic is named twice, as in "_Open Open".
	if marked := n.name[:len(n.name)/2]; strings.Contains(marked, "_") && n.name == marked+" "+strings.Replace(marked, "_", "", 1) {
		n.name = n.name[len(marked)+1:]
	}
	// For want of a name, the widget's class is given.
	// A tab's name keeps its mnemonic's underscore, which the label inside it does not.
	if isClassName(n.name) || n.name == "Tab" && !isControl(n.parent.role.portable()) || kind == platform.Tab && strings.Contains(n.name, "_") {
		n.name = ""
	}
	if kind == platform.Button || kind == platform.Toggle {
		n.name = once(n.name)
	}
}

func (gtk4) cleanSources(s *nameSources) {
	s.labels, s.inner = withoutClasses(s.labels), withoutClasses(s.inner)
}

// finish goes by an empty entry's name, since until it holds text nothing else tells that it will hide it.
func (gtk4) finish(n *node, e *platform.Element) {
	if e.Role == platform.Text && e.Value == "" && !n.states.has(stateMultiLine) && passwordName.MatchString(e.Name) {
		e.Role = platform.Password
	}
}

func (gtk4) redundant(n, above *node) bool {
	if above == nil || n.popup != above.popup {
		return false
	}
	switch kind := n.role.portable(); above.role {
	case roleComboBox: // A drop-down is built from a button and a label.
		return kind == platform.Button || kind == platform.Toggle || kind == platform.Label
	case rolePushButton: // A menu button is built round a plain button.
		return (kind == platform.Button || kind == platform.Toggle) && strings.Contains(above.name, n.name)
	}
	return false
}

var passwordName = regexp.MustCompile(`(?i)(\bpass(word|phrase)|密[码碼]|口令)\s*(\(\w\))?[:：]?$`)

// isClassName reports whether s looks like GtkButton: capitalised words run together.
func isClassName(s string) bool {
	if len(s) < 6 || !unicode.IsUpper(rune(s[0])) || !unicode.IsLower(rune(s[1])) {
		return false
	}
	return strings.ContainsFunc(s[2:], unicode.IsUpper) && !strings.ContainsFunc(s, func(c rune) bool { return c > 'z' || !unicode.IsLetter(c) })
}

// withoutClasses drops the names that are given to empty labels.
func withoutClasses(texts []*string) []*string {
	return slices.DeleteFunc(texts, func(text *string) bool { return strings.HasPrefix(*text, "Gtk") && isClassName(*text) })
}

// once undoes "_Save Save": a button is named after both its own text and its label's.
func once(name string) string {
	words := strings.Fields(name)
	first, second := strings.Join(words[:len(words)/2], " "), strings.Join(words[len(words)/2:], " ")
	if strings.Replace(first, "_", "", 1) == second {
		return second
	}
	return name
}
