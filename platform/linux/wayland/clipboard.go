//go:build linux

package wayland

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/platform/poll"
)

const (
	// fetchLimit is how long an application that has read the paste key may take to ask for the text.
	fetchLimit = 2 * time.Second
	// fetchQuiet is the silence after which all are taken to have finished asking.
	fetchQuiet = 60 * time.Millisecond
	// transferLimit is how long the other side of a transfer may take.
	transferLimit = 5 * time.Second
	// maxContent holds a picture of an 8K screen.
	maxContent = 160 << 20
)

// textTypes are the names of text, the best first.
var textTypes = []string{"text/plain;charset=utf-8", "UTF8_STRING", "text/plain"}

// selection is a compositor's way to the clipboard.
type selection interface {
	// types says what is on offer, and whether this connection offers it.
	types(ctx context.Context) (types []string, ours bool, err error)
	// receive gives a pipe with another program's offer.
	receive(ctx context.Context, mimeType string) (*os.File, error)
	// offer takes the clipboard, or empties it if there are no types. serve closes its file.
	offer(ctx context.Context, types []string, serve func(mimeType string, to *os.File)) error
	// bequeath sees to it that what this connection offers outlives it.
	bequeath(held content) error
}

// content is what was copied, in each of its types.
type content map[string][]byte

func textContent(text string) content {
	c := content{}
	for _, mimeType := range textTypes {
		c[mimeType] = []byte(text)
	}
	return c
}

// holding is content that is on offer, and what has been asked of it.
type holding struct {
	content
	// fetches counts the requests for its text, and open the transfers under way.
	fetches, open atomic.Int32
}

func (h *holding) serve(mimeType string, to *os.File) {
	h.open.Add(1)
	if slices.Contains(textTypes, mimeType) {
		h.fetches.Add(1)
	}
	go func() {
		defer h.open.Add(-1)
		defer to.Close()
		_ = to.SetDeadline(time.Now().Add(transferLimit))
		_, _ = to.Write(h.content[mimeType]) // a reader may leave early
	}()
}

// awaitSilence returns once nobody has asked for the text for a while.
func (h *holding) awaitSilence(ctx context.Context, read func() error) error {
	for deadline := time.Now().Add(transferLimit); ; {
		before := h.fetches.Load()
		if err := errors.Join(read(), wait.Sleep(ctx, fetchQuiet)); err != nil {
			return err
		}
		if h.fetches.Load() == before && h.open.Load() == 0 || time.Now().After(deadline) {
			return nil
		}
	}
}

// clipboard implements platform.Clipboard.
type clipboard struct {
	selection
	lock *semaphore.Weighted
	// held is what this process last offered.
	held *holding
}

func newClipboard(s selection) *clipboard {
	return &clipboard{selection: s, lock: semaphore.NewWeighted(1), held: &holding{}}
}

func (c *clipboard) hold(ctx context.Context, what content) error {
	c.held = &holding{content: what}
	return c.offer(ctx, slices.Sorted(maps.Keys(what)), c.held.serve)
}

// fetch reads the types that choose picks from those on offer.
func (c *clipboard) fetch(ctx context.Context, choose func([]string) []string) (content, error) {
	types, ours, err := c.types(ctx)
	if err != nil {
		return nil, err
	}
	found, room := content{}, int64(maxContent)
	for _, mimeType := range choose(types) {
		if ours {
			found[mimeType] = c.held.content[mimeType]
			continue
		}
		pipe, err := c.receive(ctx, mimeType)
		if err != nil {
			return nil, err
		}
		_ = pipe.SetDeadline(time.Now().Add(transferLimit))
		stop := context.AfterFunc(ctx, func() { _ = pipe.Close() })
		found[mimeType], err = io.ReadAll(io.LimitReader(pipe, room))
		stop()
		_ = pipe.Close()
		switch room -= int64(len(found[mimeType])); {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			return nil, fmt.Errorf("the application that holds the clipboard is %w", platform.ErrFrozen)
		case room == 0:
			return nil, fmt.Errorf("the clipboard holds more than %d MB", maxContent>>20)
		}
	}
	return found, nil
}

func (c *clipboard) Read(ctx context.Context) (string, error) {
	if err := c.lock.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer c.lock.Release(1)
	found, err := c.fetch(ctx, func(types []string) []string {
		offered := slices.DeleteFunc(slices.Clone(textTypes), func(t string) bool { return !slices.Contains(types, t) })
		return offered[:min(len(offered), 1)]
	})
	for _, text := range found {
		return string(text), nil
	}
	return "", err
}

func (c *clipboard) Write(ctx context.Context, text string) error {
	if err := c.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.lock.Release(1)
	return c.hold(ctx, textContent(text))
}

// lend offers text, runs press, and puts back what was there once the text has been fetched. read
// waits until the application has dealt with all that it has been sent.
func (c *clipboard) lend(ctx context.Context, text string, read, press func() error) (err error) {
	if err := c.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.lock.Release(1)
	saved, err := c.fetch(ctx, func(types []string) []string {
		// The other names are X11's, for requests such as DELETE.
		return slices.DeleteFunc(types, func(t string) bool {
			return !strings.Contains(t, "/") && !strings.HasPrefix(t, "x-") && !slices.Contains(textTypes, t)
		})
	})
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return fmt.Errorf("pasting is %w now, since what was copied could not be put back: %v", platform.ErrUnsupported, err) //nolint:errorlint // it is not the window that is frozen
	}
	offered := textContent(text)
	offered["x-kde-passwordManagerHint"] = []byte("secret") // keeps it out of clipboard histories
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeLimit)
		defer cancel()
		if _, ours, _ := c.types(ctx); ours { // else someone has copied something since
			err = errors.Join(err, c.hold(ctx, saved))
		}
	}()
	if err := c.hold(ctx, offered); err != nil {
		return err
	}
	// Clipboard managers and browsers read each new offer, which must not be taken for the paste.
	if err := c.held.awaitSilence(ctx, read); err != nil {
		return err
	}
	before := c.held.fetches.Load()
	if err := press(); err != nil {
		return err
	}
	if err := read(); err != nil {
		return err
	}
	if !poll.True(ctx, fetchLimit, func() bool { return c.held.fetches.Load() > before }) && ctx.Err() == nil {
		return fmt.Errorf("pasting is %w here: the application did not ask for the text", platform.ErrUnsupported)
	}
	return c.held.awaitSilence(ctx, read)
}

// close passes on what this process has on the clipboard.
func (c *clipboard) close() error {
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	if err := c.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.lock.Release(1)
	if len(c.held.content) == 0 {
		return nil
	}
	if _, ours, err := c.types(ctx); err != nil || !ours {
		return err
	}
	return errors.Join(c.held.awaitSilence(ctx, ctx.Err), c.bequeath(c.held.content))
}
