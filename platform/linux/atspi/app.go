package atspi

import (
	"context"
	"fmt"
	"time"

	"deskhand/platform"
)

// app is one application on the bus. Each has its own connection and its own turn, so one
// that is frozen holds up no other.
type app struct {
	id, name string
	pid      int
	bus      string

	turn platform.Turn
	conn *conn
	// introduced: toolkit is known, and conn is the application's own socket if it has one.
	introduced  bool
	destination string
	toolkit     toolkit
	// scale is the last that a window was seen to have.
	scale float64
	// awake: a browser has had time to publish its pages.
	awake bool
	pages pageSizes
	cells cellObjects
	// lastID and popups are what is known of a Qt application's numbering and open pop-ups.
	lastID int64
	popups map[platform.WindowID]string
}

// open gives a pipeline to the application. The caller has its turn.
func (a *app) open(ctx context.Context, wait time.Duration) pipeline {
	p := pipeline{ctx: ctx, wait: wait}
	if a.conn == nil || a.conn.broken {
		c, err := dial(ctx, a.bus, true)
		if err != nil {
			p.err = fmt.Errorf("%w: %w", errLost, err)
			return p
		}
		a.conn, a.destination, a.introduced = c, a.name, false
	}
	p.conn, p.destination = a.conn, a.destination
	if !a.introduced {
		a.introduce(&p)
	}
	return p
}

func (a *app) introduce(p *pipeline) {
	p.get(rootPath, propToolkitName, func(d *decoder) { a.toolkit = toolkitNamed(d.text()) })
	if !p.flush() {
		return
	}
	if a.toolkit == chromium {
		// Chromium builds the tree of a page once it gets these, which only assistive tools ask.
		p.ask(rootPath, getAttributes, nil, nil)
		p.ask(rootPath, getRelationSet, nil, nil)
	}
	var address string
	if a.toolkit != qt && a.toolkit != gtk4 {
		p.ask(rootPath, getPeerAddress, nil, func(d *decoder) { address = d.text() })
	}
	if a.introduced = p.flush(); !a.introduced {
		return
	}
	// The application's own socket spares the two hops through the bus. That of a sandboxed
	// application is out of reach, and the bus serves.
	peer, err := dial(p.ctx, address, false)
	if err != nil {
		return
	}
	direct := pipeline{ctx: p.ctx, conn: peer, wait: p.wait}
	direct.ask(rootPath, getRole, nil, nil)
	if direct.flush(); !peer.broken {
		a.conn.close()
		a.conn, a.destination = peer, ""
		*p = direct
	}
}

func (a *app) disconnect() {
	if a.conn != nil {
		a.conn.close()
	}
}
