package resolve

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/desktop/scene"
	"deskhand/desktop/step"
	"deskhand/internal/list"
	"deskhand/platform"
	"deskhand/safety"
)

// Keys and the wheel change a closed drop-down, and the application acts on each entry that
// they pass as if it had been clicked.

// choice picks the entries that some input may select. It is nil for input that selects none.
type choice func(entries []platform.Element, current string) []platform.Element

// bySteps moves so many entries down, or up if negative.
func bySteps(steps int) choice {
	return func(entries []platform.Element, current string) []platform.Element {
		i := slices.IndexFunc(entries, func(e platform.Element) bool { return e.Name == current })
		switch {
		case i < 0:
			return entries
		case steps < 0:
			return entries[max(i+steps, 0):i]
		}
		return entries[i+1 : min(i+1+steps, len(entries))]
	}
}

// byLetters jumps to the entries that start as text does.
func byLetters(text string) choice {
	return func(entries []platform.Element, _ string) []platform.Element {
		return list.Filter(entries, func(e platform.Element) bool {
			initial, _ := utf8.DecodeRuneInString(strings.ToLower(e.Name))
			return strings.HasPrefix(strings.ToLower(text), string(initial))
		})
	}
}

func byKey(chord platform.Chord, times int) choice {
	switch key := chord.Key; {
	case chord.Modifiers&(platform.Alt|platform.Super) != 0, key == platform.KeyTab, key == platform.KeyEscape:
		return nil
	case key == platform.KeyDown, key == platform.KeyRight:
		return bySteps(times)
	case key == platform.KeyUp, key == platform.KeyLeft:
		return bySteps(-times)
	case step.IsNavigation(chord):
		return func(entries []platform.Element, _ string) []platform.Element { return entries }
	case chord.Modifiers&platform.Ctrl == 0 && utf8.RuneCountInString(string(key)) == 1:
		return byLetters(string(key))
	}
	return nil
}

// InnerField moves a target that is a drop-down to the field that it holds, if it has one. The
// answer still names the drop-down, since its field seldom has a name.
func (r *Resolver) InnerField(ctx context.Context, t Target, how Approach) (Target, error) {
	if t.Element == nil {
		return t, nil
	}
	field, ok := t.Scene.FieldOf(*t.Element)
	if !ok {
		return t, nil
	}
	inner, err := r.Reach(ctx, t.Scene, field, how)
	inner.Named = t.Named
	return inner, err
}

// chosenIn gives the entries that input would select, if box is a closed drop-down.
func (r *Resolver) chosenIn(ctx context.Context, s *scene.Scene, box platform.Element, pick choice) ([]safety.Control, safety.Reach) {
	if pick == nil || box.Role != platform.Combobox || scene.IsField(box) || len(s.Window.Popups) > 0 {
		return nil, known
	}
	all, err := r.view.Choices(ctx, s.Window, box.Ref)
	var controls []safety.Control
	for _, e := range pick(list.Filter(all.Elements, func(e platform.Element) bool { return !e.State.Has(platform.Disabled) }), box.Value) {
		controls = append(controls, safety.Control{Role: string(e.Role), Name: e.Name, Chosen: true})
	}
	return controls, reachOf("the drop-down's entries", all, err)
}
