//go:build unix

package macos

import (
	"slices"
	"strings"
	"time"
	"unicode/utf16"
)

// layoutOf makes a layout from its characters in the order of their key codes. \x00 is none.
func layoutOf(plain, shifted, command string) map[keystroke]rune {
	keys := map[keystroke]rune{}
	for flags, row := range map[uint64]string{0: plain, kCGEventFlagMaskShift: shifted, kCGEventFlagMaskCommand: command} {
		for code, r := range []rune(row) {
			if r != 0 {
				keys[keystroke{uint16(code), flags}] = r
			}
		}
	}
	return keys
}

func usKeys() map[keystroke]rune {
	const plain = "asdfhgzxcv§bqweryt123465=97-80]ou[ip\rlj'k;\\,/nm.\t `"
	return layoutOf(plain, "ASDFHGZXCV±BQWERYT!@#$^%+(&_*)}OU{IP\rLJ\"K:|<?NM>\t ~", plain)
}

func frenchKeys() map[keystroke]rune {
	const plain = "qsdfhgwxcv@bazeryt&é\"'§(-çè)!à$ou\x00ip\rljùkm\x00;=n,:\t <"
	return layoutOf(plain, "QSDFHGWXCV#BAZERYT123465_97°80*OU\x00IP\rLJ%KM£.+N?/\t >", plain)
}

func (m *mac) layout([]uint64) map[keystroke]rune {
	return under(m, func() map[keystroke]rune { return m.keys })
}
func (m *mac) composing() bool { return under(m, func() bool { return m.ime }) }
func (m *mac) pointer() point  { return under(m, func() point { return m.mouse }) }

func (m *mac) buttonDown() bool { return under(m, func() bool { return m.holding }) }
func (m *mac) pressCount() int  { return under(m, func() int { return m.presses }) }
func (m *mac) keyDown() bool    { return false }
func (m *mac) idleTime() time.Duration {
	return under(m, func() time.Duration { return min(time.Since(m.lastInput), time.Hour) })
}

func (m *mac) post(e event) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.posted = append(m.posted, e); m.denied[accessibilityPermission] {
		return nil // macOS drops it without a word
	}
	pid := e.pid
	if pid == 0 {
		m.lastInput = time.Now()
	}
	if e.kind == kCGEventKeyDown {
		if pid == 0 {
			pid = m.front
		}
		for _, n := range m.apps[pid].links["AXFocusedWindow"] {
			if n.window.editor != nil {
				n.window.editor.key(m, e)
			}
		}
	}
	if e.kind == kCGEventKeyDown || e.kind == kCGEventKeyUp {
		return nil
	}
	if pid != 0 {
		return nil // a mouse event that is posted to a process reaches no view
	}
	switch m.mouse = e.at; e.kind {
	case kCGEventLeftMouseDown:
		if m.presses++; e.number < m.presses {
			return nil
		}
		m.dragging = e.number
	case kCGEventLeftMouseDragged, kCGEventLeftMouseUp:
		if e.number != m.dragging || e.kind == kCGEventLeftMouseDragged && e.moved == (point{}) {
			return nil
		}
	}
	if w := m.hit(e.at, 0); w != nil && w.editor != nil {
		w.editor.mouse(e, w.surface.frame.Origin)
	} else if n := m.nodeAt(e.at, m.front); e.kind == kCGEventLeftMouseUp && n != nil && n.onPress != nil {
		n.onPress()
	}
	return nil
}

// editor is a text field with a glyph every 10 by 16 points.
type editor struct {
	field         *fakeNode
	text          []rune
	anchor, caret int
}

func (m *mac) editor(title string) *fakeWindow {
	app, frame := m.launch("Editor", "org.example.editor"), box(50, 50, 300, 200)
	field := el("AXTextArea", frame).allow("AXValue", "AXSelectedText", "AXSelectedTextRange")
	w := m.window(app, title, frame, field)
	w.editor = &editor{field: field}
	app.link("AXFocusedUIElement", field)
	return w
}

func (e *editor) insert(s string) {
	from, to := min(e.anchor, e.caret), max(e.anchor, e.caret)
	e.text = slices.Replace(e.text, from, to, []rune(s)...)
	e.caret = from + len([]rune(s))
	e.anchor = e.caret
	e.field.with("AXValue", string(e.text))
}

func (e *editor) key(m *mac, press event) {
	character := string(m.keys[keystroke{press.key, press.flags & kCGEventFlagMaskShift}])
	moveTo := func(i int) {
		if e.caret = min(max(i, 0), len(e.text)); press.flags&kCGEventFlagMaskShift == 0 {
			e.anchor = e.caret
		}
	}
	erase := func(step int) {
		if e.anchor == e.caret {
			e.anchor = min(max(e.caret+step, 0), len(e.text))
		}
		e.insert("")
	}
	special := map[uint16]func(){
		0x24: func() { e.insert("\n") }, 0x33: func() { erase(-1) }, 0x75: func() { erase(1) },
		0x7B: func() { moveTo(e.caret - 1) }, 0x73: func() { moveTo(0) }, 0x77: func() { moveTo(len(e.text)) },
	}
	switch shortcut := press.flags&(kCGEventFlagMaskControl|kCGEventFlagMaskCommand) != 0; {
	case shortcut && character == "a":
		e.anchor, e.caret = 0, len(e.text)
	case shortcut && character == "v":
		e.insert(m.fetchText())
	case shortcut && character == "x":
		m.copyText(string(e.text[min(e.anchor, e.caret):max(e.anchor, e.caret)]))
		e.insert("")
	case shortcut:
	case special[press.key] != nil:
		special[press.key]()
	case m.ime && character != "\x00":
		e.insert("啊")
	case len(press.text) > 0:
		e.insert(string(utf16.Decode(press.text)))
	case character != "\x00":
		e.insert(character)
	}
}

func (e *editor) mouse(press event, origin point) {
	row, column, at := int(press.at.Y-origin.Y)/16, int(press.at.X-origin.X+5)/10, 0
	for i, line := range strings.Split(string(e.text), "\n") {
		if i == row {
			at += min(column, len([]rune(line)))
			break
		}
		at += len([]rune(line)) + 1
	}
	switch at = min(at, len(e.text)); press.kind {
	case kCGEventLeftMouseDown:
		e.anchor, e.caret = at, at
	case kCGEventLeftMouseDragged:
		e.caret = at
	}
}

func (e *editor) glyphs(origin point) (all []rect) {
	if e == nil {
		return nil
	}
	for row, line := range strings.Split(string(e.text), "\n") {
		for column := range []rune(line) {
			all = append(all, box(origin.X+10*float64(column), origin.Y+16*float64(row), 6, 10))
		}
	}
	return all
}
