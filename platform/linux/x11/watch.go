//go:build linux

package x11

import (
	"context"
	"fmt"
	"image"
	"reflect"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
)

// changeBuffer holds a burst of repaints for a reader that is briefly busy.
const changeBuffer = 256

// watch follows one window, or every window, for Screen.Watch.
type watch struct {
	d       *Display
	id      platform.WindowID
	changes chan platform.Change
	// dirty says that the scene may have changed. Reading it again tells whether it did, which
	// keeps tooltips and the cursor out.
	dirty   chan struct{}
	windows []platform.Window

	mu      sync.Mutex
	tracked map[xproto.Window]*tracked
}

// tracked is a window whose repaints are reported.
type tracked struct {
	damage damage.Damage
	// offset is its place relative to the watched window.
	offset image.Point
	// made is the request that began the tracking. The server answers it by reporting the
	// whole window, which is no repaint.
	made uint16
}

func (d screen) Watch(ctx context.Context, w platform.Window) (<-chan platform.Change, error) {
	if !d.ext.damage {
		return nil, fmt.Errorf("%w: the X server has no DAMAGE extension", platform.ErrUnsupported)
	}
	return call(ctx, d.Display, func() (<-chan platform.Change, error) {
		if err := d.keepBacking(ctx); err != nil {
			return nil, err
		}
		v := &watch{
			d: d.Display, id: w.ID, tracked: map[xproto.Window]*tracked{},
			changes: make(chan platform.Change, changeBuffer), dirty: make(chan struct{}, 1),
		}
		stop := d.listen(v.handle)
		s, err := d.readScene()
		if err == nil && w.ID != platform.WholeScreen && s.find(w.ID) == nil {
			err = errWindowGone
		}
		if err != nil {
			stop()
			return nil, err
		}
		v.windows = s.windows()
		v.track(s)
		go func() {
			v.run(ctx)
			stop()
			v.track(scene{})
		}()
		return v.changes, d.roundTrip()
	})
}

func (v *watch) run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-v.d.lost:
			return
		case <-v.dirty:
		}
		s, err := v.d.readScene()
		if err != nil {
			return
		}
		v.track(s)
		if windows := s.windows(); !reflect.DeepEqual(windows, v.windows) {
			v.windows = windows
			platform.Offer(v.changes, platform.Change{Kind: platform.WindowsChanged})
		}
	}
}

// track makes the tracked windows those of s that are part of the view.
func (v *watch) track(s scene) {
	wanted := map[xproto.Window]image.Point{}
	main := s.find(v.id)
	for _, f := range s.surfaces {
		switch {
		case f.role == overlay || f.role == tooltip:
		case v.id == platform.WholeScreen:
			wanted[f.top] = f.inside
		case main != nil && (f == main || f.owner == main):
			wanted[f.client] = f.Bounds.Min.Sub(main.Bounds.Min)
		}
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	for w, t := range v.tracked {
		if _, ok := wanted[w]; !ok {
			v.d.dropDamage(t.damage)
			delete(v.tracked, w)
		}
	}
	for w, offset := range wanted {
		if v.tracked[w] == nil {
			v.d.follow(w)
			id, made := v.d.newDamage(w)
			v.tracked[w] = &tracked{damage: id, made: made}
		}
		v.tracked[w].offset = offset
	}
}

func (v *watch) handle(event xgb.Event) {
	switch e := event.(type) {
	case xproto.ConfigureNotifyEvent:
		if !v.d.sameClient(e.Window, v.d.own) {
			platform.Offer(v.dirty, struct{}{})
		}
	case xproto.PropertyNotifyEvent:
		if a := &v.d.atoms; e.Atom == a.name || e.Atom == xproto.AtomWmName || e.Atom == a.state || e.Atom == a.activeWindow || e.Atom == a.clientList {
			platform.Offer(v.dirty, struct{}{})
		}
	case xproto.MapNotifyEvent, xproto.UnmapNotifyEvent, xproto.DestroyNotifyEvent, xproto.FocusInEvent, xproto.FocusOutEvent:
		platform.Offer(v.dirty, struct{}{})
	}
	e, ok := v.d.asDamage(event)
	if !ok {
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if t := v.tracked[xproto.Window(e.Drawable)]; t != nil && t.damage == e.Damage && t.made != e.Sequence {
		area := rectangle(e.Area.X, e.Area.Y, e.Area.Width, e.Area.Height)
		platform.Offer(v.changes, platform.Change{Kind: platform.PixelsChanged, Area: area.Add(t.offset)})
	}
}
