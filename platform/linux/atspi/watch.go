//go:build linux

package atspi

import (
	"context"
	"fmt"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

const registryPath = "/org/a11y/atspi/registry"

var (
	addMatch      = wire.NewMethod(wire.BusName, "AddMatch", "s")
	registerEvent = wire.NewMethod(registryName, "RegisterEvent", "s")
)

// Watch implements platform.Tree. Only browsers need it: any other toolkit answers from the
// same widgets that it paints.
func (t *Tree) Watch(ctx context.Context, w platform.Window) (<-chan platform.Change, error) {
	var a *app
	err := t.with(ctx, w, func(r *reader) error {
		if a = r.app; a.lag == 0 {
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
	c, err := wire.Dial(a.bus, true)
	if err != nil {
		return nil, errNoBus
	}
	p := wire.Pipeline{Ctx: ctx, Conn: c, Destination: wire.BusName, Wait: wire.Patience}
	for _, events := range []string{"Object", "Document"} {
		rule := fmt.Sprintf("type='signal',sender='%s',interface='org.a11y.atspi.Event.%s'", a.name, events)
		p.Ask(wire.BusPath, addMatch, wire.Encoder{}.Text(rule), nil)
	}
	p.Flush()
	// Once the application has answered this, it has also heard which events are wanted.
	p.Destination = a.name
	p.Ask(rootPath, getRole, nil, nil)
	if !p.Flush() {
		c.Close()
		return nil, fmt.Errorf("watching the application: %w", p.Err)
	}
	changes := make(chan platform.Change, 1)
	c.Listen(ctx, func() { platform.Offer(changes, platform.Change{Kind: platform.ElementsChanged}) })
	return changes, nil
}

// listen tells applications to send events. It is not undone after each Watch, because they
// rebuild their caches whenever their last listener goes and another comes.
func (b *bus) listen(ctx context.Context) error {
	return b.use(ctx, func(p *wire.Pipeline) {
		if b.listening {
			return
		}
		for _, event := range []string{
			"object:children-changed", "object:property-change", "object:state-changed", "object:text-changed",
			"object:selection-changed", "object:bounds-changed", "object:visible-data-changed", "document:load-complete",
		} {
			p.Ask(registryPath, registerEvent, wire.Encoder{}.Text(event), nil)
		}
		b.listening = p.Flush()
	})
}
