//go:build unix

package macos

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"deskhand/platform"
)

// The window server knows what is on screen and in what order; only accessibility knows what
// each window is for, and which are minimised. A survey joins the two for one application.

// window is a listed window. Its elements last as long as the visit that found it.
type window struct {
	platform.Window
	// root is 0 when accessibility does not know the window.
	root element
	// record holds root's windowAttributes.
	record record
	// surfaces are the window's own and those that lie on it, menus aside, the topmost first.
	surfaces []surface
	menus    []surface
	// key: its application would send keys here, if it were the active one.
	key bool
}

// survey is an application's windows: those on screen, the topmost first, then the minimised.
type survey struct {
	sp      space
	windows []*window
	bundle  bundle
	// appRecord holds appAttributes.
	appRecord record
	// err says why windows may lack their root.
	err error
}

var (
	appAttributes    = []string{"AXRole", "AXWindows", "AXFocusedWindow", "AXHidden", "AXMenuBar", "AXFrontmost", enhancedInterface}
	windowAttributes = []string{"AXRole", "AXSubrole", "AXTitle", "AXPosition", "AXSize", "AXMinimized", "AXFullScreen", "AXModal", "AXDefaultButton", "AXCloseButton"}
)

// visible gives the surfaces that a person can see, without the cursor's.
func (d *desktop) visible(sp space) []surface {
	return slices.DeleteFunc(d.sys.surfaces(), func(s surface) bool {
		frame := sp.pixels(s.frame)
		// Some applications keep a window of a point or two, to own a status item or a timer.
		return s.pid == d.self || s.alpha == 0 || s.layer < 0 || float64(min(frame.Dx(), frame.Dy())) <= 2*sp.scale
	})
}

func (v *visit) survey(sp space, all []surface) *survey {
	s := &survey{sp: sp, bundle: v.sys.process(v.pid)}
	own := slices.DeleteFunc(slices.Clone(all), func(one surface) bool { return one.pid != v.pid })
	var minimised []*window
	for _, one := range own {
		s.windows = append(s.windows, s.newWindow(v.pid, one))
	}
	if s.bundle != (bundle{}) || slices.ContainsFunc(own, func(one surface) bool { return one.layer < kCGDockWindowLevel }) {
		minimised, s.err = v.identify(s)
	}
	s.attachStrays()
	s.windows = append(s.windows, minimised...)
	return s
}

func (s *survey) newWindow(pid int, one surface) *window {
	w := &window{surfaces: []surface{one}}
	w.ID, w.PID, w.Title = platform.WindowID(one.number), pid, one.title
	w.App = cmp.Or(s.bundle.panelHost(), s.bundle.name, one.owner)
	for _, alias := range []string{s.bundle.id, s.bundle.program} {
		if alias != "" && alias != w.App {
			w.Aliases = append(w.Aliases, alias)
		}
	}
	// A title bar holds the toolbar and the tabs, so it counts as content.
	w.Bounds = s.sp.pixels(one.frame)
	w.Frame = w.Bounds
	switch {
	case one.layer > kCGStatusWindowLevel:
		w.Kind = platform.PopupWindow
	case one.layer >= kCGDockWindowLevel:
		w.Kind = platform.ShellWindow
	}
	return w
}

// identify gives the surfaces their elements, and finds the windows that have no surface.
func (v *visit) identify(s *survey) (minimised []*window, err error) {
	if s.appRecord, err = v.read(v.app, appAttributes...); err != nil {
		return nil, err
	}
	for _, root := range s.appRecord["AXWindows"].elements {
		r, err := v.read(root, windowAttributes...)
		if fatal(err) {
			return minimised, err
		}
		number := v.sys.surfaceOf(root)
		if r.is("AXMinimized") || s.appRecord.is("AXHidden") {
			// One that is still on its way to the Dock has a surface too.
			s.windows = slices.DeleteFunc(s.windows, func(w *window) bool { return w.ID == platform.WindowID(number) })
			if number != 0 {
				w := s.newWindow(v.pid, surface{number: number, frame: r.frame()})
				v.adopt(w, root, r)
				w.State = platform.Minimized
				minimised = append(minimised, w)
			}
		} else if w := s.unclaimed(number, r.frame()); w != nil && err == nil && !isIndicator(r) {
			v.adopt(w, root, r)
		}
	}
	if err := v.identifySheets(s); err != nil {
		return minimised, err
	}
	v.markKey(s)
	return minimised, nil
}

// isIndicator finds the pill that macOS puts on the title bar of a window that is being captured.
// It calls itself a dialog.
func isIndicator(r record) bool {
	return r.text("AXSubrole") == "AXDialog" && !r.is("AXModal") && r.frame().Size.Height <= titleBarHeight
}

// unclaimed finds a surface by its number, or by its frame where the number is unknown.
func (s *survey) unclaimed(number uint32, frame rect) *window {
	for _, w := range s.windows {
		if w.root == 0 && (w.ID == platform.WindowID(number) || number == 0 && w.Bounds == s.sp.pixels(frame)) {
			return w
		}
	}
	return nil
}

func (v *visit) adopt(w *window, root element, r record) {
	w.root, w.record = root, r
	w.Title = cmp.Or(r.text("AXTitle"), w.Title)
	role, subrole := r.text("AXRole"), r.text("AXSubrole")
	w.Modal = r.is("AXModal") || role == "AXSheet"
	switch {
	case v.sys.process(v.pid).panelHost() != "":
		w.Kind, w.Modal = platform.DialogWindow, true
	case w.Modal || role == "AXPopover" || strings.HasSuffix(subrole, "Dialog") || strings.HasSuffix(subrole, "FloatingWindow"):
		if w.Kind != platform.ShellWindow || w.Modal {
			w.Kind = platform.DialogWindow
		}
	case subrole == "AXStandardWindow":
		w.Kind = platform.NormalWindow
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if z, ok := v.zoomed[w.ID]; r.is("AXFullScreen") || ok && z.large == r.frame() {
		w.State = platform.Maximized
	}
}

// identifySheets finds sheets and popovers, which have surfaces but are not among AXWindows.
func (v *visit) identifySheets(s *survey) error {
	unknown := func(w *window) bool { return w.root == 0 && w.Kind == platform.NormalWindow }
	// From the bottom up, since a sheet may have a sheet.
	for i, w := range slices.Backward(s.windows) {
		if unknown(w) {
			root, err := v.enclosing(s.sp.point(centre(w.Bounds)), "AXPopover")
			if err != nil {
				return err
			}
			if r, err := v.readUnlisted(s, root); err == nil {
				v.adopt(w, root, r)
				if below := s.beneath(i); below != nil {
					w.Owner = below.ID
				}
			}
		}
		if w.root == 0 || !slices.ContainsFunc(s.windows[:i], unknown) {
			continue
		}
		children, err := v.read(w.root, "AXChildren")
		for _, child := range children["AXChildren"].elements {
			var r record
			if r, err = v.readUnlisted(s, child); r.text("AXRole") != "AXSheet" {
				continue
			}
			if sheet := cmp.Or(s.unclaimed(v.sys.surfaceOf(child), rect{}), s.unclaimed(0, r.frame())); sheet != nil {
				v.adopt(sheet, child, r)
				sheet.Owner = w.ID
			}
		}
		if fatal(err) {
			return err
		}
	}
	return nil
}

func (v *visit) readUnlisted(s *survey, e element) (record, error) {
	if e == 0 || v.windowOf(s, e) != nil {
		return nil, errElementGone
	}
	return v.read(e, windowAttributes...)
}

func (v *visit) windowOf(s *survey, root element) *window {
	return s.find(func(w *window) bool { return v.same(w.root, root) })
}

func (s *survey) find(match func(*window) bool) *window {
	if i := slices.IndexFunc(s.windows, match); i >= 0 {
		return s.windows[i]
	}
	return nil
}

// beneath gives the topmost known window that the one at an index lies on.
func (s *survey) beneath(i int) *window {
	for _, w := range s.windows[i+1:] {
		if w.root != 0 && w.Bounds.Overlaps(s.windows[i].Bounds) {
			return w
		}
	}
	return nil
}

// markKey follows the focused window to its sheet, which takes the keys in its place.
func (v *visit) markKey(s *survey) {
	key := v.windowOf(s, s.appRecord.element("AXFocusedWindow"))
	if key == nil {
		return
	}
	for _, w := range slices.Backward(s.windows) {
		if w.Modal && w.Owner == key.ID {
			key = w
		}
	}
	key.key = true
}

// attachStrays gives menus, and surfaces that are mere parts of a window, to their windows.
func (s *survey) attachStrays() {
	front := s.find(func(w *window) bool { return w.key })
	if front == nil {
		// With no word from accessibility, the topmost is the best guess.
		front = s.find(func(w *window) bool { return w.Kind == platform.NormalWindow })
		if front != nil && s.appRecord.element("AXFocusedWindow") == 0 {
			front.key = true
		}
	}
	var kept []*window
	for i, w := range s.windows {
		below := s.beneath(i)
		switch one := w.surfaces[0]; {
		case w.root == 0 && one.layer == kCGPopUpMenuWindowLevel && front != nil:
			front.menus = append(front.menus, one)
			front.Popups = append(front.Popups, platform.Popup{ID: w.ID, Bounds: w.Bounds.Sub(front.Bounds.Min)})
			continue
		case w.root != 0 || below == nil || w.key || w.Kind == platform.ShellWindow:
		case w.Bounds.In(below.Bounds):
			below.surfaces = slices.Insert(below.surfaces, len(below.surfaces)-1, one)
			continue
		default:
			w.Kind, w.Owner = platform.PopupWindow, below.ID
		}
		kept = append(kept, w)
	}
	s.windows = kept
}

// own is the surface of the window itself.
func (w *window) own() surface { return w.surfaces[len(w.surfaces)-1] }

// layers are all of the window's surfaces, the topmost first.
func (w *window) layers() []surface { return slices.Concat(w.menus, w.surfaces) }

// has reports whether a surface is one of the window's.
func (w *window) has(number uint32) bool {
	return slices.ContainsFunc(w.layers(), func(one surface) bool { return one.number == number })
}

// menuAreas are the open menus' places on the whole screen, the topmost first.
func (w *window) menuAreas() (areas []image.Rectangle) {
	if w.Kind == platform.PopupWindow && w.own().layer == kCGPopUpMenuWindowLevel {
		return []image.Rectangle{w.Bounds}
	}
	for _, p := range w.Popups {
		areas = append(areas, p.Bounds.Add(w.Bounds.Min))
	}
	return areas
}
