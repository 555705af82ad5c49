//go:build linux

package atspi

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// A browser's input for a date or time is a row of parts, which it names in the user's language
// and orders as their country does. It is given as one element, with the value in ISO 8601.

// partDepth is how far below the input its parts lie, at most.
const partDepth = 3

// isDate allows for Firefox, whose input for a time is a panel that can be edited only through its parts.
func (n *node) isDate() bool {
	return n.web && (n.role == roleDateEditor ||
		n.role == rolePanel && n.states.has(stateEditable) && !n.states.has(stateFocusable) && !n.parent.states.has(stateEditable))
}

// isDatePart reports whether n is in a date, other than as the button of its picker or in that picker.
func (n *node) isDatePart() bool {
	if kind := n.role.portable(); !n.web || kind != platform.Spinner && kind != platform.Text && kind != platform.Label {
		return false
	}
	for p, depth := n.parent, 0; p != nil && depth <= partDepth; p, depth = p.parent, depth+1 {
		if p.isDate() {
			return true
		}
	}
	return false
}

// datePart is a part, or something round some, as the browser tells of it.
type datePart struct {
	node
	// text is what it shows.
	text, placeholder string
	now, low, high    int
	inner             []*datePart
}

// dateReading is one input. Its type is that of HTML.
type dateReading struct {
	datePart
	inputType string
}

func (r *reader) askDate(n *node) *dateReading {
	date := &dateReading{datePart: datePart{node: node{path: n.path}}}
	r.askAttributes(n.path, getAttributes, func(key, value string) {
		if key == "text-input-type" {
			date.inputType = value
		}
	})
	r.askInnerParts(&date.datePart, partDepth)
	r.Finally(func() {
		if parts := r.partsOf(date); parts != nil {
			n.value = platform.FormatDate(parts)
			return
		}
		for _, p := range date.leaves() {
			n.value = strings.TrimSpace(n.value + " " + p.name + " " + p.text)
		}
	})
	return date
}

func (r *reader) askInnerParts(outer *datePart, depth int) {
	r.Ask(outer.path, getChildren, nil, func(d *wire.Decoder) {
		for _, path := range r.paths(d) {
			p := &datePart{node: node{path: path}}
			outer.inner = append(outer.inner, p)
			r.Ask(path, getRole, nil, func(d *wire.Decoder) {
				if p.role = role(d.Uint32()); p.isLeaf() {
					r.askPart(p)
				} else if depth > 1 && p.role.portable() == platform.Group {
					r.askInnerParts(p, depth-1)
				}
			})
		}
	})
}

func (r *reader) askPart(p *datePart) {
	r.askState(&p.node)
	r.askName(p.path, &p.name)
	r.askAttributes(p.path, getAttributes, func(key, value string) {
		if key == "placeholder" {
			p.placeholder = value
		} else if key == "valuetext" && value != "0" { // Chromium's word for blank; a real zero is "00"
			p.text = value
		}
	})
	r.askText(p.path, platform.MaxValue, func(s string) {
		if _, err := strconv.Atoi(s); err == nil || p.role == roleEntry && strings.Trim(s, "-") != "" {
			p.text = s
		} else if s != "" {
			p.placeholder = s
		}
	})
	if p.role == roleSpinButton {
		r.Get(p.path, propCurrentValue, func(d *wire.Decoder) { p.now = int(d.Float()) })
		r.Get(p.path, propMinimumValue, func(d *wire.Decoder) { p.low = int(d.Float()) })
		r.Get(p.path, propMaximumValue, func(d *wire.Decoder) { p.high = int(d.Float()) })
	}
}

func (p *datePart) isLeaf() bool { return p.role == roleSpinButton || p.role == roleEntry }

func (p *datePart) leaves() (leaves []*datePart) {
	if p.isLeaf() {
		return []*datePart{p}
	}
	for _, inner := range p.inner {
		leaves = append(leaves, inner.leaves()...)
	}
	return leaves
}

func (p *datePart) isYear() bool {
	_, err := strconv.Atoi(p.text)
	return p.high > 999 || err == nil && len(p.text) >= 4 || p.high == 0 && len([]rune(p.placeholder)) == 4
}

func (p *datePart) isMonth() bool {
	word, _, _ := strings.Cut(strings.ToLower(p.name), " ")
	return slices.Contains(monthWords, word) || strings.EqualFold(p.placeholder, "mm")
}

// monthWords name the month in the languages that put the year last. Where it is first, the month always follows it.
var monthWords = strings.Fields("month monat mois mes mês mese maand miesiąc месяц місяць месец ay månad måned kuukausi měsíc mesiac lună μήνας tháng bulan")

// afternoonWords are PM in the languages that have a clock of twelve hours, without dots or spaces.
var afternoonWords = strings.Fields("pm 下午 午後 오후 ös ch μμ م")

func (p *datePart) isHalfDay() bool {
	return p.role == roleEntry || p.low == 1 && p.high == 2 && !p.isYear()
}

func (p *datePart) number() int {
	if p.text == "" {
		return platform.Blank
	}
	if n, err := strconv.Atoi(p.text); err == nil {
		return n
	}
	if p.role == roleSpinButton {
		return p.now
	}
	if slices.Contains(afternoonWords, strings.NewReplacer(".", "", " ", "", "\u00a0", "").Replace(strings.ToLower(p.text))) {
		return 2
	}
	return 1
}

// calendarUnits gives the units of the parts that are no time of day, or nil if their order cannot be told.
func calendarUnits(inputType string, parts []*datePart) []platform.Unit {
	const y, m, d = platform.Year, platform.Month, platform.Day
	yearFirst := parts[0].isYear()
	switch {
	case len(parts) == 2 && yearFirst:
		return []platform.Unit{y, platform.Unit(inputType)}
	case len(parts) == 2:
		return []platform.Unit{platform.Unit(inputType), y}
	case yearFirst && !parts[2].isMonth():
		return []platform.Unit{y, m, d}
	case !parts[2].isYear():
		return nil
	case parts[0].isMonth() || parts[1].high > 12:
		return []platform.Unit{m, d, y}
	case parts[1].isMonth() || parts[0].high > 12:
		return []platform.Unit{d, m, y}
	}
	return nil
}

// partsOf gives nil for an input whose parts cannot be told apart.
func (r *reader) partsOf(date *dateReading) (parts []platform.Part) {
	leaves := date.leaves()
	count, known := map[string]int{"date": 3, "datetime-local": 3, "month": 2, "week": 2, "time": 0}[date.inputType]
	if !known || len(leaves) < max(count, 2) {
		return nil
	}
	first := 0 // of the calendar's parts, which some countries put after the time
	if slices.IndexFunc(leaves, (*datePart).isYear) >= count && count > 0 {
		first = len(leaves) - count
	}
	var calendar []platform.Unit
	if count > 0 {
		if calendar = calendarUnits(date.inputType, leaves[first:first+count]); calendar == nil {
			return nil
		}
	}
	clock := []platform.Unit{platform.Hour, platform.Minute, platform.Second, platform.Millisecond}
	for i, p := range leaves {
		part := platform.Part{Element: platform.Element{Ref: r.ref(&p.node), Role: platform.Spinner, Name: p.name}, Number: p.number(), Min: p.low, Max: p.high}
		switch {
		case i >= first && i < first+count:
			part.Unit = calendar[i-first]
		case p.isHalfDay():
			part.Unit = platform.HalfDay
		case len(clock) == 0:
			return nil
		default:
			part.Unit, clock = clock[0], clock[1:]
		}
		if p.states.has(stateFocused) {
			part.State |= platform.Focused
		}
		if !p.states.has(stateFocusable) {
			part.State |= platform.Disabled
		}
		parts = append(parts, part)
	}
	return parts
}

// Parts implements platform.Tree.
func (t *Tree) Parts(ctx context.Context, w platform.Window, ref platform.Ref) (parts []platform.Part, err error) {
	err = t.withElement(ctx, w, ref, func(r *reader, n *node) error {
		date := r.askDate(n)
		r.Flush()
		if parts = r.partsOf(date); parts == nil {
			return unsupported("read as a date")
		}
		return nil
	})
	return parts, err
}
