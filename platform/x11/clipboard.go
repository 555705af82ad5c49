//go:build linux

package x11

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jezek/xgb/xproto"
	"golang.org/x/text/encoding/charmap"

	"deskhand/platform"
)

const (
	// fetchLimit is how long an application that has read the paste key may take to ask for
	// the text. A browser asks by way of another process.
	fetchLimit = 2 * time.Second
	// fetchQuiet is how long the text stays on offer after a request, since some ask twice.
	fetchQuiet = 60 * time.Millisecond
)

// clipboard implements platform.Clipboard, and pasting. On X the clipboard's owner keeps the
// content, so what is written or put back lasts as long as this connection, unless the desktop
// runs a clipboard manager.
type clipboard struct {
	d    *Display
	turn turn

	mu        sync.Mutex
	holdings  map[xproto.Atom]holding
	transfers []*transfer
}

func newClipboard(d *Display) *clipboard {
	c := &clipboard{d: d, turn: newTurn(), holdings: map[xproto.Atom]holding{}}
	d.listen(c.serve)
	return c
}

func (c *clipboard) Read(ctx context.Context) (string, error) {
	return call(ctx, c.d, func() (string, error) {
		if err := c.turn.take(ctx); err != nil {
			return "", err
		}
		defer c.turn.give()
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
		if err := c.turn.take(ctx); err != nil {
			return err
		}
		defer c.turn.give()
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

// paste offers text, presses the paste key, and puts back what was there.
//
// Shift+Insert pastes in editors and terminals alike, but some take the clipboard and some the
// primary selection, so both are offered. The exception is an editor that holds the primary
// selection: losing it would unselect the text that the paste is meant to replace.
func (c *clipboard) paste(ctx context.Context, w platform.Window, out striker, text string) (err error) {
	if text == "" {
		return nil
	}
	if err := c.turn.take(ctx); err != nil {
		return err
	}
	defer c.turn.give()
	d := c.d
	// A frozen application would find the old content by the time it read the key.
	if err := d.awaitReadWithin(ctx, w, syncLimit); err != nil {
		return err
	}
	selections, chord := []xproto.Atom{d.atoms.clipboard, xproto.AtomPrimary}, platform.Chord{Modifiers: platform.Shift, Key: platform.KeyInsert}
	if owner := d.selectionOwner(xproto.AtomPrimary); owner != xproto.WindowNone && d.belongsTo(owner, w) && !isTerminal(w) {
		selections, chord = selections[:1], platform.Chord{Modifiers: platform.Ctrl, Key: "v"}
	}
	saved := make([]content, len(selections))
	for i, selection := range selections {
		if saved[i], err = c.save(ctx, selection); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return fmt.Errorf("pasting is %w now, since what was copied could not be put back: %v", platform.ErrUnsupported, err) //nolint:errorlint // it is not w that is frozen
		}
	}
	offered := c.textContent(text)
	for i, selection := range selections {
		defer func() {
			if d.selectionOwner(selection) == d.own { // else someone has copied something since
				err = errors.Join(err, c.hold(context.WithoutCancel(ctx), selection, saved[i]))
			}
		}()
		if err := c.hold(ctx, selection, offered); err != nil {
			return err
		}
	}
	// Let it hear of the new owner first, so that a look out of curiosity is not taken for the paste.
	if err := d.awaitRead(ctx, w); err != nil {
		return err
	}
	requests, stop := expect(d, func(e xproto.SelectionRequestEvent) bool { _, ok := offered[e.Target]; return ok })
	defer stop()
	if err := d.keyboard.press(ctx, w, out, chord); err != nil {
		return err
	}
	return c.awaitFetch(ctx, w, requests)
}

// awaitFetch returns once w's application has taken the text and asks no more.
func (c *clipboard) awaitFetch(ctx context.Context, w platform.Window, requests <-chan xproto.SelectionRequestEvent) error {
	d := c.d
	for fetched := false; ; {
		if err := d.awaitRead(ctx, w); err != nil {
			return err
		}
		limit := fetchLimit
		if fetched {
			limit = fetchQuiet
		}
		request, err := await(ctx, d, requests, limit)
		switch {
		case err == nil:
			fetched = fetched || d.belongsTo(request.Requestor, w) // not a clipboard manager
		case !errors.Is(err, errLate):
			return err
		case !fetched:
			return fmt.Errorf("pasting is %w here: the application did not ask for the text", platform.ErrUnsupported)
		default:
			return frozen(w, d.until(ctx, readLimit, func() (bool, error) {
				c.mu.Lock()
				transfers := slices.Clone(c.transfers)
				c.mu.Unlock()
				return !slices.ContainsFunc(transfers, func(t *transfer) bool { return d.belongsTo(t.to, w) }), nil
			}))
		}
	}
}

// belongsTo reports whether w's application made another window, on any of its connections.
func (d *Display) belongsTo(other xproto.Window, w platform.Window) bool {
	return w.ID == platform.WholeScreen || d.sameClient(other, xproto.Window(w.ID)) || w.PID != 0 && d.askPID(other)() == w.PID
}

// isTerminal knows terminals by name. In them Ctrl+V is a character, not a paste.
func isTerminal(w platform.Window) bool {
	parts := []string{"term", "rxvt", "konsole", "console", "kitty", "alacritty", "tilix", "tilda", "guake", "yakuake", "ghostty", "ptyxis", "sakura", "kgx", "st-256color"}
	names := strings.ToLower(w.App + " " + strings.Join(w.Aliases, " "))
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(names, part) })
}
