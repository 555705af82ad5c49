//go:build linux

package atspi

import (
	"context"
	"math"
	"regexp"
	"strconv"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// askNumber reads where a slider, spin button or progress bar stands.
func (r *reader) askNumber(n *node) {
	set := r.withCurrentNumber(n, func(s string) { n.value = s })
	r.Get(n.path, propCurrentValue, func(d *wire.Decoder) { set(strconv.FormatFloat(decimal(d.Float()), 'f', -1, 64)) })
}

// decimal undoes the noise in a number that a browser has kept as a float32, or a toolkit has added up from steps.
func decimal(number float64) float64 {
	digits, bits := 12, 64
	if float64(float32(number)) == number {
		digits, bits = -1, 32
	}
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', digits, bits), 64)
	return number
}

// isInput reports whether n is one of the browser's own controls, rather than one that a page has built.
func (r *reader) isInput(n *node) (is bool) {
	r.askAttributes(n.path, getAttributes, func(key, value string) { is = is || key == "tag" && value == "input" })
	r.Flush()
	return is
}

// plainNumber is one number, perhaps with a unit. Its group is the decimals.
var plainNumber = regexp.MustCompile(`^\D*\d+(?:[.,](\d+))?\D*$`)

// Range implements platform.Tree.
func (t *Tree) Range(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Range, error) {
	span := platform.Range{Min: math.Inf(-1), Max: math.Inf(1)}
	err := t.withElement(ctx, w, ref, func(r *reader, n *node) error {
		r.askAbilities(n)
		if r.Flush(); !n.can.has(hasValue) {
			return unsupported("read as a number")
		}
		r.refreshSliders(hitHold, n) // longer than for a listing, since a verdict on a value rests on it
		ask := func(prop wire.Encoder, into *float64) {
			r.Get(n.path, prop, func(d *wire.Decoder) { *into = decimal(d.Float()) })
		}
		ask(propCurrentValue, &span.Now)
		ask(propMinimumValue, &span.Min)
		ask(propMaximumValue, &span.Max)
		// Elsewhere the increment is only what an arrow key adds, and any number may be had.
		switch {
		case n.web && r.isInput(n):
			ask(propMinimumIncrement, &span.Step)
		case n.role == roleSpinButton && r.app.fixedDecimals && n.can.has(hasText):
			r.askText(n.path, platform.MaxValue, func(s string) {
				if m := plainNumber.FindStringSubmatch(s); m != nil {
					span.Step = math.Pow10(-len(m[1]))
				}
			})
		case n.role != roleSpinButton && r.app.wholeSliders:
			span.Step = 1
		}
		r.Flush()
		switch {
		case n.web && span.Max == 0 && (span.Min >= 0 || math.IsInf(span.Min, -1) || n.states.has(stateEditable)):
			span.Max = math.Inf(1) // which a browser gives as 0
		case span.Min == 0 && span.Max == 0:
			return unsupported("read as a number") // it counts something else, as Qt's dates do
		}
		return nil
	})
	return span, err
}

// SetNumber implements platform.Tree.
func (t *Tree) SetNumber(ctx context.Context, w platform.Window, ref platform.Ref, number float64) error {
	return t.withElement(ctx, w, ref, func(r *reader, n *node) error {
		r.askAbilities(n)
		r.Flush()
		// A page hears only of a change to a real slider.
		heard := !n.web || n.role == roleSlider && r.isInput(n)
		if !heard || !n.can.has(hasValue) || n.states.has(stateReadOnly) || r.isDisabled(n) {
			return unsupported("set without the keyboard")
		}
		r.SetFloat(n.path, propCurrentValue, number)
		r.Flush()
		return nil
	})
}

// askIfStandsFor finds out a label whose check box or radio button the page has styled out of
// sight. People see and click the label, so it takes the control's place.
func (r *reader) askIfStandsFor(n *node) {
	if !n.web || n.role != roleLabel || !n.onScreen() {
		return
	}
	r.askRelated(n, labelFor, func(path string) {
		control := &node{path: path, parent: n.parent, web: true}
		r.askState(control)
		r.Ask(path, getRole, nil, func(d *wire.Decoder) {
			control.role = role(d.Uint32())
			if kind := control.role.portable(); !r.showing(control) && (kind == platform.Checkbox || kind == platform.Radio || kind == platform.Toggle) {
				r.askName(path, &control.name)
				n.standsFor = control
			}
		})
	})
}

// askIfSwatch finds out a button that shows neither text nor a picture, as one for a colour does.
// No toolkit says more of it.
func (r *reader) askIfSwatch(n *node) {
	switch {
	case n.role != rolePushButton:
	case n.web:
		r.Get(n.path, propCharacterCount, func(d *wire.Decoder) {
			if d.Int() == 0 {
				r.askAttributes(n.path, getAttributes, func(key, value string) { n.swatch = n.swatch || key == "tag" && value == "input" })
			}
		})
	case r.app.composite && n.name == "GtkButton":
		r.Ask(n.path, getChildAtIndex, wire.Ints(0), func(d *wire.Decoder) {
			if child := r.path(d); child != "" {
				r.Get(child, propName, func(d *wire.Decoder) { n.swatch = d.Text() == "GtkColorSwatch" })
			}
		})
	case n.name == "" && !r.app.browser && !r.app.composite:
		r.askAbilities(n)
		r.Then(func() {
			if n.can.has(hasImage) {
				r.Ask(n.path, getImageSize, nil, func(d *wire.Decoder) { n.swatch = d.Int() <= 0 })
			}
		})
	}
}
