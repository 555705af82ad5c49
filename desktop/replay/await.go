// Package replay does the looking that a routine's step needs: before it, for its window and its
// targets, and after it, for its effects. The step itself is an ordinary tool call.
package replay

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/internal/spelling"
	"deskhand/platform"
	"deskhand/trace"
)

// poll spaces the readings of a window, which cost its application work too.
const poll = 100 * time.Millisecond

// Query is what a step needs before it can run.
type Query struct {
	// Window is the step's own, with patterns. With AnyTitle, another title will do if none has that one.
	Window   trace.Window
	AnyTitle bool
	// Name names the window as a tool's argument would. Previous is the window of the step before.
	Name     string
	Previous platform.WindowID
	// NoWindow: the step opens its own, or needs none.
	NoWindow bool

	trace.Targets
	// Label is a target that the tool will find itself.
	Label string
	// Hover: a disabled target will do.
	Hover    bool
	Effects  []trace.Effect
	Patience time.Duration
}

// Found is a step's window and targets as they are now.
type Found struct {
	Window scene.WindowKey
	// Numbers are those of the targets, by the prefix of their arguments.
	Numbers map[string]int
	// Label, if set, means the one target just as its number does.
	Label  string
	Before Before
}

// finder looks for one step's targets.
type finder struct {
	Query
	scope *session.Scope
	// reveal scrolls an element into view, by its number. It is nil once it has been tried.
	reveal func(number int) error
	// last: the time is up, so what can be left to the tool's own refusal is.
	last bool
}

// Await waits for a step's window and targets, and takes the snapshot that lets a tool act on them.
func Await(ctx context.Context, scope *session.Scope, q Query, reveal func(number int) error) (found Found, err error) {
	if q.NoWindow {
		return Found{Before: before(ctx, scope.View, nil, q.Effects)}, nil
	}
	f := finder{Query: q, scope: scope, reveal: reveal}
	err = patiently(ctx, scope, q.Patience, func(last bool) (err error) {
		f.last = last
		found, err = f.look(ctx)
		return err
	})
	return found, err
}

// patiently tries until all is as it should be, the guards say no, or the time is up.
func patiently(ctx context.Context, scope *session.Scope, patience time.Duration, try func(last bool) error) error {
	for deadline := time.Now().Add(patience); ; {
		last := time.Now().After(deadline)
		err := try(last)
		if last || !refusal.Is(err, refusal.NotFound) && !refusal.Is(err, refusal.Ambiguous) {
			return err
		}
		if err := scope.Yield(ctx, poll); err != nil {
			return err
		}
	}
}

func notYet(format string, args ...any) error { return refusal.New(refusal.NotFound, format, args...) }

func (f *finder) look(ctx context.Context) (found Found, err error) {
	v := f.scope.View
	w, err := f.window(ctx)
	if err != nil {
		return found, err
	}
	f.scope.Adopt(w)
	s, err := v.Scene(ctx, w.ID)
	if err != nil {
		return found, err
	}
	if s.Stalled && !f.last {
		return found, notYet("%s is not responding", words.Window(w))
	}
	if size := s.Space.String(); f.Window.Size != "" && size != f.Window.Size {
		return found, notYet("the step goes by x and y in a window of %s, and %s is %s", f.Window.Size, words.Window(w), size)
	}
	shown := v.InMode(ctx, s, scene.TreeMode)
	v.Remember(shown, scene.TreeMode)
	found = Found{Window: s.Key(), Numbers: map[string]int{}}
	for _, aim := range f.Aims() {
		if want := *aim.Selector; want != nil {
			in, e, err := f.target(ctx, shown, *want, aim.Prefix == "to_")
			if err != nil {
				return found, err
			}
			found.Numbers[aim.Prefix] = v.Name(in, e).Number
			if same := scene.Exactly(s.Listed, e.Name); want.Context == "" && e.Name != "" && len(same) == 1 && same[0].Ref == e.Ref && len(e.Name) <= words.MaxName {
				found.Label = e.Name
			}
		}
	}
	if err := cmp.Or(f.focus(ctx, s), f.label(ctx, shown)); err != nil {
		return found, err
	}
	found.Before = before(ctx, v, s, f.Effects)
	return found, nil
}

func (f *finder) window(ctx context.Context) (platform.Window, error) {
	v, want := f.scope.View, f.Window
	if f.Name != "" {
		return v.Choose(ctx, f.Name)
	}
	if want.App+want.Title == "" {
		if _, open := v.Window(f.Previous); open {
			return v.ByID(ctx, f.Previous)
		}
		if w, open := v.Window(f.scope.CurrentID()); open && f.Previous != 0 {
			return w, v.MayLook(w)
		}
		return platform.Window{}, notYet("the window of the step before has closed. %s", v.WindowList())
	}
	isApp, isTitle := trace.Matcher(want.App), trace.Matcher(want.Title)
	ofApp := list.Filter(v.Windows, func(w platform.Window) bool {
		return want.App == "" || isApp(w.App) || slices.ContainsFunc(w.Aliases, isApp)
	})
	open := list.Filter(ofApp, v.Allowed)
	if len(open) == 0 && len(ofApp) > 0 && want.App != "" {
		return platform.Window{}, v.MayLook(ofApp[0])
	}
	titled := list.Filter(open, func(w platform.Window) bool { return want.Title == "" || isTitle(w.Title) })
	if apps := list.Filter(open, scene.IsAppWindow); len(titled) == 0 && f.AnyTitle && len(apps) == 1 {
		titled = apps
	}
	if len(titled) == 0 {
		return platform.Window{}, notYet("there is no window %s. %s", strings.TrimSpace(trace.Spell(want.App)+" "+trace.Quote(want.Title)), v.WindowList())
	}
	isCurrent := func(w platform.Window) bool { return w.ID == f.scope.CurrentID() }
	return scene.Narrow(titled, isCurrent, scene.IsAppWindow)[0], nil
}

// target finds the one element that a selector means. The end of a drag may be in another window.
func (f *finder) target(ctx context.Context, s *scene.Scene, want trace.Selector, anywhere bool) (*scene.Scene, platform.Element, error) {
	v := f.scope.View
	found := matching(ctx, v, s, s.Listed, want)
	if len(found) == 0 && want.Nth == 0 {
		found = offscreen(ctx, v, s, want)
	}
	for _, w := range list.Filter(v.Windows, scene.IsAppWindow) {
		if len(found) > 0 || !anywhere {
			break
		}
		if other, err := v.Scene(ctx, w.ID); err == nil {
			if found = matching(ctx, v, other, other.Listed, want); len(found) > 0 {
				s = other
				v.Remember(s, scene.TreeMode)
			}
		}
	}
	found = scene.Narrow(found, s.InPopup, scene.IsOperable, func(e platform.Element) bool { return e.Name == want.Name })
	switch {
	case len(found) == 0:
		return s, platform.Element{}, cmp.Or(f.revealContext(ctx, s, want), errMissing(s, want))
	case want.Nth != 0 && len(found) == want.Of:
		found = found[want.Nth-1:]
	case want.Nth != 0 || len(found) > 1:
		return s, platform.Element{}, refusal.New(refusal.Ambiguous, "%s matches %s in %s. Give the step's target a context", want, words.Count(len(found), "element"), words.Window(s.Window))
	}
	if found[0].State.Has(platform.Disabled) && !f.Hover && !f.last {
		return s, found[0], notYet("%s is disabled", want)
	}
	return s, found[0], nil
}

// revealContext scrolls to the record that a target belongs to, so that the next look can find it.
func (f *finder) revealContext(ctx context.Context, s *scene.Scene, want trace.Selector) error {
	if want.Context == "" || f.reveal == nil {
		return nil
	}
	found := offscreen(ctx, f.scope.View, s, trace.Selector{Name: want.Context})
	if len(found) == 0 {
		return nil
	}
	reveal := f.reveal
	f.reveal = nil
	if err := reveal(f.scope.View.Name(s, found[0]).Number); !refusal.Is(err, refusal.Covered) {
		return err
	}
	return nil
}

func errMissing(s *scene.Scene, want trace.Selector) error {
	var names []string
	for _, e := range s.Listed {
		if e.Name != "" && e.Name != want.Name && (want.Role == "" || strings.HasPrefix(words.Title(e.Role, ""), want.Role+" ")) {
			names = append(names, e.Name)
		}
	}
	// A name that has gained a word is nearer than one of the same length.
	if longer := list.Filter(names, trace.Matcher(trace.AnyText+want.Name+trace.AnyText)); len(longer) > 0 {
		names = longer
	}
	hint := ""
	if len(names) > 0 && want.Name != "" && want.Context == "" {
		hint = ". The nearest name is " + words.Name(spelling.Nearest(want.Name, names))
	}
	return notYet("there is no %s in %s%s", want, words.Window(s.Window), hint)
}

// focus checks that keys would go where they went when the step was recorded.
func (f *finder) focus(ctx context.Context, s *scene.Scene) error {
	if f.Focus == nil {
		return nil
	}
	v := f.scope.View
	focused := list.Filter(s.Elements, func(e platform.Element) bool { return e.State.Has(platform.Focused) })
	if e, err := v.Focused(ctx, s); err == nil && e.Ref != "" {
		if listed, ok := s.Element(e.Ref); ok {
			e = listed // read alone, it may lack the name that its caption gives it
		}
		focused = []platform.Element{e}
	}
	if len(matching(ctx, v, s, focused, *f.Focus)) > 0 {
		return nil
	}
	// A window that lacks the keyboard does not say where its focus will be.
	if len(focused) == 0 && !s.Window.Focused && len(matching(ctx, v, s, s.Elements, *f.Focus)) > 0 {
		return nil
	}
	where := "nothing"
	if len(focused) > 0 {
		where = v.Mention(s, focused[len(focused)-1])
	}
	return notYet("the focus should be on %s, and is on %s", f.Focus, where)
}

func (f *finder) label(ctx context.Context, s *scene.Scene) error {
	if f.Label == "" || f.last || len(scene.Partly(s.Listed, f.Label)) > 0 {
		return nil
	}
	if hidden, _ := f.scope.View.FindOffscreen(ctx, s, scene.Plain(f.Label), 1); len(hidden) > 0 {
		return nil
	}
	return notYet("nothing is labelled %s", words.Name(f.Label))
}
