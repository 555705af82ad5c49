//go:build linux

package x11

import (
	"context"
	"slices"
	"sync"

	"github.com/jezek/xgb/xproto"
	"golang.org/x/text/encoding/charmap"

	"deskhand/platform"
)

// clipboard implements platform.Clipboard, and pasting. On X the clipboard's owner keeps the
// content, so what is written or put back lasts as long as this connection, unless the desktop
// runs a clipboard manager.
type clipboard struct {
	d    *Display
	turn platform.Turn

	mu        sync.Mutex
	holdings  map[xproto.Atom]holding
	transfers []*transfer
}

func newClipboard(d *Display) *clipboard {
	c := &clipboard{d: d, turn: platform.NewTurn(), holdings: map[xproto.Atom]holding{}}
	d.listen(c.serve)
	return c
}

func (c *clipboard) Read(ctx context.Context) (string, error) {
	return call(ctx, c.d, func() (string, error) {
		if err := c.turn.Take(ctx); err != nil {
			return "", err
		}
		defer c.turn.Give()
		a := &c.d.atoms
		texts := []xproto.Atom{a.utf8, a.plainUTF8, xproto.AtomString}
		for _, target := range texts {
			// Some owners answer any request with what they have, such as a picture.
			if v, err := c.fetch(ctx, a.clipboard, target); err != nil || slices.Contains(texts, v.kind) {
				return decodeText(v.data), err
			}
		}
		return "", nil
	})
}

func (c *clipboard) Write(ctx context.Context, text string) error {
	return c.d.act(ctx, func() error {
		if err := c.turn.Take(ctx); err != nil {
			return err
		}
		defer c.turn.Give()
		return c.hold(ctx, c.d.atoms.clipboard, c.textContent(text))
	})
}

// handOver gives the clipboard to the desktop's clipboard manager, if we hold it and there is one.
func (c *clipboard) handOver() {
	d := c.d
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	_ = d.do(ctx, func() error { // there is no one else to give it to
		if d.selectionOwner(d.atoms.clipboard) != d.own {
			return nil
		}
		done, stop := expect(d, func(e xproto.SelectionNotifyEvent) bool { return e.Selection == d.atoms.clipboardManager })
		defer stop()
		xproto.ConvertSelection(d.conn, d.own, d.atoms.clipboardManager, d.atoms.saveTargets, xproto.AtomNone, xproto.TimeCurrentTime)
		_, err := await(ctx, d, done, closeLimit)
		return err
	})
}

func (c *clipboard) textContent(text string) content {
	a := &c.d.atoms
	utf8 := datum{a.utf8, 8, []byte(text)}
	all := content{a.utf8: utf8, a.textAtom: utf8, a.plainUTF8: {a.plainUTF8, 8, utf8.data}}
	if latin1, err := charmap.ISO8859_1.NewEncoder().Bytes(utf8.data); err == nil {
		all[xproto.AtomString] = datum{xproto.AtomString, 8, latin1}
	}
	return all
}
