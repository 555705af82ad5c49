package record

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"deskhand/desktop/scene"
	"deskhand/internal/list"
	"deskhand/platform"
	"deskhand/trace"
)

// maxEffects is enough to tell what happened, and for a routine to choose from.
const maxEffects = 8

// The ranks of changes, the most telling first.
const (
	ownChange = iota
	newTitle  // a dialog, a heading or a menu's entry
	echo      // of what the step typed
	newText
	newValue
	newControl
	went
	wentOrScrolled // an entry, while others moved
	switched       // enabled or disabled
)

type change struct {
	rank    int
	element platform.Element
	effect  trace.Effect
}

// comparison is a window before and after a step.
type comparison struct {
	before, after *scene.Scene
	// target is what the step was aimed at, and selector how the trace names it.
	target   platform.Ref
	selector *trace.Selector
	typed    string
	// tips are the target's descriptions, which a status bar shows for a mere hover.
	tips []string
	// working: the application has not finished, so what has gone or is disabled may come back.
	working bool
}

// effects gives the most telling of the changes.
func (c comparison) effects() (effects []trace.Effect) {
	difference := scene.Compare(c.before.Listed, c.after.Listed)
	changes := slices.Concat(c.altered(difference.Altered), c.appeared(difference), c.gone(difference))
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(a.rank, b.rank) })
	inBrowser := c.after.Browser && c.after.ShowsPage()
	for _, ch := range changes {
		if len(effects) == maxEffects || ch.rank >= went && (len(effects) > 0 || c.working) || ch.rank >= newText && c.working && c.after.Busy {
			break
		}
		if ch.rank != ownChange && (inBrowser && c.inBrowsersFrame(ch.element) || c.isTip(ch.element) || c.trailsSelection(ch.element)) {
			continue
		}
		if ch.effect.Shows != nil && c.inTargetsRow(ch.element) {
			ch.effect.Shows.Context = c.selector.Context // other rows may come to say the same
		}
		effects = append(effects, ch.effect)
	}
	return effects
}

// arrival gives the effect of a drag that took something to a named place, where it looks as it did.
func (c comparison) arrival(dragged platform.Element, place string) []trace.Effect {
	isThere := func(s *scene.Scene) bool {
		return slices.ContainsFunc(s.Listed, func(e platform.Element) bool {
			return lookOf(e) == lookOf(dragged) && slices.Contains(s.Contexts(e), place)
		})
	}
	if dragged.Name == "" || isThere(c.before) || !isThere(c.after) {
		return nil
	}
	selector := named(dragged)
	selector.Context = abridge(place)
	return []trace.Effect{{Shows: &selector}}
}

// isTip reports whether e only describes the target. A single word may be in its id by chance.
func (c comparison) isTip(e platform.Element) bool {
	return e.Role == platform.Label && strings.Contains(e.Name, " ") && slices.ContainsFunc(c.tips, func(tip string) bool { return strings.Contains(tip, e.Name) })
}

// trailsSelection reports whether e only describes an entry that an earlier step selected. A status
// bar does that some moments late, and so may seem to answer the next step.
func (c comparison) trailsSelection(e platform.Element) bool {
	subject := quotedSubject.FindStringSubmatch(e.Name)
	selected := func(entry platform.Element) bool {
		return entry.State.Has(platform.Selected) && entry.Name == subject[1] && entry.Ref != c.target
	}
	return e.Role == platform.Label && subject != nil && slices.ContainsFunc(c.before.Listed, selected) && slices.ContainsFunc(c.after.Listed, selected)
}

// quotedSubject matches the name with which such a description starts.
var quotedSubject = regexp.MustCompile(`^["“„«](.+?)["”“»]`)

// inTargetsRow reports whether e is in the row by which the step's target is known.
func (c comparison) inTargetsRow(e platform.Element) bool {
	return c.selector != nil && c.selector.Context != "" && slices.Contains(strings.Split(c.after.RowText(e), " | "), c.selector.Context) &&
		slices.Contains(c.after.Contexts(e), c.selector.Context)
}

// inBrowsersFrame reports whether e is among a browser's own buttons and tabs, which change with its history and its width.
func (c comparison) inBrowsersFrame(e platform.Element) bool {
	in := c.after
	if !in.Has(e.Ref) {
		in = c.before
	}
	return !in.InPage(e) && !in.InPopup(e) && !slices.ContainsFunc(append(in.Ancestors(e), e), scene.HasRole(platform.Dialog))
}

// coordinates matches what a drawing program's status bar says of the pointer.
var coordinates = regexp.MustCompile(`^\s*-?[\d.]+, +-?[\d.]+\s*$`)

// wordCount matches an editor's count of its text, which it renews on a timer, perhaps some steps later.
var wordCount = regexp.MustCompile(`(?i)^\d[\d,.]* ?(words?|characters?|个?字词?)(,|，|$)`)

// isNoise reports whether e changes by itself or with the pointer, or has nothing to be known by.
func isNoise(e platform.Element) bool {
	return e.Role == platform.Label && (coordinates.MatchString(e.Name) || wordCount.MatchString(e.Name)) ||
		scene.HasRole(platform.Progress, platform.Terminal, platform.Image, platform.Group, platform.Row)(e) || scene.IsBlankCell(e) ||
		scene.IsPane(e) && e.Role != platform.Dialog && !scene.IsField(e)
}

func (c comparison) rankOf(e platform.Element) int {
	echoes := func(piece string) bool { return strings.Contains(e.Name, piece) || strings.Contains(e.Value, piece) }
	switch {
	case e.Ref == c.target:
		return ownChange
	case scene.HasRole(platform.Dialog, platform.Heading)(e) || c.after.InPopup(e):
		return newTitle
	case slices.ContainsFunc(strings.FieldsFunc(c.typed, func(r rune) bool { return r < ' ' }), echoes):
		return echo
	case scene.IsStatic(e):
		return newText
	case e.Value != "" || scene.HasRole(platform.Item, platform.Cell)(e):
		return newValue
	}
	return newControl
}

func (c comparison) altered(elements []platform.Element) (changes []change) {
	for _, e := range elements {
		if isNoise(e) {
			continue
		}
		was, _ := c.before.Element(e.Ref)
		selector, ch := named(e), change{rank: c.rankOf(e), element: e}
		if e.Ref == c.target && c.selector != nil {
			selector.Context = c.selector.Context
		}
		switch {
		case was.Name != e.Name && e.Role == platform.Document:
			continue // it is the title again, or an address with escapes in it
		case was.Name != e.Name:
			ch.effect.Was = abridge(was.Name)
		case was.Value != e.Value && e.Value == "":
			selector.State = "empty"
		case was.Value != e.Value:
			selector.Value, ch.effect.Was = excerpt(was.Value, e.Value, c.typed), abridge(was.Value)
		default:
			if selector.State = newState(was, e); ch.rank != ownChange {
				ch.rank = newControl
			}
			if strings.HasSuffix(selector.State, "abled") {
				ch.rank = switched
			}
		}
		if ch.effect.Shows = &selector; selector.Name+selector.Value != "" || e.Ref == c.target {
			changes = append(changes, ch)
		}
	}
	return changes
}

// excerpt gives a pattern for a new value. Of a document it keeps only the text that was typed, or
// else the first line that differs.
func excerpt(was, now, typed string) string {
	typed = strings.Trim(typed, "\n\t")
	switch {
	case typed != "" && now == typed:
		return now
	case typed != "" && strings.Contains(now, typed):
		return trace.AnyText + typed + trace.AnyText
	case !strings.Contains(strings.TrimSpace(now), "\n"):
		return abridge(now)
	}
	old := strings.Split(was, "\n")
	line, _ := list.First(strings.Split(now, "\n"), func(line string) bool { return strings.TrimSpace(line) != "" && !slices.Contains(old, line) })
	return trace.AnyText + abridge(line) + trace.AnyText
}

// stateFlags pairs each flag with the words for having and lacking it.
var stateFlags = []struct {
	flag    platform.State
	on, off string
}{
	{platform.Checked, "checked", "unchecked"}, {platform.Mixed, "mixed", "unchecked"}, {platform.Expanded, "expanded", "collapsed"},
	{platform.Selected, "selected", "unselected"}, {platform.Disabled, "disabled", "enabled"},
}

func newState(was, now platform.Element) string {
	word, _ := list.First(trace.States, func(word string) bool { return InState(now, word) && !InState(was, word) })
	return word
}

// InState reports whether e is in one of trace.States.
func InState(e platform.Element, word string) bool {
	var lacks platform.State
	for _, s := range stateFlags {
		if word == s.on {
			return scene.ListedState(e).Has(s.flag)
		}
		if word == s.off {
			lacks |= s.flag
		}
	}
	return lacks != 0 && !scene.ListedState(e).Has(lacks) || word == "empty" && e.Value == ""
}

// look is all that a person can know an element by.
type look struct{ role, name, value string }

func lookOf(e platform.Element) look { return look{RoleOf(e), e.Name, e.Value} }

func looksOf(elements []platform.Element) map[look]bool {
	looks := make(map[look]bool, len(elements))
	for _, e := range elements {
		looks[lookOf(e)] = true
	}
	return looks
}

func (c comparison) appeared(difference scene.Difference) (changes []change) {
	if len(difference.Appeared) == 0 {
		return nil
	}
	old := looksOf(c.before.Listed) // pages and lists make their elements anew
	for _, e := range difference.Appeared {
		// Which entries a list shows once it has scrolled depends on its size.
		scrolledIn := difference.Moved > 0 && c.rankOf(e) == newValue && slices.ContainsFunc(difference.Gone, scene.HasRole(e.Role))
		if scrolledIn {
			continue
		}
		selector := named(e)
		if scene.IsSheetCell(e) {
			selector.Value = abridge(e.Value)
		}
		if isNoise(e) || e.Role == platform.Document || old[lookOf(e)] || strings.TrimSpace(selector.Name+selector.Value) == "" || scene.IsSheetCell(e) && e.Value == "" {
			continue
		}
		was, _ := list.First(difference.Gone, func(was platform.Element) bool { return was.Role == e.Role && was.Bounds.Min == e.Bounds.Min })
		changes = append(changes, change{c.rankOf(e), e, trace.Effect{Shows: &selector, Was: abridge(cmp.Or(was.Name, was.Value))}})
	}
	return changes
}

func (c comparison) gone(difference scene.Difference) (changes []change) {
	if len(difference.Gone) == 0 || c.after.Incomplete != "" {
		return nil
	}
	now := looksOf(c.after.Listed)
	for _, e := range difference.Gone {
		switch own := e.Ref == c.target && c.selector != nil && c.selector.Context != ""; {
		case own && !c.stillShows(c.selector.Context):
			changes = append(changes, change{ownChange, e, trace.Effect{Gone: c.selector}})
		case !isNoise(e) && e.Name != "" && !now[lookOf(e)] && !scene.IsSheetCell(e) && !inStatusBar(c.before, e):
			rank := went
			if difference.Moved > 0 && scene.HasRole(platform.Item, platform.Cell)(e) && !e.State.Has(platform.Selected) && e.Ref != c.target {
				rank = wentOrScrolled
			}
			changes = append(changes, change{rank, e, trace.Effect{Gone: new(named(e))}})
		}
	}
	return changes
}

// inStatusBar reports whether e is a text along its window's foot. One of those goes whenever the
// application gets round to it.
func inStatusBar(s *scene.Scene, e platform.Element) bool {
	return e.Role == platform.Label && e.Bounds.Min.Y > s.Window.Bounds.Dy()-scene.FirstLine && !s.InPage(e)
}

func (c comparison) stillShows(text string) bool {
	return slices.ContainsFunc(c.after.Listed, func(e platform.Element) bool { return e.Name == text || e.Value == text })
}
