package windows

import (
	"context"
	"image"
	"slices"
	"time"

	"deskhand/platform"
	"deskhand/platform/poll"
	"deskhand/platform/windows/win32"
)

const (
	// watchInterval is a frame at 60 Hz. Windows does not say what was repainted, so while an
	// action is being watched, its window is captured and compared.
	watchInterval = 16 * time.Millisecond
	// watchBacklog is seconds of changes; more would tell the reader nothing new.
	watchBacklog = 256
)

func (s *screen) Watch(ctx context.Context, w platform.Window) (<-chan platform.Change, error) {
	if _, err := originOf(w); err != nil {
		return nil, err
	}
	changes := make(chan platform.Change, watchBacklog)
	poll.Windows(ctx, changes, s.arrangement)
	capturer := s.capturer(ctx)
	poll.Pixels(ctx, changes, watchInterval, func() (*image.RGBA, error) {
		now, current := s.stack(), w
		now.windows = slices.DeleteFunc(now.windows, topLevel.decoration)
		if t, found := now.find(win32.HWND(w.ID)); found {
			current = now.describe(t)
		}
		return capturer.capture(now, current)
	})
	return changes, nil
}

// arrangement has the foreground window, then each window's place, without the titles.
func (s *screen) arrangement() []topLevel {
	now := s.stack()
	all := []topLevel{{handle: now.foreground}}
	for _, t := range slices.DeleteFunc(now.windows, topLevel.decoration) {
		all = append(all, topLevel{handle: t.handle, frame: t.frame})
	}
	return all
}

// watchedTree adds WinEvents to a tree.
type watchedTree struct {
	*tree
	loop *win32.Loop
}

func (t watchedTree) Watch(ctx context.Context, w platform.Window) (<-chan platform.Change, error) {
	if w.PID == 0 {
		return nil, errNoTree
	}
	changes := make(chan platform.Change, watchBacklog)
	unhook, err := t.loop.Hook(win32.EVENT_OBJECT_CREATE, win32.EVENT_OBJECT_VALUECHANGE, uint32(w.PID), func(_ win32.HWND, object int32) {
		if object != win32.OBJID_CARET && object != win32.OBJID_CURSOR {
			platform.Offer(changes, platform.Change{Kind: platform.ElementsChanged})
		}
	})
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, unhook)
	return changes, nil
}
