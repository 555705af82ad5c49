package report

import (
	"fmt"
	"slices"
	"strings"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/platform"
)

// maxSpelledOut is how many elements that went, or were switched on or off, get a line each.
// Past it their numbers are enough.
const maxSpelledOut = 6

// Difference is a window as the model last saw it, and as it is.
type Difference struct {
	Before, After *scene.Scene
	// Among: the answer covers several windows, so each that has anything to say is named first.
	Among   bool
	Current bool
	// Keyed: keys were pressed, so a move of the focus is news.
	Keyed bool
}

// Difference writes what differs between two scenes of a window.
func (p *Page) Difference(d Difference) {
	before, after := d.Before, d.After
	c := scene.Compare(before.Listed, after.Listed)
	blank := list.Filter(c.Appeared, scene.IsBlankCell)
	c.Appeared = slices.DeleteFunc(c.Appeared, scene.IsBlankCell)
	reframed := words.Header(before) != words.Header(after) || before.Window.State != after.Window.State
	switch differs := len(c.Appeared)+len(c.Altered)+len(c.Gone) > 0; {
	case d.Among && d.Current:
		p.Add("current window: %s", words.Header(after))
	case d.Among && (differs || reframed):
		p.Add("in %s", words.Header(after))
	case reframed:
		p.Add("~ %s%s", words.Header(after), words.StateChange(before.Window, after.Window))
	}
	// Of a window with no tree, or a narrowed one, once is enough.
	if after.Incomplete != "" && (after.HasTree && !after.Narrowed || after.Incomplete != before.Incomplete) {
		p.Add("(elements may be missing: %s)", after.Incomplete)
	}
	if after.Window.State == platform.Minimized {
		return
	}
	p.altered(before, after, c.Altered)
	p.list(after, "+ ", c.Appeared...)
	if len(blank) > 0 {
		p.Add("(empty cells from %s to %s came into view; an address works as a label)", blank[0].Name, blank[len(blank)-1].Name)
	}
	p.gone(after.Key(), c.Gone)
	if c.Moved > 0 {
		p.moved(after, c.Moved)
	}
	p.focus(d)
}

// moved vouches for the numbers only if each still has the name that the model knows it by. In
// some tables a number belongs to a place, and the rows move through it.
func (p *Page) moved(after *scene.Scene, count int) {
	var renamed []int
	for _, e := range after.Elements {
		if known, ok := p.numbers.Known(after.Key(), e.Ref); ok && !known.Selector.Is(e) {
			renamed = append(renamed, known.Number)
		}
	}
	if len(renamed) == 0 {
		p.Add("(%s moved; the numbers still hold)", words.Count(count, "element"))
		return
	}
	p.Add("(%s moved; the name has changed at %s)", words.Count(count, "element"), ranges(renamed))
}

// altered sums up a toolbar that was switched on or off as a whole, as it is under a dialog.
func (p *Page) altered(before, after *scene.Scene, altered []platform.Element) {
	for _, state := range []string{"disabled", "enabled"} {
		var switched []int
		rest := list.Filter(altered, func(e platform.Element) bool {
			was, _ := before.Element(e.Ref)
			was.State ^= platform.Disabled
			known, ok := p.numbers.Known(after.Key(), e.Ref)
			if ok = ok && scene.Alike(was, e) && e.State.Has(platform.Disabled) == (state == "disabled"); ok {
				switched = append(switched, known.Number)
			}
			return !ok
		})
		if len(switched) > maxSpelledOut {
			altered = rest
			p.Add("~ %s are now %s", ranges(switched), state)
		}
	}
	p.list(after, "~ ", altered...)
}

func (p *Page) gone(window scene.WindowKey, gone []platform.Element) {
	var numbers []int
	var lines []string
	for _, e := range gone {
		if known, ok := p.numbers.Known(window, e.Ref); ok {
			numbers = append(numbers, known.Number)
			lines = append(lines, fmt.Sprintf("- [%d] %s", known.Number, words.Title(e.Role, e.Name)))
		}
	}
	if len(lines) > maxSpelledOut {
		lines = []string{fmt.Sprintf("- %s (%d elements)", ranges(numbers), len(numbers))}
	}
	for _, line := range lines {
		p.Add("%s", line)
	}
}

// ranges writes numbers as "[3]-[9] [12]".
func ranges(numbers []int) string {
	slices.Sort(numbers)
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[n-1]+1 {
			n++
		}
		part := fmt.Sprintf("[%d]", numbers[0])
		if n > 1 {
			part += fmt.Sprintf("-[%d]", numbers[n-1])
		}
		parts, numbers = append(parts, part), numbers[n:]
	}
	return strings.Join(parts, " ")
}

// focus says where the focus went, if keys moved it or it landed where typing goes.
func (p *Page) focus(d Difference) {
	e, ok := d.After.Element(d.After.Focus())
	said := scene.IsField(e) && slices.ContainsFunc(p.Listed, func(l Listed) bool { return l.Ref == e.Ref })
	if ok && e.Ref != d.Before.Focus() && !said && (d.Keyed || scene.IsField(e)) {
		p.Add("focus: %s", words.Target(plan.Named{Number: p.numbers.Show(d.After.Key(), e), Role: e.Role, Name: e.Name}))
	}
}
