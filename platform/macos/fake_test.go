//go:build unix

package macos

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"maps"
	"os"
	"slices"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"deskhand/internal/wait"
	"deskhand/platform"
)

// mac is a fake system. It behaves as Apple's documentation and other projects' reports say, which is all that it proves.
type mac struct {
	t *testing.T
	// mu guards everything, also in nodes and windows.
	mu sync.Mutex

	screens []display
	denied  map[permission]bool
	asked   []permission
	locked  bool
	timeout time.Duration

	apps  map[int]*fakeApp
	front int
	// stack is the topmost first.
	stack   []*fakeWindow
	numbers uint32
	overlay *rect

	handles  map[element]*handle
	issued   element
	messages int
	watchers map[int]func()

	keys   map[keystroke]rune
	ime    bool
	mouse  point
	posted []event
	// lastInput is anybody's, and holding says that a person holds a button.
	lastInput time.Time
	holding   bool
	// presses counts everybody's, and dragging is the number of the last.
	presses, dragging int

	// capturing counts the captures under way, and otherCapturer is another process that has made one.
	capturing     int
	otherCapturer bool
	captureTakes  time.Duration

	board   []pasteboardItem
	changes int
	fetch   func()
	bundles map[string]bundle
}

type fakeApp struct {
	*fakeNode
	bundle bundle
	frozen bool
}

type fakeWindow struct {
	*fakeNode
	surface surface
	colour  color.RGBA
	// hollow lets clicks through, as most of the Dock's window does.
	hollow bool
	editor *editor
}

func newMac(t *testing.T, scale float64) *mac {
	return &mac{
		t: t, denied: map[permission]bool{}, apps: map[int]*fakeApp{}, handles: map[element]*handle{}, watchers: map[int]func(){}, keys: usKeys(),
		screens: []display{{id: 1, frame: box(0, 0, 1200, 800), usable: box(0, 24, 1200, 716), scale: scale}},
	}
}

// open also checks, when the test ends, that nothing is left retained or held down.
func (m *mac) open() platform.Backend {
	b, err := open(m)
	must(m.t, err)
	m.t.Cleanup(func() {
		must(m.t, b.Close())
		m.do(func() {
			if len(m.handles) > 0 || m.overlay != nil {
				m.t.Errorf("after Close, %d elements are retained and the overlay is at %v", len(m.handles), m.overlay)
			}
		})
	})
	return b
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func box(x, y, width, height float64) rect { return rect{point{x, y}, size{width, height}} }

func (r rect) holds(p point) bool {
	return p.X >= r.Origin.X && p.Y >= r.Origin.Y && p.X < r.Origin.X+r.Size.Width && p.Y < r.Origin.Y+r.Size.Height
}

func (m *mac) do(f func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	f()
}

func under[T any](m *mac, f func() T) T {
	m.mu.Lock()
	defer m.mu.Unlock()
	return f()
}

func (m *mac) launch(name, id string) *fakeApp {
	app := &fakeApp{fakeNode: el("AXApplication", rect{}).allow("AXFrontmost", "AXHidden"), bundle: bundle{id, name, name + "-bin"}}
	app.pid = 5_000_000 + len(m.apps) // above any real one, which the guards might take for their host
	m.apps[app.pid], m.front = app, app.pid
	return app
}

func (app *fakeApp) focus(n *fakeNode) {
	for _, old := range app.links["AXFocusedUIElement"] {
		old.values["AXFocused"] = flag(false)
	}
	n.values["AXFocused"] = flag(true)
	app.link("AXFocusedUIElement", n)
}

// show puts a surface on top. n is nil for one that accessibility does not know.
func (m *mac) show(app *fakeApp, layer int, frame rect, n *fakeNode) *fakeWindow {
	m.numbers++
	w := &fakeWindow{fakeNode: n, colour: color.RGBA{255, 255, 255, 255}, surface: surface{number: m.numbers, pid: app.pid, owner: app.bundle.name, frame: frame, layer: layer, alpha: 1}}
	if n != nil {
		n.window = w
		n.adoptInto(app.pid)
	}
	m.stack = slices.Insert(m.stack, 0, w)
	return w
}

func (m *mac) window(app *fakeApp, title string, frame rect, children ...*fakeNode) *fakeWindow {
	closer := el("AXButton", rect{}).with("AXSubrole", "AXCloseButton").does("AXPress")
	n := el("AXWindow", frame, children...).with("AXSubrole", "AXStandardWindow").with("AXTitle", title).
		allow("AXPosition", "AXSize", "AXMinimized", "AXMain").does("AXRaise").link("AXCloseButton", closer)
	n.parent, closer.parent, closer.pid = app.fakeNode, n, app.pid
	app.link("AXWindows", append(app.links["AXWindows"], n)...).link("AXFocusedWindow", n)
	return m.show(app, 0, frame, n)
}

func (m *mac) remove(w *fakeWindow) {
	m.stack = slices.DeleteFunc(m.stack, func(other *fakeWindow) bool { return other == w })
	app := m.apps[w.surface.pid]
	app.links["AXWindows"] = slices.DeleteFunc(app.links["AXWindows"], func(n *fakeNode) bool { return n == w.fakeNode })
}

func (m *mac) granted(p permission) bool { return under(m, func() bool { return !m.denied[p] }) }
func (m *mac) request(p permission)      { m.do(func() { m.asked = append(m.asked, p) }) }
func (m *mac) screenLocked() bool        { return under(m, func() bool { return m.locked }) }
func (m *mac) displays() []display       { return under(m, func() []display { return m.screens }) }
func (m *mac) frontmostApp() int         { return under(m, func() int { return m.front }) }
func (m *mac) bundleAt(p string) bundle  { return m.bundles[p] }
func (m *mac) dockApps() []int {
	return under(m, func() []int { return slices.Collect(maps.Keys(m.apps)) })
}

func (m *mac) process(pid int) (b bundle) {
	m.do(func() {
		if app := m.apps[pid]; app != nil {
			b = app.bundle
		}
	})
	return b
}

func (m *mac) shown() []*fakeWindow {
	return slices.DeleteFunc(slices.Clone(m.stack), func(w *fakeWindow) bool {
		return w.fakeNode != nil && w.values.is("AXMinimized") || m.apps[w.surface.pid].values.is("AXHidden")
	})
}

func (m *mac) surfaces() (all []surface) {
	m.do(func() {
		if m.overlay != nil {
			all = append(all, surface{number: 9999, pid: os.Getpid(), frame: *m.overlay, layer: 1000, alpha: 1})
		}
		for _, w := range m.shown() {
			all = append(all, w.surface)
		}
	})
	return all
}

// hit gives the topmost window at p, of one process or of any.
func (m *mac) hit(p point, pid int) *fakeWindow {
	for _, w := range m.shown() {
		if w.surface.frame.holds(p) && !w.hollow && (pid == 0 || pid == w.surface.pid) {
			return w
		}
	}
	return nil
}

func (m *mac) surfaceAt(p point) (number uint32) {
	m.do(func() {
		if w := m.hit(p, 0); w != nil {
			number = w.surface.number
		}
	})
	return number
}

func (m *mac) showOverlay(picture *image.RGBA, frame rect) {
	m.do(func() {
		if m.overlay = nil; picture != nil {
			m.overlay = &frame
		}
	})
}

func (m *mac) mayCapture() bool { return !m.otherCapturer }

func (m *mac) captureByTool(_ context.Context, s shot) (*image.RGBA, error) {
	return m.draw([]shot{s})[0], nil
}

func (m *mac) capture(ctx context.Context, shots []shot) ([]*image.RGBA, error) {
	takes := m.captureTakes
	m.do(func() {
		if m.capturing++; m.capturing > 1 || m.otherCapturer {
			takes = time.Hour
		}
	})
	defer m.do(func() { m.capturing-- })
	if wait.Sleep(ctx, takes) != nil {
		return nil, context.Cause(ctx)
	}
	return m.draw(shots), nil
}

func (m *mac) draw(shots []shot) (pictures []*image.RGBA) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range shots {
		picture := image.NewRGBA(image.Rectangle{Max: s.size})
		sp := space{origin: s.frame.Origin, scale: float64(s.size.X) / s.frame.Size.Width}
		fill := func(r rect, c color.RGBA) {
			draw.Draw(picture, sp.pixels(r), image.NewUniform(c), image.Point{}, draw.Src)
		}
		if s.surface == 0 {
			fill(s.frame, color.RGBA{0, 0, 90, 255})
		}
		for _, w := range slices.Backward(m.shown()) {
			if w.surface.number == s.surface {
				sp.origin = w.surface.frame.Origin
			} else if s.surface != 0 || w.hollow {
				continue
			}
			fill(w.surface.frame, w.colour)
			for _, glyph := range w.editor.glyphs(w.surface.frame.Origin) {
				fill(glyph, color.RGBA{A: 255})
			}
		}
		pictures = append(pictures, picture)
	}
	return pictures
}

func (m *mac) changeCount() int { return under(m, func() int { return m.changes }) }

func (m *mac) pasteboardItems() []pasteboardItem {
	return under(m, func() []pasteboardItem { return m.board })
}

func (m *mac) pasteboardText() []uint16 { return utf16.Encode([]rune(under(m, m.fetchText))) }

func (m *mac) fetchText() string {
	if m.fetch != nil {
		m.fetch()
		m.fetch = nil
	}
	for _, one := range slices.Concat(m.board...) {
		if one.uti == plainText {
			return string(one.data)
		}
	}
	return ""
}

func (m *mac) copyText(text string) {
	m.board, m.changes = []pasteboardItem{{{plainText, []byte(text)}}}, m.changes+1
}

func (m *mac) setPasteboard(items []pasteboardItem) bool {
	m.do(func() { m.board, m.changes, m.fetch = items, m.changes+1, nil })
	return true
}

func (m *mac) promiseText(text string) <-chan struct{} {
	fetched := make(chan struct{})
	m.do(func() {
		m.copyText(text)
		m.fetch = func() { close(fetched) }
	})
	return fetched
}
