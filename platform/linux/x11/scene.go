//go:build linux

package x11

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
	"deskhand/platform/linux/process"
)

// surface is a child of the root, with the application's window that it holds.
type surface struct {
	// top is the root's child: a window manager's frame, or client itself.
	top, client xproto.Window
	// Window describes client, without its pop-ups.
	platform.Window
	shown bool
	// workspace is the number of the one that it is on, and iconic says that it is minimised or about to be.
	workspace uint32
	iconic    bool
	// unmanaged windows bypass the window manager: menus, tooltips and the like.
	unmanaged    bool
	notification bool
	role         role
	// owner is the listed window that a pop-up or tooltip belongs to.
	owner        *surface
	transientFor xproto.Window
	// outer is top's rectangle. It is the Frame too, unless the window draws its own shadow.
	outer image.Rectangle
	// inside is top's corner within its X border, from which its shape and damage are measured.
	inside image.Point
	depth  byte
	visual xproto.Visualid
}

// noWorkspace is the number of a window that is on all of them, or does not say.
const noWorkspace = 0xFFFFFFFF

type role int

const (
	listed role = iota
	popup
	tooltip
	overlay // an agent's cursor, whether ours or another process's
)

// scene is the desktop at one moment. It is read from the window tree itself, since the
// window manager's lists outlive it.
type scene struct {
	size image.Rectangle
	// surfaces has the topmost first.
	surfaces []*surface
	// tops are all the children of the root.
	tops []xproto.Window
}

func (s scene) find(id platform.WindowID) *surface {
	for _, f := range s.surfaces {
		if f.ID == id {
			return f
		}
	}
	return nil
}

// windowOf gives the listed window that a child of the root is, holds or belongs to, or nil.
func (s scene) windowOf(top xproto.Window) *surface {
	for _, f := range s.surfaces {
		if f.top == top {
			return f.window()
		}
	}
	return nil
}

// window gives f if it is listed, and otherwise its owner, which may be nil.
func (f *surface) window() *surface {
	if f.role == listed {
		return f
	}
	return f.owner
}

// readScene costs a handful of round trips however many windows there are: each step sends
// all its requests, in one write, before it reads any reply.
func (d *Display) readScene() (scene, error) {
	send := d.wire.batch()
	treeCookie := xproto.QueryTree(d.conn, d.root)
	sizeCookie := xproto.GetGeometry(d.conn, xproto.Drawable(d.root))
	rootCookie := xproto.GetWindowAttributes(d.conn, d.root)
	workspace := d.askProperty(d.root, d.atoms.currentWorkspace)
	clientList := d.askProperty(d.root, d.atoms.clientList)
	focusCookie := xproto.GetInputFocus(d.conn)
	send()
	managed := values[xproto.Window](clientList.bytes())
	hasManager, current := redirects(rootCookie.Reply()), workspace.first()
	tree, treeErr := treeCookie.Reply()
	size, sizeErr := sizeCookie.Reply()
	focus, focusErr := focusCookie.Reply()
	if err := cmp.Or(treeErr, sizeErr, focusErr); err != nil {
		return scene{}, err
	}

	attributes := make([]xproto.GetWindowAttributesCookie, len(tree.Children))
	send = d.wire.batch()
	for i, top := range tree.Children {
		attributes[i] = xproto.GetWindowAttributes(d.conn, top)
	}
	send()
	tops := d.topsOf(append(managed, focus.Focus), tree.Children)
	clients := map[xproto.Window]xproto.Window{}
	for _, client := range managed {
		clients[tops[client]] = client
	}

	var pending []func() *surface
	for i, top := range slices.Backward(tree.Children) {
		a, err := attributes[i].Reply()
		if err != nil || a.Class != xproto.WindowClassInputOutput {
			continue
		}
		f := &surface{top: top, client: clients[top], shown: a.MapState == xproto.MapStateViewable, visual: a.Visual}
		if f.client == 0 {
			if !f.shown {
				continue
			}
			// A manager shows a frame before it lists the window, and hides it after the window has gone.
			isFrame := hasManager && redirects(a, nil)
			if isFrame || len(managed) == 0 {
				f.client = d.clientWithin(top, isFrame)
			}
			if f.client = cmp.Or(f.client, top); isFrame && f.client == top {
				continue
			}
		}
		f.unmanaged = a.OverrideRedirect && f.client == top
		f.Focused = top == tops[focus.Focus]
		pending = append(pending, d.describe(f))
	}
	s := scene{tops: tree.Children, size: image.Rect(0, 0, int(size.Width), int(size.Height))}
	for _, finish := range pending {
		// Toolkits keep tiny or distant windows for grabs and messages.
		if f := finish(); f != nil && f.outer.Dx() > 1 && f.outer.Dy() > 1 && (!f.unmanaged || f.outer.Overlaps(s.size)) {
			f.Elsewhere = !f.shown && f.workspace != noWorkspace && f.workspace != current && !f.iconic
			s.surfaces = append(s.surfaces, f)
		}
	}
	d.findOwners(s)
	if d.wire.closed.Load() {
		return scene{}, platform.ErrDisconnected
	}
	return s, nil
}

// topsOf finds the child of the root that holds each window.
func (d *Display) topsOf(windows, children []xproto.Window) map[xproto.Window]xproto.Window {
	tops := map[xproto.Window]xproto.Window{}
	climbing := map[xproto.Window]xproto.Window{}
	for _, w := range windows {
		climbing[w] = w
	}
	for len(climbing) > 0 {
		cookies := map[xproto.Window]xproto.QueryTreeCookie{}
		for w, reached := range climbing {
			if slices.Contains(children, reached) {
				tops[w] = reached
			} else if reached > xproto.InputFocusPointerRoot {
				cookies[w] = xproto.QueryTree(d.conn, reached)
			}
		}
		clear(climbing)
		for w, cookie := range cookies {
			if reply, err := cookie.Reply(); err == nil {
				climbing[w] = reply.Parent
			}
		}
	}
	return tops
}

// clientWithin finds the application's window in a frame that the manager's list does not account
// for. Some, such as twm, keep no list. Any other window is its own client.
func (d *Display) clientWithin(top xproto.Window, isFrame bool) xproto.Window {
	const deepestFrame = 3 // frame, container, client
	level := []xproto.Window{top}
	for range deepestFrame {
		var states, classes []property
		var trees []xproto.QueryTreeCookie
		for _, w := range level {
			states = append(states, d.askProperty(w, d.atoms.wmState))
			classes = append(classes, d.askProperty(w, xproto.AtomWmClass))
			trees = append(trees, xproto.QueryTree(d.conn, w))
		}
		var next []xproto.Window
		for i, w := range level {
			hasState, hasClass := len(states[i].bytes()) > 0, len(classes[i].bytes()) > 0
			// WM_STATE may not be set yet, and a frame may have a class of its own.
			if isFrame && w != top && (hasState || !d.sameClient(w, top)) || !isFrame && (hasState || w == top && hasClass) {
				return w
			}
			if tree, err := trees[i].Reply(); err == nil {
				next = append(next, tree.Children...)
			}
		}
		level = next
	}
	return top
}

// describe asks for all there is to know about f. finish reads the answers, and gives nil if
// the window has gone.
func (d *Display) describe(f *surface) (finish func() *surface) {
	defer d.wire.batch()()
	a := &d.atoms
	ask := func(name xproto.Atom) property { return d.askProperty(f.client, name) }
	frameCookie := xproto.GetGeometry(d.conn, xproto.Drawable(f.top))
	sizeCookie := xproto.GetGeometry(d.conn, xproto.Drawable(f.client))
	originCookie := xproto.TranslateCoordinates(d.conn, f.client, d.root, 0, 0)
	class, title, oldTitle := ask(xproto.AtomWmClass), ask(a.name), ask(xproto.AtomWmName)
	state, wmState, kind, transient := ask(a.state), ask(a.wmState), ask(a.windowType), ask(xproto.AtomWmTransientFor)
	claimed, machine, onSocket := ask(a.pid), ask(xproto.AtomWmClientMachine), d.askPID(f.client)
	shadow, workspace := ask(a.shadow), ask(a.workspace)

	return func() *surface {
		frame, frameErr := frameCookie.Reply()
		size, sizeErr := sizeCookie.Reply()
		origin, originErr := originCookie.Reply()
		const withdrawn = 0
		f.workspace = append(values[uint32](workspace.bytes()), noWorkspace)[0]
		// i3 calls a window on another workspace withdrawn, but keeps it in its frame.
		if cmp.Or(frameErr, sizeErr, originErr) != nil || !f.shown && wmState.first() == withdrawn && f.top == f.client {
			return nil
		}
		f.ID, f.depth = platform.WindowID(f.client), frame.Depth
		f.outer = rectangle(frame.X, frame.Y, frame.Width+2*frame.BorderWidth, frame.Height+2*frame.BorderWidth)
		f.inside = f.outer.Min.Add(image.Pt(int(frame.BorderWidth), int(frame.BorderWidth)))
		f.Bounds = rectangle(origin.DstX, origin.DstY, size.Width, size.Height)
		f.Frame = f.outer
		if e := values[uint32](shadow.bytes()); len(e) == 4 { // left, right, top, bottom
			f.Frame = f.Bounds.Intersect(image.Rectangle{
				Min: f.Bounds.Min.Add(image.Pt(int(e[0]), int(e[2]))), Max: f.Bounds.Max.Sub(image.Pt(int(e[1]), int(e[3]))),
			})
		}
		f.Title = cmp.Or(title.text(), oldTitle.text())
		f.PID = d.trustedPID(onSocket(), int(claimed.first()), machine.text())
		f.App, f.Aliases = names(class.text(), f.PID)
		f.transientFor = xproto.Window(transient.first())

		states := state.atoms()
		f.Modal, f.iconic = slices.Contains(states, a.modal), slices.Contains(states, a.hidden)
		if !f.shown {
			f.State = platform.Minimized
		} else if slices.Contains(states, a.maximizedAcross) && slices.Contains(states, a.maximizedDown) {
			f.State = platform.Maximized
		}
		d.classify(f, kind.atoms())
		return f
	}
}

func (d *Display) classify(f *surface, types []xproto.Atom) {
	a := &d.atoms
	is := func(t xproto.Atom) bool { return slices.Contains(types, t) }
	switch {
	case is(a.overlay):
		f.role = overlay
	case is(a.tooltip), is(a.dragIcon), f.unmanaged && f.App == "fcitx": // it shows the method's name as that changes
		f.role = tooltip
	case is(a.dock), is(a.desktop):
		f.Kind = platform.ShellWindow
	case is(a.notification), is(a.splash):
		f.Kind, f.notification = platform.PopupWindow, true
	case f.unmanaged:
		f.Kind, f.role = platform.PopupWindow, popup
	case is(a.dialog), f.transientFor != 0:
		f.Kind = platform.DialogWindow
	}
}

// names gives an application's name and aliases from WM_CLASS and its process.
func names(wmClass string, pid int) (app string, aliases []string) {
	instance, class, _ := strings.Cut(wmClass, "\x00")
	return process.Names(pid, class, instance)
}

// findOwners ties dialogs, pop-ups and tooltips to their windows. A pop-up that belongs to
// none is listed by itself.
func (d *Display) findOwners(s scene) {
	var orphans []*surface
	for _, f := range s.surfaces {
		parent := s.find(platform.WindowID(f.transientFor))
		if f.role == listed {
			if parent != nil && parent != f && parent.role == listed {
				f.Owner = parent.ID
			}
			continue
		}
		// A submenu may name its menu. The count stops a loop of windows that name each other.
		for hops := 0; parent != nil && parent.role != listed && hops < len(s.surfaces); hops++ {
			parent = s.find(platform.WindowID(parent.transientFor))
		}
		if parent == nil || parent.role != listed || !parent.shown {
			parent = d.likelyOwner(s, f)
		}
		if f.owner = parent; parent == nil && f.role == popup {
			orphans = append(orphans, f)
		} else if parent != nil && f.Focused {
			parent.Focused = true
		}
	}
	for _, f := range orphans {
		f.role = listed
	}
}

// likelyOwner picks the focused window of a pop-up's application, else its topmost.
func (d *Display) likelyOwner(s scene, of *surface) (owner *surface) {
	for _, f := range s.surfaces {
		related := d.sameClient(f.client, of.client) || f.PID != 0 && f.PID == of.PID
		if related && f.role == listed && f.shown && f.Kind != platform.PopupWindow && (owner == nil || f.Focused) {
			owner = f
		}
	}
	return owner
}

// windows lists the scene as Screen.Windows does.
func (s scene) windows() []platform.Window {
	var shown, hidden []platform.Window
	for _, f := range s.surfaces {
		if f.role != listed {
			continue
		}
		w := f.Window
		for _, p := range s.surfaces {
			if p.role == popup && p.owner == f {
				w.Popups = append(w.Popups, platform.Popup{ID: p.ID, Bounds: p.Bounds.Sub(f.Bounds.Min)})
			}
		}
		if f.shown {
			shown = append(shown, w)
		} else {
			hidden = append(hidden, w)
		}
	}
	return append(shown, hidden...)
}

func rectangle(x, y int16, width, height uint16) image.Rectangle {
	return image.Rect(int(x), int(y), int(x)+int(width), int(y)+int(height))
}
