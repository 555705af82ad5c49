package windows

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

const (
	// readLimit leaves room within the 3 s that a frozen application may cost.
	readLimit = 2500 * time.Millisecond
	// textLimit is for a whole document, which may take a round trip a paragraph.
	textLimit = 15 * time.Second
	// browserLag: browsers batch the updates of their tree about this often.
	browserLag = 150 * time.Millisecond
)

var errNoTree = fmt.Errorf("elements are %w by this window; work from its picture", platform.ErrUnsupported)

// tree implements platform.Tree, but for Watch, over the first source that finds anything.
type tree struct {
	// sources are in order of preference.
	sources []source
	// enter runs f on a thread of its own that is set up for COM, so that a frozen
	// application holds up nobody else. It fails if the window cannot be reached.
	enter      func(w platform.Window, f func(site) error) error
	isTopLevel func(win32.HWND) bool

	mu sync.Mutex
	// recent and older hold the nodes that have been given out. When recent is full it
	// becomes older, so a node lasts for at least one whole reading after its own.
	recent, older map[platform.Ref]*placed
}

// inside runs f for a window, within a time limit.
func inside[T any](ctx context.Context, t *tree, w platform.Window, limit time.Duration, f func(context.Context, site) (T, error)) (T, error) {
	return bounded(ctx, limit, func(ctx context.Context) (value T, err error) {
		if w.ID == platform.WholeScreen {
			return value, errNoTree
		}
		err = t.enter(w, func(s site) error {
			value, err = f(ctx, s)
			return translate(err)
		})
		return value, err
	})
}

func (t *tree) remember(p *placed) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.recent == nil || len(t.recent) >= maxNodes {
		t.recent, t.older = map[platform.Ref]*placed{}, t.recent
	}
	t.recent[p.Ref] = p
}

// recall reads a node afresh, with the ancestors that clip it.
func (t *tree) recall(ref platform.Ref) (*placed, error) {
	t.mu.Lock()
	p := t.recent[ref]
	if p == nil {
		p = t.older[ref]
	}
	t.mu.Unlock()
	if p == nil {
		return nil, errElementGone
	}
	now, err := refresh(p, true)
	if err == nil && now.Ref != ref {
		return nil, errElementGone
	}
	return now, err
}

func refresh(p *placed, wanted bool) (now *placed, err error) {
	now = new(*p)
	if p.parent != nil {
		if now.parent, err = refresh(p.parent, p.parent.scrolls); err != nil {
			return nil, err
		}
	}
	if !wanted {
		return now, nil
	}
	n, err := p.node.fresh()
	if err != nil {
		return nil, err
	}
	return place(n, now.parent), nil
}

// open picks the first source that knows more of a window than its title bar, and gives its roots.
func (t *tree) open(s site) (source, []*placed, error) {
	for _, from := range t.sources {
		var roots []*placed
		useful := false
		for i, h := range s.roots {
			root, err := from.root(h)
			var children []node
			if err == nil && !useful {
				children, err = root.children()
			}
			if err = translate(err); errors.Is(err, platform.ErrFrozen) {
				return nil, nil, err
			}
			if err != nil && i == 0 {
				break
			}
			if err == nil {
				roots = append(roots, place(root, nil))
			}
			useful = useful || slices.ContainsFunc(children, func(n node) bool { return !n.facts().frame })
		}
		if useful {
			return from, roots, nil
		}
	}
	return nil, nil, errNoTree
}

func (t *tree) walk(ctx context.Context, roots []*placed, visit func(*placed) bool) error {
	w := walker{isTopLevel: t.isTopLevel, visit: visit, seen: map[platform.Ref]bool{}}
	var first error
	for _, root := range roots {
		if err := w.walk(ctx, root); first == nil {
			first = err
		}
	}
	return first
}

// collect gives the nodes that choose takes. Past the time limit it gives those found so far.
func (t *tree) collect(ctx context.Context, w platform.Window, choose func(site, *placed) (take, descend bool)) (platform.Reading, error) {
	var busy atomic.Bool
	var mu sync.Mutex
	var found []platform.Element
	taken := map[platform.Ref]bool{}
	_, err := inside(ctx, t, w, readLimit, func(ctx context.Context, s site) (struct{}, error) {
		_, roots, err := t.open(s)
		if err != nil {
			return struct{}{}, err
		}
		return struct{}{}, t.walk(ctx, roots, func(p *placed) bool {
			take, descend := choose(s, p)
			if p.busy && (p.Role == platform.Document || p.parent == nil) {
				busy.Store(true)
			}
			if take {
				e := p.element(s)
				for a := p.parent; a != nil && e.Parent == ""; a = a.parent {
					if taken[a.Ref] {
						e.Parent = a.Ref
					}
				}
				taken[p.Ref] = true
				t.remember(p)
				mu.Lock()
				found = append(found, e)
				mu.Unlock()
			}
			return descend
		})
	})
	mu.Lock()
	reading := platform.Reading{Elements: slices.Clone(found), Busy: busy.Load()}
	mu.Unlock()
	if slices.Contains(w.Aliases, "Chrome_WidgetWin_1") || slices.Contains(w.Aliases, "MozillaWindowClass") {
		reading.Lag, reading.Browser = browserLag, true
	}
	switch {
	case errors.Is(err, platform.ErrGone):
		return platform.Reading{}, err
	case err != nil && !errors.Is(err, errNoTree):
		reading.Incomplete, reading.Stalled = err.Error(), errors.Is(err, platform.ErrFrozen)
	}
	return reading, nil
}

func (t *tree) Elements(ctx context.Context, w platform.Window) (platform.Reading, error) {
	return t.collect(ctx, w, func(s site, p *placed) (bool, bool) {
		isWindow := p.parent == nil && p.window == s.roots[0]
		return !isWindow && !p.visible(s).Empty(), p.mayShow(s)
	})
}

func (t *tree) Find(ctx context.Context, w platform.Window, text string, limit int) (platform.Reading, error) {
	text = strings.ToLower(text)
	var more, virtual atomic.Bool
	reading, err := t.collect(ctx, w, func(s site, p *placed) (bool, bool) {
		e := p.element(s)
		match := strings.Contains(strings.ToLower(e.Name), text) || strings.Contains(strings.ToLower(e.Value), text)
		if match {
			limit--
			more.Store(limit < 0)
		}
		virtual.CompareAndSwap(false, p.virtual && p.scrolls)
		return match && limit >= 0, limit >= 0
	})
	switch {
	case reading.Incomplete != "":
	case more.Load():
		reading.Incomplete = "more elements match than were asked for"
	case virtual.Load():
		reading.Incomplete = "a list tells only of the items that it has drawn"
	}
	return reading, err
}

func (t *tree) Element(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Element, error) {
	return inside(ctx, t, w, readLimit, func(_ context.Context, s site) (platform.Element, error) {
		p, err := t.recall(ref)
		if err != nil {
			return platform.Element{}, err
		}
		return p.element(s), nil
	})
}

func (t *tree) operate(ctx context.Context, w platform.Window, ref platform.Ref, f func(node) error) error {
	_, err := inside(ctx, t, w, readLimit, func(ctx context.Context, _ site) (struct{}, error) {
		p, err := t.recall(ref)
		if err != nil {
			return struct{}{}, err
		}
		if ctx.Err() != nil { // the caller has been told that nothing happened
			return struct{}{}, context.Cause(ctx)
		}
		return struct{}{}, f(p.node)
	})
	return err
}

func (t *tree) Reveal(ctx context.Context, w platform.Window, ref platform.Ref) error {
	return t.operate(ctx, w, ref, node.reveal)
}

func (t *tree) Focus(ctx context.Context, w platform.Window, ref platform.Ref) error {
	return t.operate(ctx, w, ref, node.focus)
}

func (t *tree) Press(ctx context.Context, w platform.Window, ref platform.Ref) error {
	return t.operate(ctx, w, ref, node.press)
}

func (t *tree) Insert(ctx context.Context, w platform.Window, ref platform.Ref, text string, replace bool) error {
	return t.operate(ctx, w, ref, func(n node) error {
		if state := n.facts().State; !state.Has(platform.Editable) || state.Has(platform.Disabled) {
			return errNoAbility
		}
		return n.insert(text, replace)
	})
}
