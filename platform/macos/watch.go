//go:build unix

package macos

import (
	"context"
	"image"
	"time"

	"deskhand/platform"
	"deskhand/platform/poll"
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
	poll.Windows(ctx, changes, func() []surface { return s.arrangement(sp) })
	// A window that cannot be captured can still be watched for the rest.
	if s.sys.granted(screenPermission) {
		if _, shots, err := s.shotsOf(ctx, w); err == nil {
			poll.Pixels(ctx, changes, repaintInterval, func() (*image.RGBA, error) { return s.compose(ctx, sp, w, shots) })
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
