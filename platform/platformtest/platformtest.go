// Package platformtest is the suite that every back end runs, on a real desktop. It drives a
// text editor's window through the back end and takes the truth from the editor.
package platformtest

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"deskhand/platform"
	"deskhand/test/desk"
)

// Fixture is a desktop to run the suite on. Its screen is at least 1024 by 768.
type Fixture struct {
	Backend platform.Backend
	// StartEditor opens a window with the given title, in a process of its own that ends with t.
	// The window can be resized to 400 by 300, and its content is one empty, white, multi-line
	// text field that has the window's focus and in which Ctrl+A selects all.
	StartEditor func(t *testing.T, title string) Editor
	// Lacks lists what this desktop cannot do. The suite then expects the refusal that the
	// interface promises, where there is one, instead of the result.
	Lacks []Ability
}

// Editor is the truth about a window that StartEditor opened.
type Editor struct {
	PID int
	// Text gives what the field holds now, with "\n" between lines.
	Text func() string
}

// Ability is something that a desktop may lack.
type Ability string

// The abilities.
const (
	// Sync: without it, Screen.Sync gives ErrUnsupported.
	Sync Ability = "sync"
	// Watch: without it, Screen.Watch gives ErrUnsupported.
	Watch Ability = "watch"
	// Capture: without it, Screen.Capture gives ErrUnsupported, and Screen.Watch tells of no repaints.
	Capture Ability = "capture"
	// CoveredCapture: without it, a covered window gives ErrCovered.
	CoveredCapture Ability = "covered capture"
	// States: without it, Screen.SetState gives ErrUnsupported.
	States Ability = "states"
	// BackgroundKeys is that the editor takes background typing. Without it, that is not tried.
	BackgroundKeys Ability = "background keys"
	// QuickDrag is that a drag with no pauses works. Wine merges moves that an application has yet
	// to read, and does not say when it has read them. Without it, the drag is tried until it works.
	QuickDrag Ability = "quick drag"
	// Steady is that a window stays as it is first seen to be. Wine hears late of what X's window manager
	// does when a window comes or goes. Without it, the editor is put back until it stays in its place.
	Steady Ability = "steady"
)

// Run runs the suite as subtests of t, one after another.
func Run(t *testing.T, f Fixture) {
	t.Helper()
	s := &suite{Fixture: f, screen: f.Backend.Screen, input: f.Backend.Input}
	// Starting an editor is the slow part, so most tests share one.
	main := s.open(t)
	tests := []struct {
		name string
		run  func(*testing.T, *editor)
	}{
		{"Windows", s.windows}, {"Bounds", s.bounds}, {"States", s.states}, {"Capture", s.capture},
		{"Covered", s.covered}, {"Sync", s.sync}, {"Watch", s.watch},
		{"Pointer", s.pointer}, {"Type", s.typing}, {"Chords", s.chords}, {"Release", s.release}, {"Cancelled", s.cancelled},
		{"Idle", s.idle}, {"InTheWay", s.inTheWay}, {"FocusTaken", s.focusTaken},
		{"Clipboard", s.clipboard}, {"Paste", s.paste}, {"Tree", s.tree}, {"Close", s.close},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s.place(t, main, home)
			s.empty(t, main)
			test.run(t, main)
		})
	}
}

// home is where the editor is at the start of each test.
var home = image.Rect(120, 140, 520, 440)

type suite struct {
	Fixture
	screen platform.Screen
	input  platform.Input
}

// editor is an Editor with its window, as last listed.
type editor struct {
	Editor
	w platform.Window
}

func (s *suite) lacks(a Ability) bool { return slices.Contains(s.Lacks, a) }

var editors atomic.Int32

func (s *suite) open(t *testing.T) *editor {
	t.Helper()
	title := fmt.Sprintf("Éditeur 文 %d", editors.Add(1))
	e := &editor{Editor: s.StartEditor(t, title)}
	desk.Eventually(t, "the window "+title, func() (found bool) {
		e.w, found = s.find(t, func(w platform.Window) bool { return w.Title == title && w.State != platform.Minimized })
		return found
	})
	return e
}

func (s *suite) list(t *testing.T) []platform.Window {
	t.Helper()
	windows, err := s.screen.Windows(t.Context())
	must(t, err)
	return windows
}

func (s *suite) find(t *testing.T, match func(platform.Window) bool) (platform.Window, bool) {
	t.Helper()
	windows := s.list(t)
	if i := slices.IndexFunc(windows, match); i >= 0 {
		return windows[i], true
	}
	return platform.Window{}, false
}

// await lists e's window until it is as wanted.
func (s *suite) await(t *testing.T, e *editor, what string, done func(platform.Window) bool) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("the window is %+v", e.w)
		}
	}()
	desk.Eventually(t, what, func() bool {
		w, found := s.find(t, func(w platform.Window) bool { return w.ID == e.w.ID })
		if found {
			e.w = w
		}
		return found && done(w)
	})
}

// steadyFor is several times as long as Wine takes to hear from the window manager on a busy machine.
const steadyFor = 400 * time.Millisecond

// place puts e in front, with the keyboard, at r.
func (s *suite) place(t *testing.T, e *editor, r image.Rectangle) {
	t.Helper()
	put := func() time.Time {
		must(t, s.screen.SetBounds(t.Context(), e.w, r))
		must(t, s.screen.Activate(t.Context(), e.w))
		return time.Now()
	}
	since := put()
	s.await(t, e, fmt.Sprint("the window focused at ", r), func(w platform.Window) bool {
		there := w.Bounds == r && w.Focused
		if !there && s.lacks(Steady) {
			since = put()
		}
		return there && (!s.lacks(Steady) || time.Since(since) > steadyFor)
	})
}

func (s *suite) empty(t *testing.T, e *editor) {
	t.Helper()
	s.press(t, e, platform.Ctrl, "a")
	s.press(t, e, 0, platform.KeyBackspace)
	e.holds(t, "")
}

func (s *suite) press(t *testing.T, e *editor, m platform.Modifiers, k platform.Key) {
	t.Helper()
	must(t, s.input.Press(t.Context(), e.w, platform.Chord{Modifiers: m, Key: k}))
}

func (s *suite) write(t *testing.T, e *editor, text string) {
	t.Helper()
	if sent, err := s.input.Type(t.Context(), e.w, text); err != nil || sent != len(text) {
		t.Fatalf("typed %d bytes of %d: %v", sent, len(text), err)
	}
}

// holds waits until the editor's text is want.
func (e *editor) holds(t *testing.T, want string) {
	t.Helper()
	got := ""
	defer func() {
		if got != want {
			t.Logf("the editor holds %q", got)
		}
	}()
	desk.Eventually(t, fmt.Sprintf("the text %q", want), func() bool { got = e.Text(); return got == want })
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, what string, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("%s gave %v, want %v", what, err, want)
	}
}

func second[T any](_ T, err error) error { return err }
