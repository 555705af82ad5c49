package atspi

import (
	"context"
	"fmt"
	"time"

	"deskhand/platform"
)

const registryPath = "/org/a11y/atspi/registry"

var (
	addMatch      = &method{busName, "AddMatch", "s"}
	registerEvent = &method{registryName, "RegisterEvent", "s"}
)

// Watch implements platform.Tree. Only browsers need it: any other toolkit answers from the
// same widgets that it paints.
func (t *Tree) Watch(ctx context.Context, w platform.Window) (<-chan platform.Change, error) {
	var a *app
	err := t.with(ctx, w, func(r *reader) error {
		if a = r.app; a.toolkit.lag() == 0 {
			return fmt.Errorf("%w: this application's elements never trail its pixels", platform.ErrUnsupported)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := t.bus.listen(ctx); err != nil {
		return nil, err
	}
	c, err := dial(ctx, a.bus, true)
	if err != nil {
		return nil, errNoBus
	}
	p := pipeline{ctx: ctx, conn: c, destination: busName, wait: patience}
	for _, events := range []string{"Object", "Document"} {
		rule := fmt.Sprintf("type='signal',sender='%s',interface='org.a11y.atspi.Event.%s'", a.name, events)
		p.ask(busPath, addMatch, encoder{}.text(rule), nil)
	}
	p.flush()
	// Once the application has answered this, it has also heard which events are wanted.
	p.destination = a.name
	p.ask(rootPath, getRole, nil, nil)
	if !p.flush() {
		c.close()
		return nil, fmt.Errorf("watching the application: %w", p.err)
	}
	changes := make(chan platform.Change, 1)
	_ = c.socket.SetReadDeadline(time.Time{})
	context.AfterFunc(ctx, func() { _ = c.socket.Close() })
	go func() {
		for m, err := c.read(); err == nil; m, err = c.read() {
			if m.kind == typeSignal {
				platform.Offer(changes, platform.Change{Kind: platform.ElementsChanged})
			}
		}
	}()
	return changes, nil
}

// listen tells applications to send events. It is not undone after each Watch, because they
// rebuild their caches whenever their last listener goes and another comes.
func (b *bus) listen(ctx context.Context) error {
	return b.use(ctx, func(p *pipeline) {
		if b.listening {
			return
		}
		for _, event := range []string{
			"object:children-changed", "object:property-change", "object:state-changed", "object:text-changed",
			"object:selection-changed", "object:bounds-changed", "object:visible-data-changed", "document:load-complete",
		} {
			p.ask(registryPath, registerEvent, encoder{}.text(event), nil)
		}
		b.listening = p.flush()
	})
}
