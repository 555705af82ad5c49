//go:build linux

package x11

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"deskhand/platform"
	"deskhand/platform/linux/process"
	"deskhand/platform/poll"
)

const (
	// fetchLimit is how long an application that has read the paste key may take to ask for
	// the text. A browser asks by way of another process.
	fetchLimit = 2 * time.Second
	// fetchQuiet is the silence after which an application is taken to have finished asking.
	fetchQuiet = 60 * time.Millisecond
	// quietPings stretches that silence on a busy machine, to so many times the slowest answer
	// to a ping: each of a browser's requests passes through about that many threads.
	quietPings = 5
)

// paste offers text, presses the paste key, and puts back what was there.
//
// Shift+Insert pastes in editors and terminals alike, but some take the clipboard and some the
// primary selection, so both are offered. The exception is an editor that holds the primary
// selection: losing it would unselect the text that the paste is meant to replace.
func (c *clipboard) paste(ctx context.Context, w platform.Window, out keySender, text string) (err error) {
	if text == "" {
		return nil
	}
	if err := c.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.lock.Release(1)
	d := c.d
	if err := out.check(ctx, 0); err != nil {
		return err
	}
	// A frozen application would find the old content by the time it read the key.
	if err := d.awaitReadWithin(ctx, w, syncLimit); err != nil {
		return err
	}
	selections, chord := []xproto.Atom{d.atoms.clipboard, xproto.AtomPrimary}, platform.Chord{Modifiers: platform.Shift, Key: platform.KeyInsert}
	if owner := d.selectionOwner(xproto.AtomPrimary); owner != xproto.WindowNone && d.belongsTo(owner, w) && !process.IsTerminal(w) {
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
	requests, stop := expect(d, func(xproto.SelectionRequestEvent) bool { return true })
	defer stop()
	for i, selection := range selections {
		defer func() {
			if d.selectionOwner(selection) == d.own { // else someone has copied something since
				err = errors.Join(err, c.hold(context.WithoutCancel(ctx), selection, saved[i], saved[i]))
			}
		}()
		if err := c.hold(ctx, selection, offered, saved[i]); err != nil {
			return err
		}
	}
	// Chromium reads the text whenever the owner changes, which must not be taken for the paste.
	target := &pasteTarget{d: d, w: w, requests: requests, offered: offered, quiet: fetchQuiet}
	if _, err := target.awaitSilence(ctx, 0); err != nil {
		return err
	}
	if err := d.keyboard.press(ctx, w, out, chord); err != nil {
		return err
	}
	if fetched, err := target.awaitSilence(ctx, fetchLimit); err != nil {
		return err
	} else if !fetched {
		return fmt.Errorf("pasting is %w here: the application did not ask for the text", platform.ErrUnsupported)
	}
	return frozen(w, poll.Until(ctx, readLimit, func() (bool, error) {
		c.mu.Lock()
		transfers := slices.Clone(c.transfers)
		c.mu.Unlock()
		return !slices.ContainsFunc(transfers, func(t *transfer) bool { return d.belongsTo(t.to, w) }), nil
	}))
}

// pasteTarget is the application that is offered text to paste.
type pasteTarget struct {
	d        *Display
	w        platform.Window
	requests <-chan xproto.SelectionRequestEvent
	offered  content
	quiet    time.Duration
}

// awaitSilence returns once the application has stopped asking about the selections, and says
// whether it took the text. Until it has, a silence must also last for patience.
func (t *pasteTarget) awaitSilence(ctx context.Context, patience time.Duration) (fetched bool, err error) {
	for deadline := time.Now().Add(readLimit); time.Now().Before(deadline); {
		if start := time.Now(); len(t.requests) == 0 {
			if err := t.d.awaitRead(ctx, t.w); err != nil {
				return fetched, err
			}
			// Once it has the text it is slow with that; and a window without a process is only guessed at.
			if !fetched && t.w.PID != 0 {
				t.quiet = min(max(t.quiet, quietPings*time.Since(start)), fetchLimit)
			}
		}
		request, err := await(ctx, t.d, t.requests, max(patience, t.quiet))
		if errors.Is(err, poll.ErrTimeout) {
			break
		} else if err != nil {
			return fetched, err
		}
		if _, isText := t.offered[request.Target]; isText && t.d.belongsTo(request.Requestor, t.w) { // not a clipboard manager
			fetched, patience = true, 0
		}
	}
	return fetched, nil
}

// belongsTo reports whether w's application made another window, on any of its connections.
func (d *Display) belongsTo(other xproto.Window, w platform.Window) bool {
	return w.ID == platform.WholeScreen || d.sameClient(other, xproto.Window(w.ID)) || w.PID != 0 && d.askPID(other)() == w.PID
}
