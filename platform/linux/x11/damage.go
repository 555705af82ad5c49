//go:build linux

package x11

import (
	"image"
	"slices"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/xproto"
)

// newDamage starts reports of w's repaints. Those that carry the sequence number made are
// from before it returned.
func (d *Display) newDamage(w xproto.Window) (id damage.Damage, made uint16) {
	xid, _ := d.newID() // fails only once the connection has, which the next round trip reports
	made = damage.Create(d.conn, damage.Damage(xid), xproto.Drawable(w), damage.ReportLevelRawRectangles).Sequence
	xproto.NoOperation(d.conn)
	return damage.Damage(xid), made
}

func (d *Display) dropDamage(id damage.Damage) {
	damage.Destroy(d.conn, id)
	d.freeID(uint32(id))
}

func (d *Display) asDamage(event xgb.Event) (damage.NotifyEvent, bool) {
	if e, ok := event.(extensionEvent); ok && d.ext.damage && e[0] == d.ext.damageEvent {
		n := damage.NotifyEventNew(e).(damage.NotifyEvent)
		return n, !d.echoes.caused(n)
	}
	return damage.NotifyEvent{}, false
}

// echoes are the latest requests that moved a cursor off part of a window. The server reports
// what they uncover as damage, though nothing was drawn.
type echoes struct {
	mu     sync.Mutex
	next   uint8
	recent [256]echo
}

type echo struct {
	request uint16
	area    image.Rectangle
}

// uncover makes a request that may uncover an area of the screen, unseen by any watch.
func (d *Display) uncover(area image.Rectangle, request func() *xgb.Cookie) {
	d.echoes.mu.Lock()
	defer d.echoes.mu.Unlock()
	d.echoes.recent[d.echoes.next] = echo{request().Sequence, area}
	d.echoes.next++
	xproto.NoOperation(d.conn) // later events carry this one's number
}

func (e *echoes) caused(n damage.NotifyEvent) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	area := rectangle(n.Geometry.X+n.Area.X, n.Geometry.Y+n.Area.Y, n.Area.Width, n.Area.Height)
	return slices.ContainsFunc(e.recent[:], func(r echo) bool { return r.request == n.Sequence && area.In(r.area) })
}
