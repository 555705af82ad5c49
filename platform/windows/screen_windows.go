package windows

import (
	"context"
	"fmt"
	"image"
	"slices"
	"sync"
	"time"

	"deskhand/platform"
	"deskhand/platform/poll"
	"deskhand/platform/windows/win32"
)

const (
	// arrangeLimit is how long a window gets to come forward, move or change state.
	arrangeLimit = 2 * time.Second
	// printLimit leaves time to try again in front, within what a frozen application may cost.
	printLimit = time.Second
)

// screen implements platform.Screen.
type screen struct {
	// descriptions holds FileDescription by path, since it reads the file.
	descriptions sync.Map
	storeApps    storeApps
}

func (s *screen) stack() stack {
	now := stack{screen: win32.VirtualScreen(), foreground: win32.Foreground()}
	programs, seen := map[uint32]program{0: {}}, map[win32.HWND]bool{}
	read := func(handles []win32.HWND) (windows []topLevel) {
		for _, h := range handles {
			if seen[h] {
				continue
			}
			if seen[h] = true; !h.Visible() || h.Cloaked() || h.Class() == win32.LoopClass {
				continue
			}
			t, pid := readTopLevel(h), processBehind(h)
			if _, known := programs[pid]; !known {
				programs[pid] = s.program(pid)
			}
			t.program = programs[pid]
			windows = append(windows, t)
		}
		return windows
	}
	now.windows = read(win32.TopLevel())
	now = now.withUnlisted(read(append(win32.EveryTopLevel(), now.foreground)), topLevelAt)
	s.storeApps.name(now.windows)
	return now
}

func readTopLevel(h win32.HWND) topLevel {
	t := topLevel{
		handle: h, owner: h.Related(win32.GW_OWNER), class: h.Class(), title: h.Title(),
		style: h.Long(win32.GWL_STYLE), exStyle: h.Long(win32.GWL_EXSTYLE), content: contentOf(h), frame: h.Frame(),
	}
	if t.minimized() {
		t.content, t.frame = h.NormalRect(), h.NormalRect()
	}
	if t.class == menuClass {
		t.owner = h.ThreadInfo().HwndMenuOwner.Ancestor(win32.GA_ROOT)
	}
	t.thread, _ = h.Creator()
	return t
}

// processBehind looks through a Store app's frame. It is 0 for one that has no app in it.
func processBehind(h win32.HWND) uint32 {
	if h.Class() == frameClass {
		children := h.Children()
		i := slices.IndexFunc(children, func(child win32.HWND) bool { return child.Class() == "Windows.UI.Core.CoreWindow" })
		if i < 0 {
			return 0
		}
		h = children[i]
	}
	_, pid := h.Creator()
	return pid
}

func (s *screen) program(pid uint32) program {
	p := program{pid: pid}
	p.path, p.storeID = win32.Program(pid)
	description, known := s.descriptions.Load(p.path)
	if !known {
		description = win32.FileDescription(p.path)
		s.descriptions.Store(p.path, description)
	}
	p.description = description.(string)
	return p
}

func (s *screen) Windows(ctx context.Context) ([]platform.Window, error) {
	if err := checkDesktop(); err != nil {
		return nil, err
	}
	return s.stack().list(), ctx.Err()
}

func (s *screen) Whole(ctx context.Context) (platform.Window, error) {
	return stack{screen: win32.VirtualScreen()}.whole(), ctx.Err()
}

func (s *screen) WindowAt(_ context.Context, w platform.Window, p image.Point) (platform.WindowID, error) {
	origin, err := originOf(w)
	if err != nil {
		return 0, err
	}
	return s.stack().idOf(topLevelAt(p.Add(origin))), nil
}

func (s *screen) Capture(ctx context.Context, w platform.Window) (*image.RGBA, error) {
	if err := checkDesktop(); err != nil {
		return nil, err
	}
	return s.capturer(ctx).capture(s.stack(), w)
}

func (s *screen) capturer(ctx context.Context) capturer {
	return capturer{
		screen: win32.CopyScreen,
		print: func(h win32.HWND) (*image.RGBA, error) {
			if h.Hung() {
				return nil, platform.ErrFrozen
			}
			return bounded(ctx, printLimit, func(context.Context) (*image.RGBA, error) { return h.Print() })
		},
	}
}

func stateOf(h win32.HWND) platform.WindowState {
	return topLevel{style: h.Long(win32.GWL_STYLE)}.state()
}

// foregroundHold is how long a window must stay in front to count as activated. The one that had
// the foreground may take it back once, as a change of state that was under way completes.
const foregroundHold = 200 * time.Millisecond

func takeForeground(ctx context.Context, h win32.HWND) {
	if stateOf(h) == platform.Minimized {
		h.Show(win32.SW_RESTORE)
	}
	// Only the process that sent the last input, or one that shares the foreground's input,
	// may give the foreground away.
	_ = sendMouse(win32.MOUSEINPUT{})
	if front := win32.Foreground(); !h.SetForeground() && !front.Hung() {
		_, _ = bounded(ctx, arrangeLimit, func(context.Context) (bool, error) {
			return true, front.SharingInput(func() { h.SetForeground() })
		})
	}
}

func (s *screen) Activate(ctx context.Context, w platform.Window) error {
	if w.ID == platform.WholeScreen {
		return checkDesktop()
	}
	h, err := manageable(w)
	if err != nil {
		return err
	}
	if h.Hung() {
		return errFrozen
	}
	inFront := func() bool {
		front := win32.Foreground()
		return stateOf(h) != platform.Minimized && (front == h || s.stack().idOf(front) == w.ID)
	}
	if inFront() {
		return s.raise(ctx, h)
	}
	var asked, since time.Time
	if !poll.True(ctx, arrangeLimit, func() bool {
		if !inFront() {
			if since = (time.Time{}); time.Since(asked) > foregroundHold {
				asked = time.Now()
				takeForeground(ctx, h)
			}
		} else if since.IsZero() {
			since = time.Now()
		}
		return !since.IsZero() && time.Since(since) >= foregroundHold
	}) {
		return fmt.Errorf("the window is %w, and Windows would not bring it to the front; close any open menu or dialog, then try again", platform.ErrCovered)
	}
	return s.raise(ctx, h)
}

// raise waits for the stacking order, which the window's own thread changes some time after
// it gets the keyboard. What stays above it after that is for WindowAt and Capture to report.
func (s *screen) raise(ctx context.Context, h win32.HWND) error {
	onTop := func() bool {
		now := s.stack()
		now.windows = slices.DeleteFunc(now.windows, func(t topLevel) bool {
			return t.handle != h && (t.exStyle&win32.WS_EX_TOPMOST != 0 || t.owner == h)
		})
		t, _ := now.find(h)
		_, covered := now.covering(t, t.content)
		return !covered
	}
	if onTop() {
		return nil
	}
	err := h.Place(0, image.Rectangle{}, win32.SWP_NOMOVE|win32.SWP_NOSIZE|win32.SWP_ASYNCWINDOWPOS)
	poll.True(ctx, arrangeLimit/2, onTop)
	return err
}

func (s *screen) SetBounds(ctx context.Context, w platform.Window, r image.Rectangle) error {
	if err := s.SetState(ctx, w, platform.Restored); err != nil {
		return err
	}
	h := win32.HWND(w.ID)
	r = r.Add(win32.VirtualScreen().Min)
	// The borders change with the monitor's DPI, and a menu bar may wrap: a second go corrects for both.
	for range 2 {
		outer, content := h.Rect(), contentOf(h)
		if content == r {
			break
		}
		want := image.Rectangle{Min: r.Min.Add(outer.Min.Sub(content.Min)), Max: r.Max.Add(outer.Max.Sub(content.Max))}
		if err := h.Place(0, want, win32.SWP_NOZORDER|win32.SWP_NOACTIVATE|win32.SWP_ASYNCWINDOWPOS); err != nil {
			return err
		}
		// A window may decline a size; the caller reads back what it got.
		poll.True(ctx, arrangeLimit/4, func() bool { return h.Rect() != outer })
	}
	return ctx.Err()
}

func (s *screen) SetState(ctx context.Context, w platform.Window, state platform.WindowState) error {
	h, err := manageable(w)
	if err != nil {
		return err
	}
	command := [...]uintptr{platform.Restored: win32.SW_RESTORE, platform.Minimized: win32.SW_MINIMIZE, platform.Maximized: win32.SW_MAXIMIZE}[state]
	// A window that was minimised while maximised takes two restores.
	for range 2 {
		before := stateOf(h)
		if before == state {
			break
		}
		h.Show(command)
		if !poll.True(ctx, arrangeLimit, func() bool { return stateOf(h) != before }) {
			return errFrozen
		}
	}
	return nil
}

func (s *screen) CloseWindow(_ context.Context, w platform.Window) error {
	h, err := manageable(w)
	if err != nil {
		return err
	}
	if h.Long(win32.GWL_STYLE)&win32.WS_DISABLED != 0 {
		return fmt.Errorf("the window is %w by a dialog; answer that first", platform.ErrCovered)
	}
	return h.Post(win32.WM_SYSCOMMAND, win32.SC_CLOSE, 0)
}

func manageable(w platform.Window) (win32.HWND, error) {
	if w.ID == platform.WholeScreen {
		return 0, fmt.Errorf("arranging the whole screen is %w; name a window", platform.ErrUnsupported)
	}
	h := win32.HWND(w.ID)
	if !h.Visible() { // closing, or hidden in the notification area
		return 0, errWindowGone
	}
	return h, checkReach(h)
}

// Sync has nothing to go on: a window answers sent messages ahead of its queued input.
func (s *screen) Sync(context.Context, platform.Window) error {
	return fmt.Errorf("knowing when input has been read is %w on Windows", platform.ErrUnsupported)
}
