//go:build unix

package macos

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/platform/poll"
)

const (
	// treeLag covers an application's reading its input, which cannot be seen, and its next frame.
	treeLag = 60 * time.Millisecond
	// pageLag is for pages, whose trees browsers bring up to date in batches.
	pageLag = 150 * time.Millisecond
	// maxHitTests: Chromium answers a hit test from a cache, and finds the truth meanwhile.
	maxHitTests = 3
	// titleBarHeight is that of the tallest plain title bar, in points.
	titleBarHeight = 32
)

// enhancedInterface tells an application that a screen reader is there. While it is on, windows
// glide to a new place, and lose a change that comes meanwhile.
const enhancedInterface = "AXEnhancedUserInterface"

// lazyBrowsers, by the start of their bundle ids, build a page's tree only for a screen reader.
var lazyBrowsers = []string{"com.google.Chrome", "org.chromium.", "com.microsoft.edgemac", "com.brave.", "com.vivaldi.", "company.thebrowser.", "org.mozilla."}

// tree implements platform.Tree.
type tree struct{ *desktop }

// Check says what is missing for elements to be read.
func (t tree) Check(context.Context) error { return t.need(accessibilityPermission) }

// wake asks an application, once, to build the tree that it otherwise saves itself.
func (f found) wake() {
	f.mu.Lock()
	woken := f.woken[f.pid]
	f.mu.Unlock()
	if woken {
		return
	}
	name := "AXManualAccessibility" // Electron's
	if hasPrefixIn(f.bundle.id, lazyBrowsers) {
		name = enhancedInterface
	}
	ours := name == enhancedInterface && !f.appRecord.is(name)
	// Most applications know neither, and refuse. One that did not answer is asked again.
	if err := f.switchOn(name, true); !fatal(err) {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.woken[f.pid] = true; ours {
			f.enhanced = append(f.enhanced, f.pid)
		}
	}
}

// switchOn sets one of an application's switches, which do not say that they can be set.
func (v *visit) switchOn(name string, on bool) error {
	return v.send(func() axError { return v.sys.set(v.app, name, flag(on)) })
}

// undoEnhanced gives the owner's browsers back as they were.
func (d *desktop) undoEnhanced() {
	d.mu.Lock()
	pids := d.enhanced
	d.mu.Unlock()
	for _, pid := range pids {
		v := d.visit(context.Background(), pid)
		_ = v.switchOn(enhancedInterface, false) // it may have quit
		v.end()
	}
}

func hasPrefixIn(id string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(id, prefix) })
}

// reading turns the reason that a walk ended early into words.
func reading(r platform.Reading, err error) (platform.Reading, error) {
	if errors.Is(err, platform.ErrGone) || errors.Is(err, platform.ErrDisconnected) {
		return r, err
	}
	if err != nil {
		r.Incomplete, r.Stalled = err.Error(), errors.Is(err, platform.ErrFrozen)
	}
	return r, nil
}

func (t tree) Elements(ctx context.Context, w platform.Window) (platform.Reading, error) {
	r := platform.Reading{Lag: treeLag}
	err := t.operate(ctx, w, func(f found) error {
		f.wake()
		r.Browser = hasPrefixIn(f.bundle.id, lazyBrowsers) || strings.HasPrefix(f.bundle.id, "com.apple.Safari")
		content := false
		all := walk{found: f, each: func(n node, e platform.Element, _ int) error {
			r.Elements = append(r.Elements, e)
			if e.Role == platform.Document {
				r.Browser, r.Lag, r.Busy = true, pageLag, r.Busy || n.is("AXElementBusy")
			}
			content = content || f.isContent(n, e)
			return nil
		}}
		err := all.window()
		// With only a title bar and a menu bar, the window would pass for one that can be checked.
		if !content {
			r.Elements = nil
		}
		if err != nil || !content && len(f.w.menuAreas()) == 0 {
			return err
		}
		return all.menus()
	})
	return reading(r, err)
}

// isContent tells what a window shows from what AppKit gives any window.
func (f found) isContent(n node, e platform.Element) bool {
	// A title may be shown shortened, or with " — Edited" beside it.
	inTitleBar := e.Parent == "" && (e.Role == platform.Label || e.Role == platform.Image) && float64(e.Bounds.Max.Y) <= titleBarHeight*f.sp.scale
	blank := e.Role == platform.Group && e.Name == ""
	return !inTitleBar && !blank && !n.isTitleButton()
}

func (t tree) Find(ctx context.Context, w platform.Window, text string, limit int) (platform.Reading, error) {
	r := platform.Reading{Lag: treeLag}
	needle := strings.ToLower(text)
	err := t.operate(ctx, w, func(f found) error {
		all := walk{found: f, hidden: true, each: func(n node, e platform.Element, _ int) error {
			if !strings.Contains(strings.ToLower(e.Name+"\n"+wholeValue(n, e)), needle) {
				return nil
			}
			if len(r.Elements) >= limit {
				return errors.New("more elements match than were asked for")
			}
			r.Elements = append(r.Elements, e)
			return nil
		}}
		first, second := all.window, all.menus
		if text == "" {
			// The guards look for shortcuts this way, which a long page must not crowd out.
			first, second = second, first
		}
		if err := first(); err != nil {
			return err
		}
		return second()
	})
	listed := map[platform.Ref]platform.Ref{}
	for i, e := range r.Elements {
		r.Elements[i].Parent, listed[e.Ref] = listed[e.Parent], e.Ref
	}
	return reading(r, err)
}

// wholeValue is e.Value without the cut.
func wholeValue(n node, e platform.Element) string {
	if e.Role == platform.Text || e.Role == platform.Terminal {
		return n.text("AXValue")
	}
	return e.Value
}

// withLineage runs do on the element of a ref and its ancestors.
func (t tree) withLineage(ctx context.Context, w platform.Window, ref platform.Ref, do func(found, []node) error) error {
	return t.operate(ctx, w, func(f found) error {
		e, ok := t.refs.borrow(ref)
		if !ok {
			return errElementGone
		}
		f.owned = append(f.owned, e)
		nodes, err := f.lineage(e)
		if err != nil {
			return err
		}
		// The guards have judged w, so an element that is now in another window is not to be had.
		if f.elsewhere(nodes) || !nodes[0].has("AXRole") {
			return errElementGone
		}
		return do(f, nodes)
	})
}

func (f found) describeFirst(nodes []node) (platform.Element, error) {
	elements, err := f.describeLineage(nodes, 1)
	if err != nil {
		return platform.Element{}, err
	}
	return elements[0], nil
}

func (t tree) Element(ctx context.Context, w platform.Window, ref platform.Ref) (e platform.Element, err error) {
	err = t.withLineage(ctx, w, ref, func(f found, nodes []node) error {
		e, err = f.describeFirst(nodes)
		return err
	})
	return e, err
}

func (t tree) ElementAt(ctx context.Context, w platform.Window, p image.Point) (chain []platform.Element, err error) {
	err = t.operate(ctx, w, func(f found) error {
		// By the caller's bounds, as Move goes: a window that has moved since has something else there.
		nodes, err := f.hitTest(f.sp.point(p.Add(w.Bounds.Min)))
		if err != nil {
			return err
		}
		if f.elsewhere(nodes) {
			return fmt.Errorf("%w: another window of the application is in the way of a hit test", platform.ErrUnsupported)
		}
		chain, err = f.describeLineage(nodes, len(nodes))
		return err
	})
	return chain, err
}

func (f found) hitTest(p point) (nodes []node, err error) {
	for range maxHitTests {
		e, err := f.elementAt(p)
		if err != nil || len(nodes) > 0 && f.same(e, nodes[0].element) {
			return nodes, err
		}
		if nodes, err = f.lineage(e); err != nil || !inPage(nodes) {
			return nodes, err
		}
		if err := wait.Sleep(f.ctx, poll.Frame); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

func inPage(nodes []node) bool {
	return slices.ContainsFunc(nodes, func(n node) bool { return n.role() == "AXWebArea" })
}

func (t tree) Focused(ctx context.Context, w platform.Window) (e platform.Element, err error) {
	none := fmt.Errorf("%w: nothing in the window has the focus", platform.ErrGone)
	err = t.operate(ctx, w, func(f found) error {
		r, err := f.read(f.app, "AXFocusedUIElement")
		if err != nil {
			return err
		}
		nodes, err := f.lineage(r.element("AXFocusedUIElement"))
		if err != nil {
			return err
		}
		// Keys for the key window go to the application's focus wherever that is, as in a popover.
		if len(nodes) == 0 || nodes[0].role() == "AXWindow" || !f.w.key && f.elsewhere(nodes) {
			return none
		}
		e, err = f.describeFirst(nodes)
		e.State |= platform.Focused
		return err
	})
	return e, err
}
