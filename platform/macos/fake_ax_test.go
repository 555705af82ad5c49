//go:build unix

package macos

import (
	"slices"
	"sync/atomic"
	"time"
	"unicode/utf16"
)

// fakeNode is an accessible object.
type fakeNode struct {
	serial   uintptr
	values   record
	links    map[string][]*fakeNode
	parent   *fakeNode
	pid      int
	window   *fakeWindow
	writable []string
	offers   []string
	// onPress runs when it is clicked.
	onPress   func()
	performed []string
	dead      bool
	// hangs makes its application miss the time-out for this one object.
	hangs bool
}

// handle is one AXUIElementRef. As on a Mac, each read gives a new one.
type handle struct {
	node  *fakeNode
	count int
}

var serials atomic.Uintptr

func el(role string, frame rect, children ...*fakeNode) *fakeNode {
	n := &fakeNode{serial: serials.Add(1), values: record{}, links: map[string][]*fakeNode{}}
	n.place(frame)
	return n.with("AXRole", role).add(children...)
}

func (n *fakeNode) place(frame rect) {
	n.values["AXPosition"], n.values["AXSize"] = value{kind: pointValue, point: frame.Origin}, value{kind: sizeValue, size: frame.Size}
}

func (n *fakeNode) add(children ...*fakeNode) *fakeNode {
	for _, child := range children {
		child.parent = n
		child.adoptInto(n.pid)
	}
	return n.link("AXChildren", append(n.links["AXChildren"], children...)...)
}

func (n *fakeNode) adoptInto(pid int) {
	n.pid = pid
	for _, child := range n.links["AXChildren"] {
		child.adoptInto(pid)
	}
}

func (n *fakeNode) with(name, text string) *fakeNode { n.values[name] = textOf(text); return n }
func (n *fakeNode) titled(title string) *fakeNode    { return n.with("AXTitle", title) }
func (n *fakeNode) allow(names ...string) *fakeNode  { n.writable = names; return n }
func (n *fakeNode) does(names ...string) *fakeNode   { n.offers = names; return n }

func (n *fakeNode) number(name string, number float64) *fakeNode {
	n.values[name] = value{kind: numberValue, number: number}
	return n
}

func (n *fakeNode) link(name string, to ...*fakeNode) *fakeNode {
	n.links[name] = to
	return n
}

func (m *mac) issue(n *fakeNode) element {
	m.issued++
	m.handles[m.issued] = &handle{n, 1}
	return m.issued
}

func (m *mac) live(e element) *handle {
	if h := m.handles[e]; h != nil {
		return h
	}
	m.t.Errorf("element %d was used after its last release", e)
	return &handle{node: &fakeNode{dead: true}}
}

func (m *mac) retain(e element) { m.do(func() { m.live(e).count++ }) }

func (m *mac) release(e element) {
	m.do(func() {
		h := m.live(e)
		if h.count--; h.count == 0 {
			delete(m.handles, e)
		}
	})
}

func (m *mac) equal(a, b element) bool {
	return under(m, func() bool { return m.live(a).node == m.live(b).node })
}

// hash collides for neighbours, so that equal has to decide.
func (m *mac) hash(e element) uintptr {
	return under(m, func() uintptr { return m.live(e).node.serial / 16 })
}

func (m *mac) pidOf(e element) int { return under(m, func() int { return m.live(e).node.pid }) }

func (m *mac) surfaceOf(e element) (number uint32) {
	m.do(func() {
		for n := m.live(e).node; n != nil && number == 0; n = n.parent {
			if n.window != nil {
				number = n.window.surface.number
			}
		}
	})
	return number
}

func (m *mac) setMessagingTimeout(d time.Duration) { m.timeout = d }

func (m *mac) application(pid int) element {
	return under(m, func() element {
		if app := m.apps[pid]; app != nil {
			return m.issue(app.fakeNode)
		}
		system := el("AXSystemWide", rect{})
		if front := m.apps[m.front]; pid == 0 && front != nil {
			system.link("AXFocusedApplication", front.fakeNode)
		}
		return m.issue(system)
	})
}

// message is a request that the element's application has to answer.
func (m *mac) message(e element, answer func(*fakeNode) axError) axError {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.messages++
	n := m.live(e).node
	switch app := m.apps[n.pid]; {
	case m.denied[accessibilityPermission]:
		return kAXErrorAPIDisabled
	case app != nil && (app.frozen || n.hangs):
		m.mu.Unlock()
		time.Sleep(m.timeout)
		m.mu.Lock()
		return kAXErrorCannotComplete
	case n.dead:
		return kAXErrorInvalidUIElement
	}
	return answer(n)
}

func (m *mac) attributes(e element, names []string) (values []value, code axError) {
	code = m.message(e, func(n *fakeNode) axError {
		for _, name := range names {
			v := n.values[name]
			to, linked := n.links[name]
			if name == "AXParent" && n.parent != nil {
				to, linked = []*fakeNode{n.parent}, true
			}
			if name == "AXFrontmost" {
				v = flag(n.pid == m.front)
			}
			if linked {
				v.kind = elementsValue
			}
			for _, other := range to {
				v.elements = append(v.elements, m.issue(other))
			}
			values = append(values, v)
		}
		return kAXErrorSuccess
	})
	return values, code
}

func (m *mac) settable(e element, name string) (ok bool, code axError) {
	code = m.message(e, func(n *fakeNode) axError { ok = slices.Contains(n.writable, name); return kAXErrorSuccess })
	return ok, code
}

func (m *mac) set(e element, name string, v value) axError {
	return m.message(e, func(n *fakeNode) axError {
		if name == "AXPosition" && m.apps[n.pid].values.is(enhancedInterface) {
			return kAXErrorSuccess // lost in the animation
		}
		n.values[name] = v
		switch {
		case name == "AXFrontmost":
			m.front = n.pid
		case name == "AXFocused":
			m.apps[n.pid].focus(n)
		case name == "AXMain":
			n.parent.link("AXFocusedWindow", n)
		case n.window != nil:
			n.window.surface.frame = n.values.frame()
			if n.window.editor != nil {
				n.window.editor.field.place(n.values.frame())
			}
		case name == "AXSelectedTextRange":
			units, e := n.values["AXValue"].text, n.parent.window.editor
			e.anchor, e.caret = len(utf16.Decode(units[:v.span.Location])), len(utf16.Decode(units[:v.span.Location+v.span.Length]))
		case name == "AXSelectedText":
			n.parent.window.editor.insert(n.values.text(name))
		}
		return kAXErrorSuccess
	})
}

func (m *mac) actions(e element) (names []string, code axError) {
	code = m.message(e, func(n *fakeNode) axError { names = n.offers; return kAXErrorSuccess })
	return names, code
}

func (m *mac) perform(e element, action string) axError {
	return m.message(e, func(n *fakeNode) axError {
		n.performed = append(n.performed, action)
		if action == "AXRaise" {
			m.stack = slices.Insert(slices.DeleteFunc(m.stack, func(w *fakeWindow) bool { return w == n.window }), 0, n.window)
		} else if n.values.text("AXSubrole") == "AXCloseButton" {
			m.remove(n.parent.window)
		} else if n.onPress != nil {
			n.onPress()
		}
		return kAXErrorSuccess
	})
}

func (m *mac) elementAt(app element, p point) (e element, code axError) {
	code = m.message(app, func(n *fakeNode) axError {
		if hit := m.nodeAt(p, n.pid); hit != nil {
			e = m.issue(hit)
			return kAXErrorSuccess
		}
		return kAXErrorAttributeUnsupported
	})
	return e, code
}

func (m *mac) nodeAt(p point, pid int) *fakeNode {
	if w := m.hit(p, pid); w != nil && w.fakeNode != nil {
		return w.innermost(p)
	}
	for _, bar := range m.apps[pid].links["AXMenuBar"] {
		return bar.innermost(p)
	}
	return nil
}

func (n *fakeNode) innermost(p point) *fakeNode {
	for _, child := range n.links["AXChildren"] {
		if hit := child.innermost(p); hit != nil && child.window == nil && child.values.text("AXRole") != "AXMenu" {
			return hit
		}
	}
	if n.values.frame().holds(p) {
		return n
	}
	return nil
}

func (m *mac) observe(pid int, _ []string, changed func()) (func(), axError) {
	m.do(func() { m.watchers[pid] = changed })
	return func() { m.do(func() { delete(m.watchers, pid) }) }, kAXErrorSuccess
}
