//go:build linux

package x11

import (
	"context"
	"slices"
	"sync"

	"github.com/jezek/xgb/xproto"
	"golang.org/x/sync/semaphore"
	"golang.org/x/text/encoding/charmap"

	"deskhand/platform/poll"
)

// clipboard implements platform.Clipboard, and pasting. On X the clipboard's owner keeps the
// content, so what is written or put back passes to the keeper when this process ends.
type clipboard struct {
	d    *Display
	lock *semaphore.Weighted

	mu        sync.Mutex
	holdings  map[xproto.Atom]holding
	transfers []*transfer
}

func newClipboard(d *Display) *clipboard {
	c := &clipboard{d: d, lock: semaphore.NewWeighted(1), holdings: map[xproto.Atom]holding{}}
	d.listen(c.serve)
	return c
}

func (c *clipboard) Read(ctx context.Context) (string, error) {
	return call(ctx, c.d, func() (string, error) {
		if err := c.lock.Acquire(ctx, 1); err != nil {
			return "", err
		}
		defer c.lock.Release(1)
		a := &c.d.atoms
		texts := []xproto.Atom{a.utf8, a.plainUTF8, xproto.AtomString}
		for _, target := range texts {
			// Some owners answer any request with what they have, such as a picture.
			if v, err := c.fetch(ctx, a.clipboard, target); err != nil || slices.Contains(texts, v.Kind) {
				return decodeText(v.Data), err
			}
		}
		return "", nil
	})
}

func (c *clipboard) Write(ctx context.Context, text string) error {
	return c.d.act(ctx, func() error {
		if err := c.lock.Acquire(ctx, 1); err != nil {
			return err
		}
		defer c.lock.Release(1)
		written := c.textContent(text)
		return c.hold(ctx, c.d.atoms.clipboard, written, written)
	})
}

// handOver gives the selections that we hold to the desktop's clipboard manager, or else to the
// keeper, so that there is no moment without an owner.
func (c *clipboard) handOver() {
	d := c.d
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	_ = d.do(ctx, func() error { // there is no one else to give it to
		d.rememberGrab()
		ours := func(selection xproto.Atom) bool { return d.selectionOwner(selection) == d.own }
		if ours(d.atoms.clipboard) {
			done, stop := expect(d, func(e xproto.SelectionNotifyEvent) bool { return e.Selection == d.atoms.clipboardManager })
			defer stop()
			xproto.ConvertSelection(d.conn, d.own, d.atoms.clipboardManager, d.atoms.saveTargets, xproto.AtomNone, xproto.TimeCurrentTime)
			if _, err := await(ctx, d, done, closeLimit); err != nil {
				return err
			}
		}
		if !d.keeper.dismiss() {
			return nil
		}
		return poll.Until(ctx, closeLimit, func() (bool, error) { return !ours(d.atoms.clipboard) && !ours(xproto.AtomPrimary), nil })
	})
}

func (c *clipboard) textContent(text string) content {
	a := &c.d.atoms
	utf8 := datum{a.utf8, 8, []byte(text)}
	all := content{a.utf8: utf8, a.textAtom: utf8, a.plainUTF8: {a.plainUTF8, 8, utf8.Data}}
	if latin1, err := charmap.ISO8859_1.NewEncoder().Bytes(utf8.Data); err == nil {
		all[xproto.AtomString] = datum{xproto.AtomString, 8, latin1}
	}
	return all
}
