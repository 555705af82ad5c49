package windows

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	sys "golang.org/x/sys/windows"

	"deskhand/platform"
	"deskhand/platform/sprite"
	"deskhand/platform/windows/win32"
)

// prepareProcess can succeed only once. Without DPI awareness, Windows would scale every
// coordinate on a monitor that is not at 100%. Access is denied when a manifest has set it.
var prepareProcess = sync.OnceValue(func() error {
	if win32.SetDPIAwareness(win32.DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) != nil {
		if err := win32.SetDPIAwareness(win32.DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE); err != nil && !errors.Is(err, os.ErrPermission) {
			return fmt.Errorf("%w; deskhand needs Windows 10 version 1703 or later", err)
		}
	}
	return win32.KeepMTA()
})

// Open connects to the desktop of the session that this process runs in.
func Open(ctx context.Context) (platform.Backend, error) {
	var session uint32
	if err := errors.Join(prepareProcess(), sys.ProcessIdToSessionId(uint32(os.Getpid()), &session)); err != nil {
		return platform.Backend{}, err
	}
	if session == 0 {
		return platform.Backend{}, errors.New("services and SSH logins have no desktop; start deskhand from a signed-in user's session")
	}
	limits := []string{"Windows that run as administrator, the lock screen and administrator prompts are out of reach."}
	sources := []source{controls{}}
	if uia, err := openAutomation(ctx); err != nil {
		limits = append(limits, fmt.Sprintf("UI Automation is not available (%v), so only classic controls are listed.", err))
	} else {
		sources = slices.Insert(sources, 0, uia)
	}

	board := &clipboard{}
	var err error
	if board.loop, err = win32.StartLoop(0, board.handle); err != nil {
		return platform.Backend{}, err
	}
	overlay, err := newOverlay()
	if err != nil {
		board.loop.Close()
		return platform.Backend{}, err
	}
	cursor := sprite.NewCursor(func() (sprite.Overlay, error) { return overlay, nil })
	var shown platform.Cursor
	if overlay.loop.Window.ExcludeFromCapture() {
		shown = cursor
	} else {
		limits = append(limits, "There is no agent cursor: before Windows 10 version 2004 it would show in captures.")
	}
	in := &input{clipboard: board, screen: &screen{}}
	return platform.Backend{
		Name:      fmt.Sprintf("session-%d-%s", session, win32.OwnDesktop()),
		Limits:    limits,
		Shortcuts: platform.PCShortcuts,
		Screen:    in.screen,
		Tree:      watchedTree{&tree{sources: sources, enter: enter, isTopLevel: isTopLevel}, board.loop},
		Input:     in,
		Clipboard: board,
		Apps:      apps{},
		Cursor:    shown,
		Close: sync.OnceValue(func() error {
			defer board.loop.Close()
			defer overlay.loop.Close()
			defer cursor.Close()
			return in.Release()
		}),
	}, nil
}

func openAutomation(ctx context.Context) (source, error) {
	return bounded(ctx, shellLimit, func(context.Context) (source, error) {
		a := &automation{topLevelAt: topLevelAt, control: standardControl, hasKeyboard: func(h win32.HWND) bool {
			front := win32.Foreground()
			return front == h || front.Related(win32.GW_OWNER) == h && front.Long(win32.GWL_STYLE)&win32.WS_CAPTION != win32.WS_CAPTION
		}}
		return a, win32.InApartment(win32.COINIT_MULTITHREADED, func() (err error) {
			a.client, err = win32.NewAutomation(cachedProperties)
			return err
		})
	})
}

// enter implements tree.enter.
func enter(w platform.Window, f func(site) error) error {
	h := win32.HWND(w.ID)
	origin, err := originOf(w)
	if err == nil {
		err = checkPrivilege(h)
	}
	if err != nil {
		return err
	}
	// MSAA has no time limit of its own, so a frozen window is not asked.
	if _, err := h.Send(win32.WM_NULL, 0, 0); err != nil {
		return unanswered(h, err)
	}
	s := site{roots: []win32.HWND{h}, origin: origin, view: w.View().Add(origin), dialog: w.Kind == platform.DialogWindow}
	for _, popup := range slices.Backward(w.Popups) {
		s.roots = append(s.roots, win32.HWND(popup.ID))
	}
	return win32.InApartment(win32.COINIT_MULTITHREADED, func() error { return f(s) })
}
