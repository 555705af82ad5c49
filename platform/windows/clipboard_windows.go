package windows

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/text/encoding/unicode"

	"deskhand/platform"
	"deskhand/platform/poll"
	"deskhand/platform/windows/win32"
)

const (
	// clipboardLimit covers another program that has the clipboard open, or is slow to fill it.
	clipboardLimit = 2500 * time.Millisecond
	// fetchLimit is how long an application gets to act on Ctrl+V.
	fetchLimit = 2 * time.Second
)

var wide = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)

// clipboard implements platform.Clipboard, and lends the clipboard for a paste.
type clipboard struct {
	loop    *win32.Loop
	lending sync.Mutex
	// loan is the text that is supplied when an application asks for it.
	loan atomic.Pointer[loan]
}

type loan struct {
	text    []byte
	fetched atomic.Bool
}

// flavour is one format of the clipboard's content.
type flavour struct {
	format uint32
	data   []byte
}

func (c *clipboard) handle(message uint32, _ uintptr) bool {
	if message != win32.WM_RENDERFORMAT {
		return false
	}
	if l := c.loan.Load(); l != nil && win32.SetClipboardData(win32.CF_UNICODETEXT, l.text) == nil {
		l.fetched.Store(true)
	}
	return true
}

// opened runs f with the clipboard open.
func opened[T any](ctx context.Context, c *clipboard, f func() (T, error)) (T, error) {
	value, err := bounded(ctx, clipboardLimit, func(ctx context.Context) (none T, _ error) {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		if !poll.True(ctx, clipboardLimit, func() bool { return win32.OpenClipboard(c.loop.Window) == nil }) {
			return none, errFrozen
		}
		defer win32.CloseClipboard()
		return f()
	})
	if errors.Is(err, platform.ErrFrozen) {
		err = fmt.Errorf("another program has the clipboard and is %w; try again", platform.ErrFrozen)
	}
	return value, err
}

func (c *clipboard) Read(ctx context.Context) (string, error) {
	return opened(ctx, c, func() (string, error) {
		decoded, err := wide.NewDecoder().Bytes(win32.ClipboardData(win32.CF_UNICODETEXT))
		text, _, _ := strings.Cut(string(decoded), "\x00")
		return strings.ReplaceAll(text, "\r\n", "\n"), err
	})
}

func windowsLines(text string) string { return strings.ReplaceAll(unixLines(text), "\n", "\r\n") }

func encoded(text string) []byte {
	data, _ := wide.NewEncoder().Bytes([]byte(windowsLines(text) + "\x00")) // bad bytes are replaced, not refused
	return data
}

func replaceClipboard(flavours ...flavour) error {
	err := win32.EmptyClipboard()
	for _, f := range flavours {
		err = errors.Join(err, win32.SetClipboardData(f.format, f.data))
	}
	return err
}

func (c *clipboard) Write(ctx context.Context, text string) error {
	_, err := opened(ctx, c, func() (bool, error) { return true, replaceClipboard(flavour{win32.CF_UNICODETEXT, encoded(text)}) })
	return err
}

// saveClipboard copies everything that is plain memory. Windows remakes a bitmap and its
// palette from the DIB; other graphics handles cannot be copied this way.
func saveClipboard() ([]flavour, error) {
	var saved []flavour
	for _, format := range win32.ClipboardFormats() {
		switch {
		case format == win32.CF_BITMAP || format == win32.CF_PALETTE:
		case format == win32.CF_METAFILEPICT || format == win32.CF_ENHMETAFILE || format >= win32.CF_OWNERDISPLAY && format <= win32.CF_GDIOBJLAST:
			return nil, fmt.Errorf("pasting is %w while the clipboard holds a drawing that could not be put back", platform.ErrUnsupported)
		default:
			saved = append(saved, flavour{format, win32.ClipboardData(format)})
		}
	}
	// These two point into the program that copied, which is about to be told that it no longer owns them.
	stale := []uint32{win32.NamedFormat("DataObject"), win32.NamedFormat("Ole Private Data")}
	return slices.DeleteFunc(saved, func(f flavour) bool { return len(f.data) == 0 || slices.Contains(stale, f.format) }), nil
}

// lend offers text, calls paste, waits until the text has been fetched, and puts back what was there.
func (c *clipboard) lend(ctx context.Context, text string, paste func() error) (err error) {
	c.lending.Lock()
	defer c.lending.Unlock()
	// Clipboard history would keep the text, and its fetch would pass for the application's.
	private := flavour{win32.NamedFormat("ExcludeClipboardContentFromMonitorProcessing"), []byte{0, 0, 0, 0}}
	if err := ctx.Err(); err != nil {
		return err
	}
	lasting := context.WithoutCancel(ctx) // a cancellation must not leave the clipboard emptied
	saved, err := opened(lasting, c, saveClipboard)
	if err != nil {
		return err
	}
	defer func() {
		_, failure := opened(lasting, c, func() (bool, error) {
			if win32.ClipboardOwner() != c.loop.Window { // the user has copied something since
				return false, nil
			}
			return true, replaceClipboard(saved...)
		})
		c.loan.Store(nil)
		err = errors.Join(err, failure)
	}()
	if _, err := opened(lasting, c, func() (bool, error) {
		defer win32.PromiseClipboardData(win32.CF_UNICODETEXT)
		return true, replaceClipboard(private)
	}); err != nil {
		return err
	}
	l := &loan{text: encoded(text)}
	c.loan.Store(l)
	if err := paste(); err != nil {
		return err
	}
	if !poll.True(ctx, fetchLimit, l.fetched.Load) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return fmt.Errorf("pasting is %w here: the application never fetched the text", platform.ErrUnsupported)
	}
	// Some applications fetch once to look, and again to paste.
	const secondFetch = 100 * time.Millisecond
	time.Sleep(secondFetch)
	return nil
}
