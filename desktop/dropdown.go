package desktop

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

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
		return filter(entries, func(e platform.Element) bool {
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
	case isNavigation(chord):
		return func(entries []platform.Element, _ string) []platform.Element { return entries }
	case chord.Modifiers&platform.Ctrl == 0 && utf8.RuneCountInString(string(key)) == 1:
		return byLetters(string(key))
	}
	return nil
}

// chosenIn gives the entries that input would select, if list is a closed drop-down.
func (r *run) chosenIn(ctx context.Context, s *scene, list platform.Element, pick choice) ([]safety.Control, error) {
	if pick == nil || list.Role != platform.Combobox || isField(list) || len(s.window.Popups) > 0 {
		return nil, nil
	}
	all, err := r.find(ctx, s.window, "", maxHiddenSearch)
	whole := newScene(s.window, s.space, all)
	entries := filter(all.Elements, func(e platform.Element) bool {
		return hasRole(platform.Item, platform.MenuItem)(e) && !e.State.Has(platform.Disabled) && whole.within(e, list.Ref)
	})
	var controls []safety.Control
	for _, e := range pick(entries, list.Value) {
		controls = append(controls, safety.Control{Role: string(e.Role), Name: e.Name, Chosen: true})
	}
	return controls, err
}
