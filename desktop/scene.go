package desktop

import (
	"context"
	"errors"
	"slices"
	"time"

	"deskhand/platform"
)

// scene is one window at one moment.
type scene struct {
	window platform.Window
	space  space
	platform.Reading
	index map[platform.Ref]int
	// hasTree is false for a window that offers nothing worth listing.
	hasTree bool

	// listed is what the model is shown, in reading order: from the tree, or else from OCR.
	listed []platform.Element
	byOCR  bool
	// noOCR says why OCR, though wanted, gave nothing.
	noOCR error
}

// Mode is how the model wants to see a window.
type Mode string

// The modes of observing.
const (
	TreeMode   Mode = "ax"
	NativeMode Mode = "native"
	VisionMode Mode = "vision"
)

// snapshot is the scene that the model last saw of a window.
type snapshot struct {
	*scene
	taken time.Time
	mode  Mode
	// hadTree outlasts a fault that hides the tree.
	hadTree bool
	// inPassword remembers where the caret is while an open menu has the focus.
	inPassword bool
	// menuItems are the closed menus' items, read once for their accelerators.
	menuItems []platform.Element
}

// read takes a scene of w from its tree. A frozen application gives a partial one.
func (t *turn) read(ctx context.Context, w platform.Window) (*scene, error) {
	var reading platform.Reading
	if w.ID != platform.WholeScreen && w.State != platform.Minimized {
		var err error
		reading, err = promptly(ctx, func(ctx context.Context) (platform.Reading, error) {
			return t.system.Tree.Elements(ctx, w)
		})
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if errors.Is(err, platform.ErrDisconnected) {
			return nil, err
		}
		if err != nil {
			reading.Incomplete, reading.Stalled = err.Error(), errors.Is(err, platform.ErrFrozen)
		}
	}
	return newScene(w, newSpace(w.View(), t.settings.ComputerUse), reading), nil
}

func newScene(w platform.Window, sp space, reading platform.Reading) *scene {
	s := &scene{window: w, space: sp, Reading: reading, index: make(map[platform.Ref]int, len(reading.Elements))}
	for i, e := range reading.Elements {
		s.index[e.Ref] = i
	}
	s.listed = s.readingOrder()
	s.hasTree = len(s.listed) > 0
	return s
}

// readAs takes the scene that the model is shown in a mode.
func (t *turn) readAs(ctx context.Context, w platform.Window, mode Mode) (*scene, error) {
	s, err := t.read(ctx, w)
	if err != nil {
		return nil, err
	}
	return t.inMode(ctx, s, mode), nil
}

func (t *turn) inMode(ctx context.Context, s *scene, mode Mode) *scene {
	treeless := !s.hasTree && s.window.ID != platform.WholeScreen
	if mode == VisionMode || mode == TreeMode && treeless {
		return t.withOCR(ctx, s)
	}
	return s
}

// modeOf gives the mode in which a window was last observed.
func (t *turn) modeOf(id platform.WindowID) Mode {
	if seen := t.snapshots[id]; seen != nil {
		return seen.mode
	}
	return TreeMode
}

// remember notes that the model is being shown s.
func (t *turn) remember(s *scene, mode Mode) {
	next := &snapshot{scene: s, taken: t.options.Now(), mode: mode, hadTree: s.hasTree || t.lostTree(s)}
	if old := t.snapshots[s.window.ID]; old != nil {
		next.inPassword, next.menuItems = old.inPassword, old.menuItems
	}
	t.snapshots[s.window.ID] = next
	t.noteCaret(s)
}

// lostTree reports whether only a fault keeps a window's elements from being read. To treat it
// as one that has none would let a frozen bus or application switch the guards off.
func (t *turn) lostTree(s *scene) bool {
	seen := t.snapshots[s.window.ID]
	hadTree := seen != nil && seen.hadTree && seen.window.PID == s.window.PID
	return !s.hasTree && (s.Stalled || hadTree && s.Incomplete != "")
}

func (t *turn) noteCaret(s *scene) {
	focus, ok := first(s.Elements, func(e platform.Element) bool { return e.State.Has(platform.Focused) && !isMenuPart(e) })
	if seen := t.snapshots[s.window.ID]; ok && seen != nil {
		seen.inPassword = focus.Role == platform.Password
	}
}

func (t *turn) makeCurrent(id platform.WindowID) {
	t.current, t.hasCurrent = id, true
}

// element finds an element of the tree, or of the text that OCR read.
func (s *scene) element(ref platform.Ref) (platform.Element, bool) {
	if i, ok := s.index[ref]; ok {
		return s.Elements[i], true
	}
	return first(s.listed, func(e platform.Element) bool { return e.Ref == ref })
}

// ancestors gives what contains e, the nearest first.
func (s *scene) ancestors(e platform.Element) []platform.Element {
	if i, ok := s.index[e.Ref]; ok {
		e = s.Elements[i] // an element read alone does not know its parent
	}
	var chain []platform.Element
	// The length check ends a loop in a faulty tree.
	for i, ok := s.index[e.Parent]; ok && len(chain) < len(s.Elements); i, ok = s.index[s.Elements[i].Parent] {
		chain = append(chain, s.Elements[i])
	}
	return chain
}

// within reports whether e is the element outer, or inside it.
func (s *scene) within(e platform.Element, outer platform.Ref) bool {
	return e.Ref == outer || slices.ContainsFunc(s.ancestors(e), hasRef(outer))
}

// inPopup reports whether e is part of an open menu or drop-down, not something beneath one.
func (s *scene) inPopup(e platform.Element) bool {
	if !isMenuPart(e) && e.Role != platform.Item || e.State.Has(platform.Offscreen) {
		return false
	}
	return slices.ContainsFunc(s.window.Popups, func(p platform.Popup) bool { return centre(e.Bounds).In(p.Bounds) })
}

func hasRef(ref platform.Ref) func(platform.Element) bool {
	return func(e platform.Element) bool { return e.Ref == ref }
}

func hasRole(roles ...platform.Role) func(platform.Element) bool {
	return func(e platform.Element) bool { return slices.Contains(roles, e.Role) }
}

var isMenuPart = hasRole(platform.Menu, platform.MenuItem)

// same reports whether nothing but the focus or a progress bar differs between two readings of a window.
func (s *scene) same(other *scene) bool {
	return s.window.Title == other.window.Title && s.space == other.space &&
		slices.EqualFunc(s.Elements, other.Elements, func(a, b platform.Element) bool {
			return a.Ref == b.Ref && (a.Role == platform.Progress || a.Bounds == b.Bounds && alike(a, b))
		})
}

// sameLayout reports whether two readings have the same elements in the same places.
func (s *scene) sameLayout(other *scene) bool {
	return s.hasTree && slices.EqualFunc(s.Elements, other.Elements, func(a, b platform.Element) bool {
		return a.Ref == b.Ref && a.Bounds == b.Bounds
	})
}

// alike reports whether two elements would be listed the same, but for the focus and their place.
func alike(a, b platform.Element) bool {
	return a.Role == b.Role && a.Name == b.Name && a.Value == b.Value && stateWords(a, false) == stateWords(b, false)
}

// focus gives the element that keys go to: in an open menu, the highlighted entry.
func (s *scene) focus() platform.Ref {
	found := narrow(filter(s.listed, func(e platform.Element) bool {
		return e.State.Has(platform.Focused) && !isPane(e) || e.State.Has(platform.Selected) && isMenuPart(e) && s.inPopup(e)
	}), s.inPopup)
	if len(found) == 0 {
		return ""
	}
	return found[len(found)-1].Ref
}

// showsPage reports whether a document has anything in it. Between two web pages none has.
func (s *scene) showsPage() bool {
	return slices.ContainsFunc(s.Elements, func(e platform.Element) bool {
		i, ok := s.index[e.Parent]
		return ok && s.Elements[i].Role == platform.Document || e.Role == platform.Document && e.Value != ""
	})
}

func (s *scene) dialogs() int { return len(filter(s.Elements, hasRole(platform.Dialog))) }

// openedDialog reports whether the window has gained a dialog that is not a web page's.
func (s *scene) openedDialog(before *scene) bool {
	return slices.ContainsFunc(filter(s.Elements, hasRole(platform.Dialog)), func(e platform.Element) bool {
		_, old := before.index[e.Ref]
		return !old && !s.inPage(e)
	})
}
