//go:build unix

package macos

import (
	"context"
	"errors"
	"fmt"
	"time"
	"unicode/utf16"

	"deskhand/platform"
)

const (
	// plainText is NSPasteboardTypeString.
	plainText = "public.utf8-plain-text"
	// fetchLimit is how long a busy application gets to ask for pasted text.
	fetchLimit = 2 * time.Second
	// fetchGrace lets it finish: some ask once to see what there is, and again to paste.
	fetchGrace = 150 * time.Millisecond
)

// clipboard implements platform.Clipboard.
type clipboard struct{ *desktop }

func (c clipboard) Read(ctx context.Context) (string, error) {
	return string(utf16.Decode(c.sys.pasteboardText())), ctx.Err()
}

func (c clipboard) Write(ctx context.Context, text string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !c.sys.setPasteboard([]pasteboardItem{{{plainText, []byte(text)}}}) {
		return errors.New("macOS did not take the text for the clipboard")
	}
	return nil
}

func (in *input) Paste(ctx context.Context, w platform.Window, text string) error {
	if in.target != nil {
		return fmt.Errorf("%w: an application in the background ignores its Paste shortcut", platform.ErrUnsupported)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if err := in.checkKeyboard(ctx, w); err != nil {
		return err
	}
	return in.paste(ctx, text)
}

func (in *input) paste(ctx context.Context, text string) (err error) {
	before := in.sys.pasteboardItems()
	fetched := in.sys.promiseText(text)
	ours := in.sys.changeCount()
	defer func() {
		// What a person has copied meanwhile stays.
		if in.sys.changeCount() == ours && !in.sys.setPasteboard(before) {
			err = errors.Join(err, errors.New("the clipboard's content could not be put back"))
		}
	}()
	if err := in.press(platform.Chord{Modifiers: platform.Super, Key: "v"}); err != nil {
		return err
	}
	// Not cut short by ctx: the keys are sent, and would paste what was put back.
	select {
	case <-fetched:
		time.Sleep(fetchGrace)
		return ctx.Err()
	case <-time.After(fetchLimit):
		// A frozen application would paste the old content on waking, so it must not be typed into as well.
		v := in.visit(context.WithoutCancel(ctx), in.sys.frontmostApp())
		defer v.end()
		if _, err := v.read(v.app, "AXRole"); fatal(err) {
			return err
		}
		return fmt.Errorf("%w: the application did not paste", platform.ErrUnsupported)
	}
}
