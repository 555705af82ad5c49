package replay

import (
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"time"

	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/trace"
)

// Before is what a step's effects are compared with.
type Before struct {
	Windows []scene.WindowKey
	// Effects has an entry for each of the step's.
	Effects []Earlier
	Pixels  uint32
}

// Earlier is what already fitted an effect before its step.
type Earlier struct {
	// Texts are those of the elements on screen.
	Texts []string
	Refs  []platform.Ref
	// Held: the effect was so already, and so by itself says nothing of the step.
	Held bool
	// Offscreen: a hidden element did, so only one that shows can count.
	Offscreen bool
}

// differs reports whether there are more elements than earlier, or one with another text.
func (e Earlier) differs(now []platform.Element) bool {
	return len(now) > len(e.Texts) || slices.ContainsFunc(textsOf(now), func(text string) bool { return !slices.Contains(e.Texts, text) })
}

// before notes the desktop as a step finds it. s is its window, or nil if it has none.
func before(ctx context.Context, v *session.View, s *scene.Scene, effects []trace.Effect) Before {
	b := Before{Effects: make([]Earlier, len(effects))}
	for _, w := range v.Windows {
		b.Windows = append(b.Windows, scene.KeyOf(w))
	}
	for i, effect := range effects {
		switch {
		case s == nil:
		case effect.Shows != nil:
			found := showing(ctx, v, s, *effect.Shows)
			// A control's state is the goal itself, however it came about.
			b.Effects[i] = Earlier{
				Texts: textsOf(found), Refs: slices.Collect(maps.Keys(scene.RefSet(found))),
				Held: len(found) > 0 && effect.Shows.State == "", Offscreen: len(offscreen(ctx, v, s, *effect.Shows)) > 0,
			}
		case effect.Gone != nil:
			b.Effects[i].Held = len(showing(ctx, v, s, *effect.Gone)) == 0 && len(offscreen(ctx, v, s, *effect.Gone)) == 0
		case effect.Title != nil:
			b.Effects[i].Held = trace.Matcher(*effect.Title)(s.Window.Title)
		case effect.Changes != nil:
			b.Effects[i].Texts = textsOf(showing(ctx, v, s, *effect.Changes))
		case effect.Repaints:
			b.Pixels = digest(ctx, v, s.Window)
		}
	}
	return b
}

// showing gives the elements on screen that fit a selector, from the tree or else from OCR.
func showing(ctx context.Context, v *session.View, s *scene.Scene, want trace.Selector) []platform.Element {
	if !s.HasTree {
		s = v.WithOCR(ctx, s)
		return matching(ctx, v, s, s.Listed, want)
	}
	return matching(ctx, v, s, s.Elements, want)
}

func textsOf(elements []platform.Element) (texts []string) {
	for _, e := range elements {
		texts = append(texts, e.Name+"\n"+e.Value)
	}
	return texts
}

// digest is 0 for a window that cannot be captured.
func digest(ctx context.Context, v *session.View, w platform.Window) uint32 {
	pixels, err := v.Capture(ctx, w)
	if err != nil {
		return 0
	}
	return crc32.ChecksumIEEE(pixels.Pix)
}

// Expectation is what should have come of a step.
type Expectation struct {
	Found
	Effects []trace.Effect
	// MayOpen: a dialog that no effect names is no difference, since the next step deals with it.
	MayOpen bool
	// ReadBack: the tool has seen the step work, so its effects need not be new.
	ReadBack bool
	Patience time.Duration
}

// checker looks for one step's effects.
type checker struct {
	Expectation
	scope *session.Scope
	// seen are the effects that have held at some look. Some, such as a notice, do not last.
	seen []bool
	// next is the window that the next step goes to, unless it names another.
	next platform.WindowID
}

// Check waits until a step has had all its effects, and gives the window that it leads to.
func Check(ctx context.Context, scope *session.Scope, x Expectation) (platform.WindowID, error) {
	if len(x.Before.Effects) != len(x.Effects) {
		return 0, refusal.New(refusal.InvalidArgument, "these are not the effects that the step began with")
	}
	if w, open := scope.View.Window(scope.CurrentID()); x.Window.ID == 0 && open {
		x.Window = scene.KeyOf(w)
	}
	c := checker{Expectation: x, scope: scope, seen: make([]bool, len(x.Effects)), next: x.Window.ID}
	err := patiently(ctx, scope, x.Patience, func(bool) error { return c.look(ctx) })
	return c.next, err
}

func (c *checker) look(ctx context.Context) (missing error) {
	for i, effect := range c.Effects {
		if c.seen[i] {
			continue
		}
		var err error
		if c.seen[i], err = c.holds(ctx, effect, c.Before.Effects[i]); err != nil {
			return err
		}
		if !c.seen[i] && missing == nil {
			missing = notYet("expected that %s%s", effect, c.instead(ctx, effect))
		}
	}
	if missing != nil {
		return missing
	}
	if err := c.requireNews(ctx); err != nil {
		return err
	}
	// A progress dialog goes by itself, so this too is given time.
	own, open := c.scope.View.Window(c.Window.ID)
	stray, found := list.First(c.opened(), func(w platform.Window) bool {
		return w.Kind == platform.DialogWindow && w.ID != c.next && (open && scene.Related(w, own) || w.ID == c.scope.CurrentID())
	})
	if found && !c.MayOpen {
		return notYet("%s opened, which the step does not expect. If it should, add `opens` to its effects", words.Window(stray))
	}
	return nil
}

// requireNews refuses effects that were all so before the step, and would be after a dead button too.
func (c *checker) requireNews(ctx context.Context) error {
	if c.ReadBack || len(c.Effects) == 0 || slices.ContainsFunc(c.Before.Effects, func(e Earlier) bool { return !e.Held }) {
		return nil
	}
	scenes, err := c.scenes(ctx)
	if err != nil {
		return err
	}
	for i, effect := range c.Effects {
		if effect.Shows != nil && c.renewed(ctx, scenes, *effect.Shows, &c.Before.Effects[i]) {
			c.Before.Effects[i].Held = false
			return nil
		}
	}
	return notYet("expected that %s, but that was so before the step too, so nothing shows that it worked. Give the effect a context, or add one that only this step has", c.Effects[0])
}

// renewed reports whether what showed before the step has been shown afresh. A notice that is made
// anew counts. An entry does not, since lists make all theirs anew.
func (c *checker) renewed(ctx context.Context, scenes []*scene.Scene, want trace.Selector, earlier *Earlier) bool {
	shows := false
	for _, s := range scenes {
		now := showing(ctx, c.scope.View, s, want)
		shows = shows || len(now) > 0
		if earlier.differs(now) || slices.ContainsFunc(now, func(e platform.Element) bool {
			entry := scene.HasRole(platform.Item, platform.Cell, platform.Row)
			return s.HasTree && !slices.Contains(earlier.Refs, e.Ref) && !slices.ContainsFunc(append(s.Ancestors(e), e), entry)
		}) {
			return true
		}
	}
	if !shows {
		earlier.Texts = nil // it has gone, so it is new if it comes back
	}
	return false
}

func (c *checker) opened() []platform.Window {
	v := c.scope.View
	return list.Filter(v.Windows, func(w platform.Window) bool {
		return scene.IsAppWindow(w) && v.Allowed(w) && !slices.Contains(c.Before.Windows, scene.KeyOf(w))
	})
}

// scenes gives the step's window and the one that it led to, as far as they are open.
func (c *checker) scenes(ctx context.Context) (scenes []*scene.Scene, err error) {
	ids := []platform.WindowID{c.Window.ID, c.next, c.scope.CurrentID()}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if _, open := c.scope.View.Window(id); open {
			s, err := c.scope.View.Scene(ctx, id)
			if err != nil {
				return nil, err
			}
			scenes = append(scenes, s)
		}
	}
	return scenes, nil
}

func (c *checker) holds(ctx context.Context, effect trace.Effect, earlier Earlier) (bool, error) {
	v := c.scope.View
	own, _ := v.Window(c.Window.ID)
	open := v.IsOpen(c.Window)
	switch {
	case effect.Closes:
		return !open, nil
	case effect.Title != nil:
		return open && v.Allowed(own) && trace.Matcher(*effect.Title)(own.Title), nil
	case effect.Repaints:
		now := digest(ctx, v, own)
		return !open || now != 0 && now != c.Before.Pixels, nil
	case effect.Opens != nil:
		w, found := list.First(c.opened(), func(w platform.Window) bool { return trace.Matcher(*effect.Opens)(w.Title) })
		if found {
			c.next = w.ID
		}
		return found, nil
	}
	scenes, err := c.scenes(ctx)
	if effect.Gone != nil {
		// What could not be read is not known to be gone.
		return err == nil && !slices.ContainsFunc(scenes, func(s *scene.Scene) bool {
			return s.Incomplete != "" && !s.Narrowed || len(showing(ctx, v, s, *effect.Gone)) > 0
		}), err
	}
	return slices.ContainsFunc(scenes, func(s *scene.Scene) bool {
		if effect.Changes != nil {
			return earlier.differs(showing(ctx, v, s, *effect.Changes))
		}
		return len(showing(ctx, v, s, *effect.Shows)) > 0 || !earlier.Offscreen && len(offscreen(ctx, v, s, *effect.Shows)) > 0
	}), err
}

// instead says what stands in an effect's place, where that is plain.
func (c *checker) instead(ctx context.Context, effect trace.Effect) string {
	v := c.scope.View
	if own, open := v.Window(c.Window.ID); effect.Title != nil && open && v.Allowed(own) {
		return ", and it is " + words.Name(own.Title)
	}
	scenes, _ := c.scenes(ctx)
	for _, s := range scenes {
		if want := effect.Shows; want != nil && want.Name != "" {
			if found := showing(ctx, v, s, trace.Selector{Role: want.Role, Name: want.Name, Context: want.Context}); len(found) == 1 {
				return fmt.Sprintf(", and there is %s", words.Describe(found[0]))
			}
		}
	}
	return ", and that did not happen"
}
