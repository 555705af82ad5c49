//go:build linux

package atspi

import (
	"context"
	"fmt"
	"image"
	"time"

	"golang.org/x/sync/semaphore"

	"deskhand/platform/linux/atspi/wire"
)

// app is one application on the bus. Each has its own connection and its own lock, so one
// that is frozen holds up no other.
type app struct {
	id, name string
	pid      int
	bus      string

	lock *semaphore.Weighted
	conn *wire.Conn
	// introduced: toolkit is known, and conn is the application's own socket if it has one.
	introduced  bool
	destination string
	toolkit     toolkit
	traits
	// scale is the last that a window was seen to have.
	scale float64
	// awake: a browser has had time to publish its pages.
	awake    bool
	cells    cellObjects
	selected selected
	trail    trail
	// formulaBars has the bar of each sheet, by the sheet's path.
	formulaBars map[string]formulaBar
	// containsNothing: it denies that even a window which shows contains its own centre.
	containsNothing bool
	// filled has the part of a widget that its children take up, where that tells its padding.
	filled map[sized]image.Rectangle
	// shadows has the corner of a window within its buffer, where it had to be worked out.
	shadows map[shadowed]image.Point
}

// open gives a pipeline to the application. The caller holds its lock.
func (a *app) open(ctx context.Context, wait time.Duration) wire.Pipeline {
	p := wire.Pipeline{Ctx: ctx, Wait: wait}
	if a.conn == nil || a.conn.Broken() {
		c, err := wire.Dial(a.bus, true)
		if err != nil {
			p.Err = fmt.Errorf("%w: %w", wire.ErrLost, err)
			return p
		}
		a.conn, a.destination, a.introduced = c, a.name, false
	}
	p.Conn, p.Destination = a.conn, a.destination
	if !a.introduced {
		a.introduce(&p)
	}
	return p
}

func (a *app) introduce(p *wire.Pipeline) {
	p.Get(rootPath, propToolkitName, func(d *wire.Decoder) {
		a.toolkit = toolkitNamed(d.Text())
		a.traits = a.toolkit.traits()
	})
	if !p.Flush() {
		return
	}
	a.toolkit.greet(p)
	var address string
	if !a.busOnly {
		p.Ask(rootPath, getPeerAddress, nil, func(d *wire.Decoder) { address = d.Text() })
	}
	if a.introduced = p.Flush(); !a.introduced {
		return
	}
	// The application's own socket spares the two hops through the bus. That of a sandboxed
	// application is out of reach, and the bus serves.
	peer, err := wire.Dial(address, false)
	if err != nil {
		return
	}
	direct := wire.Pipeline{Ctx: p.Ctx, Conn: peer, Wait: p.Wait}
	direct.Ask(rootPath, getRole, nil, nil)
	if direct.Flush(); !peer.Broken() {
		a.conn.Close()
		a.conn, a.destination = peer, ""
		*p = direct
	}
}

func (a *app) disconnect() {
	if a.conn != nil {
		a.conn.Close()
	}
}
