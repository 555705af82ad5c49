package windows

import (
	"context"
	"image"
	"slices"
	"time"

	"deskhand/platform"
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
	lens := s.camera(ctx)
	look := func() (stack, *image.RGBA) {
		now := s.stack()
		now.windows = slices.DeleteFunc(now.windows, topLevel.decoration)
		current := w
		if t, found := now.find(win32.HWND(w.ID)); found {
			current = now.describe(t)
		}
		pixels, _ := lens.capture(now, current) // while it cannot be seen, only the windows are watched
		return now, pixels
	}
	changes := make(chan platform.Change, watchBacklog)
	before, pixelsBefore := look()
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(watchInterval):
			}
			now, pixels := look()
			if now.foreground != before.foreground || !slices.EqualFunc(now.windows, before.windows, func(a, b topLevel) bool {
				return a.handle == b.handle && a.frame == b.frame
			}) {
				platform.Offer(changes, platform.Change{Kind: platform.WindowsChanged})
			}
			if pixels != nil && pixelsBefore != nil {
				if area := platform.Repainted(pixelsBefore, pixels, pixels.Rect); !area.Empty() {
					platform.Offer(changes, platform.Change{Kind: platform.PixelsChanged, Area: area})
				}
			}
			before, pixelsBefore = now, pixels
		}
	}()
	return changes, nil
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
