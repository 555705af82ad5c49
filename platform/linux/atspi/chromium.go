//go:build linux

package atspi

import (
	"image"
	"slices"
	"strings"
	"time"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// chromium also stands for Electron, and the browsers that are built on it.
type chromium struct{ standard }

func (chromium) traits() traits {
	// Once a page has loaded, changes are gathered for 150 ms. A title is followed by the profile's name and the like.
	return traits{
		lag: 160 * time.Millisecond, browser: true, publishesWhole: true, longTitles: true, textRuns: true,
		pageKeepsFocus: true, hitTestGuesses: true, scrollsEveryPane: true, miscountsSelection: true, staleControls: true,
	}
}

// greet asks what only assistive tools do, at which the tree of a page is built.
func (chromium) greet(p *wire.Pipeline) {
	p.Ask(rootPath, getAttributes, nil, nil)
	p.Ask(rootPath, getRelationSet, nil, nil)
}

// correct allows for a page, which is in real pixels where the browser's own widgets are in logical ones.
func (chromium) correct(r *reader, n *node) bool {
	if p := n.parent; n.isPage() && !n.web {
		n.unscaled = 2*n.extents.Dx() > p.extents.Dx()+p.box.Dx()
		if r.wayland != nil {
			n.unscaled = r.fitPage(n)
		}
		n.box = r.spaceOf(n).toWindow(n.extents)
	}
	return false
}

// textIn gives the run of text at p, or the first of a block that holds nothing else.
func (chromium) textIn(_ *reader, n *node, p image.Point) *node {
	onlyText := !n.isPage() && len(n.children) > 0 && !slices.ContainsFunc(n.children, func(c *node) bool { return c.role != roleStatic })
	for _, run := range n.children {
		if run.role == roleStatic && p.In(run.seen) {
			return run
		}
	}
	if kind := n.role.portable(); onlyText && (kind == platform.Group || kind == platform.Label) {
		return n.children[0]
	}
	return nil
}

func (chromium) kind(n *node, kind platform.Role) platform.Role {
	if kind == platform.Menubar && n.popup {
		return platform.Group // One is wrapped round each menu.
	}
	return kind
}

func (chromium) cleanName(n *node, kind platform.Role) {
	switch {
	case n.web:
	case kind == platform.Tab:
		n.name, _, _ = strings.Cut(n.name, " - Memory usage - ")
	case kind == platform.MenuItem:
		if name, chord, ok := cutAccelerator(n.name); ok {
			n.name, n.keys = name, append(slices.DeleteFunc(n.keys, func(c platform.Chord) bool { return c == chord }), chord)
		}
	}
}

// narrowed looks for the find bar, a bubble or a dialog, which takes the place of all else in
// the window's tree while it has the focus.
func (chromium) narrowed(r *reader) bool {
	shown := slices.DeleteFunc(slices.Clone(r.top.children), func(n *node) bool { return !n.onScreen() })
	return len(shown) > 0 && !slices.ContainsFunc(shown, func(n *node) bool {
		return 4*n.box.Dx()*n.box.Dy() > 3*r.top.box.Dx()*r.top.box.Dy()
	})
}

// cutAccelerator splits a name such as "Save as… Ctrl+S", as a menu item has.
func cutAccelerator(s string) (name string, chord platform.Chord, ok bool) {
	for i, c := range s {
		if c == ' ' {
			if chord, ok = parseChord(strings.TrimSuffix(s[i:], " Arrow")); ok && chord.Modifiers != 0 {
				return s[:i], chord, true
			}
		}
	}
	return s, chord, false
}
