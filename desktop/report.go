package desktop

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"deskhand/platform"
)

// maxSpelledOut is how many elements that went, or were switched on or off, get a line each.
// Past it their numbers are enough.
const maxSpelledOut = 6

// report says what changed in the windows that a run touched, and renews their snapshots.
func (r *run) report(ctx context.Context) (Answer, error) {
	if len(r.touched) == 0 {
		return Answer{}, nil
	}
	p := r.newPage()
	if r.onScreen {
		r.touched = []platform.WindowID{platform.WholeScreen}
	}
	for _, w := range filter(missingFrom(r.windows, r.windowsBefore), r.allowed) {
		p.add("closed %s", windowLine(w))
	}
	for _, w := range missingFrom(r.windowsBefore, r.windows) {
		if !r.allowed(w) {
			p.add("a window opened that the owner's guards hide")
		} else if !slices.Contains(r.touched, w.ID) {
			p.add("opened %s", windowLine(w))
		}
	}
	if r.frozen != "" {
		p.add("%s, so the result was not seen. Wait, then observe", r.frozen)
		return Answer{Text: p.String()}, nil
	}

	// The current window comes first, so that it has the room if there is too little.
	order := narrowFirst(r.touched, r.active)
	var jpeg []byte
	for _, id := range order {
		if _, err := r.byID(ctx, id); err != nil {
			continue // closed, which is said above, or hidden by now
		}
		s, err := r.sceneOf(ctx, id)
		if err != nil {
			return Answer{Text: p.String()}, err
		}
		if shown := r.reportWindow(ctx, p, s, len(order) > 1); shown != nil {
			jpeg = shown
		}
	}
	if len(p.lines) == 0 && !r.stated {
		p.add("%s", r.nothingChanged())
	}
	if r.unverified {
		p.add("(unverified: the window does not say what this input reached)")
	}
	return Answer{Text: p.String(), JPEG: jpeg}, nil
}

func narrowFirst(ids []platform.WindowID, lead platform.WindowID) []platform.WindowID {
	return slices.Concat(filter(ids, func(id platform.WindowID) bool { return id == lead }),
		filter(ids, func(id platform.WindowID) bool { return id != lead }))
}

func (r *run) nothingChanged() string {
	switch {
	case r.strokes == 0:
		return "nothing has changed since it was last seen"
	case r.highlighted:
		return "no visible change, but for the highlight on a control"
	default:
		return "no visible change"
	}
}

// reportWindow writes one window's changes, and gives its image if the model goes by images.
func (r *run) reportWindow(ctx context.Context, p *page, s *scene, among bool) []byte {
	id := s.window.ID
	seen := r.snapshots[id]
	if seen == nil && id != r.active {
		return nil // a window that a batch passed through
	}
	mode := r.modeOf(id)
	s = r.inMode(ctx, s, mode)
	lines := len(p.lines)
	repainted := r.repainted[id]
	if r.onScreen {
		for _, area := range r.repainted {
			repainted = repainted.Union(area)
		}
	}
	switch {
	case seen == nil:
		if !slices.ContainsFunc(r.windowsBefore, func(w platform.Window) bool { return w.ID == id }) {
			p.add("opened, and now the current window:")
		}
		r.present(ctx, p, s, View{Mode: mode})
	case r.onScreen && (lines > 0 || !repainted.Empty() || r.strokes == 0):
		r.present(ctx, p, s, View{Mode: mode})
	default:
		r.diff(p, seen.scene, s, among, id == r.active)
		r.noteFocus(p, seen.scene, s)
		if len(p.lines) == lines && !repainted.Empty() && (lines == 0 || !among) {
			p.add("no element changed, but pixels did in %s", span(s.space.boxToImage(repainted)))
		}
		r.remember(s, mode)
	}
	visual := mode == NativeMode || mode == TreeMode && !s.hasTree
	if id == r.active && visual && len(p.lines) > lines && s.window.State != platform.Minimized {
		return r.illustrate(ctx, p, s, false)
	}
	return nil
}

// update writes how a window differs from its snapshot, and renews that.
func (t *turn) update(ctx context.Context, p *page, s *scene) {
	mode := t.modeOf(s.window.ID)
	s = t.inMode(ctx, s, mode)
	if seen := t.snapshots[s.window.ID]; seen != nil {
		t.diff(p, seen.scene, s, false, true)
	}
	t.remember(s, mode)
}

// change is how one listing differs from another.
type change struct {
	appeared, altered, gone []platform.Element
	moved                   int
}

func compare(before, after []platform.Element) change {
	old := make(map[platform.Ref]platform.Element, len(before))
	for _, e := range before {
		old[e.Ref] = e
	}
	var c change
	for _, e := range after {
		was, ok := old[e.Ref]
		switch {
		case !ok:
			c.appeared = append(c.appeared, e)
		case !alike(was, e):
			c.altered = append(c.altered, e)
		case was.Bounds.Min != e.Bounds.Min:
			c.moved++
		}
	}
	now := refSet(after)
	c.gone = filter(before, func(e platform.Element) bool { return !now[e.Ref] })
	return c
}

// diff writes what differs between two scenes of a window. Among several windows, each
// that has anything to say is named first.
func (t *turn) diff(p *page, before, after *scene, among, current bool) {
	before = t.carryOver(before, after)
	c := compare(before.listed, after.listed)
	blank := filter(c.appeared, isBlankCell)
	c.appeared = slices.DeleteFunc(c.appeared, isBlankCell)
	reframed := before.header() != after.header() || before.window.State != after.window.State
	differs := len(c.appeared)+len(c.altered)+len(c.gone) > 0
	switch {
	case among && current:
		p.add("current window: %s", after.header())
	case among && (differs || reframed):
		p.add("in %s", after.header())
	case reframed:
		p.add("~ %s%s", after.header(), stateChange(before.window, after.window))
	}
	// Of a window with no tree, or a narrowed one, once is enough.
	if after.Incomplete != "" && (after.hasTree && !after.Narrowed || after.Incomplete != before.Incomplete) {
		p.add("(elements may be missing: %s)", after.Incomplete)
	}
	if after.window.State == platform.Minimized {
		return
	}
	t.listAltered(p, before, after, c.altered)
	t.list(p, after, "+ ", c.appeared...)
	if len(blank) > 0 {
		p.add("(empty cells from %s to %s came into view; an address works as a label)", blank[0].Name, blank[len(blank)-1].Name)
	}
	t.listGone(p, after.window.ID, c.gone)
	if c.moved > 0 {
		p.add("(%s moved; the numbers still hold)", count(c.moved, "element"))
	}
}

func stateChange(before, after platform.Window) string {
	minimized, maximized := after.State == platform.Minimized, after.State == platform.Maximized
	return flagWords(flag{minimized, "minimized"}, flag{maximized && before.State != after.State, "maximized"},
		flag{!minimized && !maximized && before.State != after.State, "restored"})
}

// listAltered sums up a toolbar that was switched on or off as a whole, as it is under a dialog.
func (t *turn) listAltered(p *page, before, after *scene, altered []platform.Element) {
	for _, state := range []flag{{true, "disabled"}, {false, "enabled"}} {
		var numbers []int
		rest := filter(altered, func(e platform.Element) bool {
			was, _ := before.element(e.Ref)
			was.State ^= platform.Disabled
			number, known := t.numbers.of(after.window.ID, e.Ref)
			switched := known && alike(was, e) && e.State.Has(platform.Disabled) == state.set
			if switched {
				numbers = append(numbers, number)
			}
			return !switched
		})
		if len(numbers) > maxSpelledOut {
			altered = rest
			p.add("~ %s are now %s", ranges(numbers), state.word)
		}
	}
	t.list(p, after, "~ ", altered...)
}

func (t *turn) listGone(p *page, window platform.WindowID, gone []platform.Element) {
	var numbers []int
	var lines []string
	for _, e := range gone {
		if number, ok := t.numbers.of(window, e.Ref); ok {
			numbers = append(numbers, number)
			lines = append(lines, fmt.Sprintf("- [%d] %s", number, title(e.Role, e.Name)))
		}
	}
	if len(lines) > maxSpelledOut {
		lines = []string{fmt.Sprintf("- %s (%d elements)", ranges(numbers), len(numbers))}
	}
	for _, line := range lines {
		p.add("%s", line)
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

// noteFocus says where the focus went, if keys moved it or it landed where typing goes.
func (r *run) noteFocus(p *page, before, after *scene) {
	focus, ok := after.element(after.focus())
	said := isField(focus) && slices.ContainsFunc(p.elements, hasRef(focus.Ref))
	if ok && focus.Ref != before.focus() && !said && (r.keyed || isField(focus)) {
		p.add("focus: %s", r.mention(after, focus))
	}
}
