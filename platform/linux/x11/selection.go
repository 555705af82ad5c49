//go:build linux

package x11

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
	"deskhand/platform/poll"
)

const (
	// pieceSize is the most that goes in one request; the protocol allows 256 kB. More is sent
	// in pieces, by the INCR convention.
	pieceSize = 128 << 10
	// ownerLimit is how long a selection's owner may take over one answer. It may have to
	// render a picture first.
	ownerLimit = 2 * time.Second
	// askAgainAfter: LibreOffice drops a request that arrives while it is copying.
	askAgainAfter = 500 * time.Millisecond
	// selectionLimit is the most that is read of a selection: several formats of a 4K screenshot.
	selectionLimit = 128 << 20
	// transferLimit is how long a reader may leave a transfer in pieces unfinished.
	transferLimit = time.Minute
)

// datum is a selection's content in one format.
type datum struct {
	Kind xproto.Atom
	Bits byte
	Data []byte
}

// content is a selection in every format, by target.
type content map[xproto.Atom]datum

// holding is a selection that we own.
type holding struct {
	content content
	since   xproto.Timestamp
}

// transfer is what remains of a datum that is being sent in pieces.
type transfer struct {
	to       xproto.Window
	property xproto.Atom
	rest     datum
	started  time.Time
}

// hold makes us the owner of a selection; with no content, it leaves the selection without one.
// afterExit is what the selection is to hold should this process end.
func (c *clipboard) hold(ctx context.Context, selection xproto.Atom, with, afterExit content) error {
	now, err := c.d.now(ctx)
	if err != nil {
		return err
	}
	c.d.keeper.send(c.d, keptSelection{selection, now, afterExit})
	return c.holdSince(now, selection, with)
}

// holdSince fails if anyone has taken the selection after the given time.
func (c *clipboard) holdSince(now xproto.Timestamp, selection xproto.Atom, with content) error {
	owner := c.d.own
	if len(with) == 0 {
		owner = xproto.WindowNone
	}
	c.mu.Lock()
	c.holdings[selection] = holding{with, now}
	c.mu.Unlock()
	xproto.SetSelectionOwner(c.d.conn, owner, selection, now)
	if c.d.selectionOwner(selection) != owner {
		return errors.New("another application took the clipboard at the same moment; try again")
	}
	return nil
}

// serve answers other applications' requests for what we hold.
func (c *clipboard) serve(event xgb.Event) {
	switch e := event.(type) {
	case xproto.SelectionRequestEvent:
		if e.Property == xproto.AtomNone {
			e.Property = e.Target // as the oldest clients expect
		}
		if e.Target == c.d.atoms.multiple {
			go c.serveSeveral(e) // it has to wait for a reply
		} else {
			c.notify(e, c.provide(e, e.Target, e.Property))
		}
	case xproto.PropertyNotifyEvent:
		c.mu.Lock()
		defer c.mu.Unlock()
		i := slices.IndexFunc(c.transfers, func(t *transfer) bool { return t.to == e.Window && t.property == e.Atom })
		if i < 0 || e.State != xproto.PropertyDelete {
			return
		}
		t := c.transfers[i]
		piece := t.rest
		piece.Data = piece.Data[:min(len(piece.Data), pieceSize)]
		t.rest.Data = t.rest.Data[len(piece.Data):]
		c.put(t.to, t.property, piece)
		if len(piece.Data) == 0 {
			c.transfers = slices.Delete(c.transfers, i, i+1)
		}
	case xproto.SelectionClearEvent:
		c.mu.Lock()
		defer c.mu.Unlock()
		if int32(e.Time-c.holdings[e.Selection].since) > 0 {
			delete(c.holdings, e.Selection)
		}
	}
}

// serveSeveral answers a request that lists pairs of a target and a property.
func (c *clipboard) serveSeveral(e xproto.SelectionRequestEvent) {
	list, err := c.d.askProperty(e.Requestor, e.Property).cookie.Reply()
	if err != nil || list.Format != 32 {
		c.notify(e, false)
		return
	}
	pairs := values[xproto.Atom](list.Value)
	for i := 0; i+1 < len(pairs); i += 2 {
		if !c.provide(e, pairs[i], pairs[i+1]) {
			pairs[i+1] = xproto.AtomNone
		}
	}
	xproto.ChangeProperty(c.d.conn, xproto.PropModeReplace, e.Requestor, e.Property, list.Type, 32, uint32(len(pairs)), words(pairs...))
	c.notify(e, true)
}

// provide puts one format in a property of the requestor, if we have it.
func (c *clipboard) provide(e xproto.SelectionRequestEvent, target, property xproto.Atom) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	found, ok := c.convert(c.holdings[e.Selection], target)
	if ok {
		c.put(e.Requestor, property, found)
	}
	return ok
}

func (c *clipboard) notify(e xproto.SelectionRequestEvent, provided bool) {
	answer := xproto.SelectionNotifyEvent{Time: e.Time, Requestor: e.Requestor, Selection: e.Selection, Target: e.Target}
	if provided {
		answer.Property = e.Property
	}
	xproto.SendEvent(c.d.conn, false, e.Requestor, 0, string(answer.Bytes()))
}

func (c *clipboard) convert(h holding, target xproto.Atom) (datum, bool) {
	a := &c.d.atoms
	switch target {
	case a.targets:
		targets := []xproto.Atom{a.targets, a.timestamp, a.multiple}
		for t := range h.content {
			targets = append(targets, t)
		}
		slices.Sort(targets)
		return datum{xproto.AtomAtom, 32, words(targets...)}, true
	case a.timestamp:
		return datum{xproto.AtomInteger, 32, words(h.since)}, true
	}
	found, ok := h.content[target]
	return found, ok
}

func (c *clipboard) put(to xproto.Window, property xproto.Atom, v datum) {
	if len(v.Data) > pieceSize {
		c.transfers = slices.DeleteFunc(c.transfers, func(t *transfer) bool {
			return t.to == to && t.property == property || time.Since(t.started) > transferLimit
		})
		c.transfers = append(c.transfers, &transfer{to, property, v, time.Now()})
		c.d.follow(to)
		v = datum{c.d.atoms.incr, 32, words(uint32(len(v.Data)))}
	}
	xproto.ChangeProperty(c.d.conn, xproto.PropModeReplace, to, property, v.Kind, v.Bits, uint32(len(v.Data)*8/int(v.Bits)), v.Data)
}

// fetch asks a selection's owner for one format. A refusal gives a datum of no kind.
func (c *clipboard) fetch(ctx context.Context, selection, target xproto.Atom) (v datum, err error) {
	for _, limit := range [...]time.Duration{askAgainAfter, ownerLimit} {
		if v, err = c.fetchWithin(ctx, selection, target, limit); !errors.Is(err, poll.ErrTimeout) {
			return v, err
		}
	}
	return v, fmt.Errorf("the application that holds the clipboard is %w", platform.ErrFrozen)
}

func (c *clipboard) fetchWithin(ctx context.Context, selection, target xproto.Atom, limit time.Duration) (v datum, err error) {
	d, property := c.d, c.d.atoms.transfer
	// Each fetch has a window of its own, so that a late answer cannot be taken for the next one's.
	id, err := d.newID()
	if err != nil {
		return v, err
	}
	defer d.freeID(id)
	w := xproto.Window(id)
	xproto.CreateWindow(d.conn, 0, w, d.own, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, xproto.CwEventMask, []uint32{followed})
	defer xproto.DestroyWindow(d.conn, w)

	answers, stop := expect(d, func(e xproto.SelectionNotifyEvent) bool { return e.Requestor == w })
	defer stop()
	xproto.ConvertSelection(d.conn, w, selection, target, property, xproto.TimeCurrentTime)
	if answer, err := await(ctx, d, answers, limit); err != nil || answer.Property == xproto.AtomNone {
		return v, err
	}
	pieces, stop := expect(d, func(e xproto.PropertyNotifyEvent) bool { return e.Window == w && e.State == xproto.PropertyNewValue })
	defer stop()
	take := func() (datum, error) {
		reply, err := xproto.GetProperty(d.conn, true, w, property, xproto.GetPropertyTypeAny, 0, selectionLimit/4).Reply()
		if err != nil {
			return datum{}, err
		}
		if reply.BytesAfter > 0 || len(v.Data)+len(reply.Value) > selectionLimit {
			return datum{}, errSelectionTooLarge
		}
		return datum{reply.Type, reply.Format, reply.Value}, nil
	}
	if first, err := take(); err != nil || first.Kind != d.atoms.incr {
		return first, err
	}
	for {
		if _, err := await(ctx, d, pieces, ownerLimit); err != nil {
			return v, err
		}
		piece, err := take()
		if err != nil || piece.Kind != xproto.AtomNone && len(piece.Data) == 0 {
			return v, err
		}
		if piece.Kind != xproto.AtomNone {
			v = datum{piece.Kind, piece.Bits, append(v.Data, piece.Data...)}
		}
	}
}

var errSelectionTooLarge = fmt.Errorf("the clipboard holds more than %d MiB", selectionLimit>>20)

// save copies a selection in every format that its owner offers.
func (c *clipboard) save(ctx context.Context, selection xproto.Atom) (content, error) {
	a := &c.d.atoms
	switch c.d.selectionOwner(selection) {
	case xproto.WindowNone:
		return nil, nil
	case c.d.own:
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.holdings[selection].content, nil
	}
	list, err := c.fetch(ctx, selection, a.targets)
	if err != nil {
		return nil, err
	}
	targets := values[xproto.Atom](list.Data)
	if len(targets) == 0 {
		targets = []xproto.Atom{a.utf8, xproto.AtomString}
	}
	// These are commands, or name things that go with their owner.
	notData := []xproto.Atom{a.targets, a.timestamp, a.multiple, a.saveTargets, a.deleteTarget, a.insertSelection, a.insertProperty, xproto.AtomPixmap, xproto.AtomBitmap}
	saved, size := content{}, 0
	for _, target := range targets {
		if slices.Contains(notData, target) {
			continue
		}
		v, err := c.fetch(ctx, selection, target)
		if err != nil {
			return nil, err
		}
		if size += len(v.Data); size > selectionLimit {
			return nil, errSelectionTooLarge
		}
		if v.Kind != xproto.AtomNone {
			saved[target] = v
		}
	}
	return saved, nil
}
