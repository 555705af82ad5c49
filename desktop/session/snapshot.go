package session

import (
	"cmp"
	"time"

	"deskhand/desktop/numbers"
	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/platform"
)

// Snapshot is the scene that the model last saw of a window, and what has been learnt of it since.
type Snapshot struct {
	Scene *scene.Scene
	// InPassword remembers where the caret is while an open menu has the focus.
	InPassword bool
	// Editing does the same for a text or a cell that can be edited.
	Editing bool
	// BeneathPopups is the last reading with no pop-up open, which tells a pop-up's own elements
	// from those that it covers.
	BeneathPopups *scene.Scene
	// MenuItems are the closed menus' items, read once for their accelerators.
	MenuItems []platform.Element
	// Line is kept for a terminal, whose screen may not be readable.
	Line InputLine

	taken time.Time
	mode  scene.Mode
	// hadTree outlasts a fault that hides the tree.
	hadTree bool
}

// InputLine is what has been sent to a terminal since its last command.
type InputLine struct {
	Typed string
	// Edited: other keys were sent too, so Typed may not be what the line holds.
	Edited bool
	// FromStart: the last line was seen to end, so nothing stands before Typed.
	FromStart bool
}

// track follows every reading of the window, whether or not the model is shown it.
func (seen *Snapshot) track(s *scene.Scene) {
	if focus, ok := s.FocusOutsideMenus(); ok {
		seen.InPassword, seen.Editing = focus.Role == platform.Password, scene.IsEditor(focus)
	}
	if len(s.Window.Popups) == 0 {
		seen.BeneathPopups = s
	}
}

// Snapshot gives a window's snapshot, or nil if the model has not seen it.
func (v *View) Snapshot(w platform.Window) *Snapshot { return v.session.snapshots[scene.KeyOf(w)] }

// ModeOf gives the mode in which a window was last observed.
func (v *View) ModeOf(w platform.Window) scene.Mode {
	if seen := v.Snapshot(w); seen != nil {
		return seen.mode
	}
	return scene.TreeMode
}

// Remember notes that the model is being shown s.
func (v *View) Remember(s *scene.Scene, mode scene.Mode) {
	hadTree := s.HasTree || v.LostTree(s)
	seen := cmp.Or(v.Snapshot(s.Window), new(Snapshot))
	seen.Scene, seen.taken, seen.mode, seen.hadTree = s, v.session.options.Now(), mode, hadTree
	seen.track(s)
	v.session.snapshots[s.Key()] = seen
}

// Forget drops a window's snapshot, so that the next answer lists it whole.
func (v *View) Forget(w platform.Window) { delete(v.session.snapshots, scene.KeyOf(w)) }

// LostTree reports whether only a fault keeps a window's elements from being read. To treat it
// as one that has none would let a frozen bus or application switch the guards off.
func (v *View) LostTree(s *scene.Scene) bool {
	seen := v.Snapshot(s.Window)
	return !s.HasTree && (s.Stalled || seen != nil && seen.hadTree && s.Incomplete != "")
}

// MakeCurrent makes a window the one that calls go to when they name none.
func (v *View) MakeCurrent(key scene.WindowKey) { v.session.current = &key }

// UntoldLimits gives the desktop's limits the first time that it is called.
func (v *View) UntoldLimits() []string {
	if v.session.toldLimits {
		return nil
	}
	v.session.toldLimits = true
	return v.Limits()
}

// Numbers gives the session's element numbers.
func (v *View) Numbers() *numbers.Table { return &v.session.numbers }

// NumberingID is the same only for views whose element numbers mean the same.
func (v *View) NumberingID() string { return v.session.id }

// Name numbers an element that an answer or a refusal is about to mention.
func (v *View) Name(s *scene.Scene, e platform.Element) plan.Named {
	return plan.Named{Number: v.Numbers().Show(s.Key(), e), Role: e.Role, Name: e.Name}
}

// Mention is Name, in words.
func (v *View) Mention(s *scene.Scene, e platform.Element) string { return words.Target(v.Name(s, e)) }
