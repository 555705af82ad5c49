package windows

import (
	"image"
	"slices"
	"strings"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

// Window classes that mean something by themselves.
const (
	dialogClass = "#32770"
	menuClass   = "#32768"
)

var (
	menuClasses       = []string{menuClass, "ComboLBox"}
	decorationClasses = []string{"tooltips_class32", "SysShadow", "MSO_BORDEREFFECT_WINDOW_CLASS", win32.LoopClass}
	wallpaperClasses  = []string{"Progman", "WorkerW"}
	taskbarClasses    = []string{"Shell_TrayWnd", "Shell_SecondaryTrayWnd"}
)

// topLevel is a visible top-level window as Windows describes it, in screen coordinates.
type topLevel struct {
	handle win32.HWND
	// owner is the window that it belongs to; for a menu, the one that opened it.
	owner          win32.HWND
	thread         uint32
	program        program
	class, title   string
	style, exStyle uint32
	content, frame image.Rectangle
}

// program is who is behind a window.
type program struct {
	pid                        uint32
	path, description, storeID string
}

// stack is the desktop at one moment.
type stack struct {
	// screen is the box round all monitors; its corner is 0,0 to callers.
	screen     image.Rectangle
	foreground win32.HWND
	// windows has the topmost first.
	windows []topLevel
}

func (t topLevel) minimized() bool { return t.style&win32.WS_MINIMIZE != 0 }

func (t topLevel) state() platform.WindowState {
	switch {
	case t.minimized():
		return platform.Minimized
	case t.style&win32.WS_MAXIMIZE != 0:
		return platform.Maximized
	}
	return platform.Restored
}

// decoration is a tooltip, a shadow, or an overlay that clicks pass through.
func (t topLevel) decoration() bool {
	const clickThrough = win32.WS_EX_LAYERED | win32.WS_EX_TRANSPARENT
	return t.exStyle&clickThrough == clickThrough || slices.Contains(decorationClasses, t.class)
}

// popup tells menus and drop-downs from real windows. Toolkits that draw their own make
// them without a caption, and keep them off the taskbar.
func (t topLevel) popup() bool {
	if slices.Contains(menuClasses, t.class) {
		return true
	}
	plain := t.style&win32.WS_CAPTION != win32.WS_CAPTION && t.style&(win32.WS_SYSMENU|win32.WS_THICKFRAME) == 0
	return plain && !t.shell() && t.class != dialogClass && t.exStyle&win32.WS_EX_APPWINDOW == 0 &&
		t.exStyle&(win32.WS_EX_TOOLWINDOW|win32.WS_EX_NOACTIVATE) != 0
}

func (t topLevel) shell() bool {
	return slices.Contains(wallpaperClasses, t.class) || slices.Contains(taskbarClasses, t.class)
}

func (s stack) find(h win32.HWND) (topLevel, bool) {
	i := slices.IndexFunc(s.windows, func(t topLevel) bool { return t.handle == h })
	if i < 0 {
		return topLevel{}, false
	}
	return s.windows[i], true
}

// home is the window that t counts as: its owner if it is a pop-up that has one, else itself.
func (s stack) home(t topLevel) win32.HWND {
	if !t.popup() {
		return t.handle
	}
	owner, found := s.find(t.owner)
	for range s.windows { // a submenu's owner is a menu; the bound guards against a ring
		if !found || !owner.popup() {
			break
		}
		owner, found = s.find(owner.owner)
	}
	if found && !owner.popup() {
		return owner.handle
	}
	for _, other := range s.windows {
		if other.thread == t.thread && !other.popup() && !other.decoration() && !other.minimized() {
			return other.handle
		}
	}
	return t.handle
}

// idOf names the window that input to h reaches.
func (s stack) idOf(h win32.HWND) platform.WindowID {
	t, found := s.find(h)
	if !found || slices.Contains(wallpaperClasses, t.class) {
		return platform.WholeScreen
	}
	return platform.WindowID(s.home(t))
}

func (s stack) whole() platform.Window {
	bounds := image.Rectangle{Max: s.screen.Size()}
	return platform.Window{ID: platform.WholeScreen, Bounds: bounds, Frame: bounds}
}

func (s stack) list() []platform.Window {
	var shown, minimized []platform.Window
	for _, t := range s.windows {
		switch {
		case t.decoration() || t.content.Empty() || s.home(t) != t.handle:
		case t.minimized():
			minimized = append(minimized, s.describe(t))
		default:
			shown = append(shown, s.describe(t))
		}
	}
	return append(shown, minimized...)
}

func (s stack) describe(t topLevel) platform.Window {
	w := platform.Window{
		ID:     platform.WindowID(t.handle),
		PID:    int(t.program.pid),
		App:    programName(t.program.path),
		Title:  t.title,
		State:  t.state(),
		Bounds: t.content.Sub(s.screen.Min),
		Frame:  t.frame.Sub(s.screen.Min),
	}
	for _, alias := range []string{fileName(t.program.path), t.program.description, t.program.storeID, t.class} {
		if alias != "" && alias != dialogClass && alias != frameClass {
			w.Aliases = append(w.Aliases, alias)
		}
	}
	if front, found := s.find(s.foreground); found {
		w.Focused = s.home(front) == t.handle && !t.minimized()
	}
	owner, owned := s.find(t.owner)
	switch {
	case t.shell():
		w.Kind = platform.ShellWindow
	case t.popup():
		w.Kind = platform.PopupWindow
	case owned || t.class == dialogClass || t.exStyle&win32.WS_EX_DLGMODALFRAME != 0:
		w.Kind = platform.DialogWindow
	}
	if owned {
		w.Owner, w.Modal = platform.WindowID(owner.handle), owner.style&win32.WS_DISABLED != 0
	}
	for _, p := range s.popupsOf(t) {
		w.Popups = append(w.Popups, platform.Popup{ID: platform.WindowID(p.handle), Bounds: p.frame.Sub(t.content.Min)})
	}
	return w
}

func (s stack) popupsOf(t topLevel) []topLevel {
	var popups []topLevel
	for _, p := range s.windows {
		if p.handle != t.handle && !p.decoration() && !p.frame.Empty() && s.home(p) == t.handle {
			popups = append(popups, p)
		}
	}
	return popups
}

// fileName is the last part of a Windows path, on whatever system this runs.
func fileName(path string) string { return path[strings.LastIndexAny(path, `\/`)+1:] }

// programName gives "notepad" for C:\Windows\Notepad.exe.
func programName(path string) string {
	return strings.TrimSuffix(strings.ToLower(fileName(path)), ".exe")
}
