//go:build unix

package macos

import (
	"context"
	"image"
	"slices"
	"time"

	"deskhand/platform"
)

// macOS tells nobody of another application's repaints, so a watch compares. It lasts only as
// long as one action takes to settle.

const (
	// repaintInterval is the rest between captures, each of which takes the system some frames.
	repaintInterval = 100 * time.Millisecond
	// watchBacklog holds more changes than come between two looks at the channel.
	watchBacklog = 64
)

func (s screen) Watch(ctx context.Context, w platform.Window) (<-chan platform.Change, error) {
	sp, err := s.space()
	if err != nil {
		return nil, err
	}
	changes := make(chan platform.Change, watchBacklog)
	go s.watchWindows(ctx, sp, s.arrangement(sp), changes)
	// A window that cannot be captured can still be watched for the rest.
	if s.sys.granted(screenPermission) {
		if _, shots, err := s.shotsOf(ctx, w); err == nil {
			if before, err := s.compose(ctx, sp, w, shots); err == nil {
				go watchPixels(ctx, before, changes, func() (*image.RGBA, error) { return s.compose(ctx, sp, w, shots) })
			}
		}
	}
	return changes, ctx.Err()
}

// arrangement leaves out what changes by itself: status items, such as the clock, and titles.
func (d *desktop) arrangement(sp space) (all []surface) {
	for _, one := range d.visible(sp) {
		if one.layer != kCGStatusWindowLevel {
			all = append(all, surface{number: one.number, frame: one.frame})
		}
	}
	return append(all, surface{pid: d.sys.frontmostApp()})
}

func (d *desktop) watchWindows(ctx context.Context, sp space, before []surface, changes chan<- platform.Change) {
	for pause(ctx, pollInterval) == nil {
		if now := d.arrangement(sp); !slices.Equal(before, now) {
			before = now
			platform.Offer(changes, platform.Change{Kind: platform.WindowsChanged})
		}
	}
}

func watchPixels(ctx context.Context, before *image.RGBA, changes chan<- platform.Change, capture func() (*image.RGBA, error)) {
	for pause(ctx, repaintInterval) == nil {
		now, err := capture()
		if err != nil {
			return
		}
		if area := platform.Repainted(before, now, now.Rect); !area.Empty() {
			platform.Offer(changes, platform.Change{Kind: platform.PixelsChanged, Area: area})
		}
		before = now
	}
}

var notifications = []string{
	"AXValueChanged", "AXFocusedUIElementChanged", "AXCreated", "AXUIElementDestroyed", "AXTitleChanged", "AXLayoutChanged",
	"AXSelectedChildrenChanged", "AXSelectedRowsChanged", "AXRowCountChanged", "AXMenuOpened", "AXMenuClosed", "AXLoadComplete",
}

func (t tree) Watch(ctx context.Context, w platform.Window) (<-chan platform.Change, error) {
	v := t.visit(ctx, w.PID)
	defer v.end()
	changes := make(chan platform.Change, watchBacklog)
	return changes, v.send(func() axError {
		stop, code := t.sys.observe(w.PID, notifications, func() { platform.Offer(changes, platform.Change{Kind: platform.ElementsChanged}) })
		if code == kAXErrorSuccess {
			context.AfterFunc(ctx, stop)
		}
		return code
	})
}
