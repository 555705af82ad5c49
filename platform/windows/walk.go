package windows

import (
	"context"
	"errors"
	"fmt"
	"image"

	"deskhand/platform/transcript"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

const (
	// maxNodes is some forty times a busy window, and ends the walk of an endless grid.
	maxNodes = 20_000
	// maxDepth is beyond any real page.
	maxDepth = 200
)

var errTooLarge = fmt.Errorf("the window has over %d elements, or over %d levels", maxNodes, maxDepth)

// site is where a window is just now, in screen coordinates.
type site struct {
	// roots are the window, then its pop-ups from the bottom up.
	roots  []win32.HWND
	origin image.Point
	view   image.Rectangle
	dialog bool
}

// placed is a node with the ancestors that clip it.
type placed struct {
	facts
	node   node
	parent *placed
	depth  int
}

func place(n node, parent *placed) *placed {
	p := &placed{facts: n.facts(), node: n, parent: parent}
	if parent != nil {
		p.depth = parent.depth + 1
	}
	return p
}

// visible is the part of p that is on screen. A menu escapes whatever scrolls its opener.
func (p *placed) visible(s site) image.Rectangle {
	if p.State.Has(platform.Offscreen) {
		return image.Rectangle{}
	}
	area := p.Bounds.Intersect(s.view)
	for a := p; a.parent != nil && a.Role != platform.Menu; a = a.parent {
		if a.parent.scrolls {
			area = area.Intersect(a.parent.Bounds)
		}
	}
	return area
}

// mayShow reports whether anything within p can be on screen. Web pages have containers
// with no size, and visible children.
func (p *placed) mayShow(s site) bool {
	return !p.State.Has(platform.Offscreen) && (p.Bounds.Empty() || !p.visible(s).Empty())
}

// element is p as callers see it, without its Parent.
func (p *placed) element(s site) platform.Element {
	e := p.Element
	e.Bounds = p.visible(s).Sub(s.origin)
	e.State |= when(e.Bounds.Empty(), platform.Offscreen)
	e.Value = transcript.Head(e.Value, platform.MaxValue)
	if e.Role == platform.Password {
		e.Value = ""
	}
	if p.window == s.roots[0] && s.dialog {
		e.Role = platform.Dialog
	}
	return e
}

// walker visits a window's nodes in document order.
type walker struct {
	isTopLevel func(win32.HWND) bool
	// visit reports whether to go on into the node's children.
	visit func(*placed) bool
	seen  map[platform.Ref]bool
}

func (w *walker) walk(ctx context.Context, p *placed) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case len(w.seen) >= maxNodes || p.depth > maxDepth:
		return errTooLarge
	case w.seen[p.Ref]:
		return nil
	}
	w.seen[p.Ref] = true
	if !w.visit(p) || p.Role == platform.Password {
		return nil
	}
	children, err := p.node.children()
	if err = translate(err); errors.Is(err, platform.ErrGone) || errors.Is(err, platform.ErrUnsupported) {
		return nil
	}
	// One element's failure costs only its own children; a frozen application ends the walk.
	for _, n := range children {
		// UI Automation hangs dialogs and menus under their owner. They are windows of their own.
		child := place(n, p)
		if child.frame || child.window != 0 && w.isTopLevel(child.window) {
			continue
		}
		if failure := w.walk(ctx, child); failure != nil {
			err = failure
			if ctx.Err() != nil || errors.Is(err, platform.ErrFrozen) || errors.Is(err, errTooLarge) {
				break
			}
		}
	}
	return err
}
