//go:build linux

package atspi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// awaitPoll is about one frame.
const awaitPoll = 20 * time.Millisecond

// try makes one call that answers whether it worked.
func (r *reader) try(path string, m *wire.Method, args wire.Encoder) (worked bool) {
	r.Ask(path, m, args, func(d *wire.Decoder) { worked = d.Bool() })
	r.Flush()
	return worked
}

// await polls until done, or for as long as limit, and reports which.
func (r *reader) await(limit time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(limit); !done(); r.Err = wait.Sleep(r.Ctx, awaitPoll) {
		if r.Err != nil || !time.Now().Before(deadline) {
			return false
		}
	}
	return true
}

func unsupported(what string) error {
	return fmt.Errorf("%w: the application does not let this element be %s", platform.ErrUnsupported, what)
}

// Focus implements platform.Tree.
func (t *Tree) Focus(ctx context.Context, w platform.Window, ref platform.Ref) error {
	return t.withElement(ctx, w, ref, func(r *reader, n *node) error {
		if n.states.has(stateFocused) && !r.marksCurrent(n) && !n.isEditableParagraph() {
			return nil
		}
		if !r.try(n.path, grabFocus, nil) {
			return unsupported("focused without the pointer")
		}
		if n.isEditableParagraph() {
			r.Get(n.path, propCharacterCount, func(d *wire.Decoder) { r.Ask(n.path, setCaretOffset, wire.Ints(d.Int()), nil) })
		}
		// A window without the keyboard shows no focus, so the wait running out is no failure.
		r.await(3*r.app.lag, func() bool {
			r.askState(n)
			return !r.Flush() || n.states.has(stateFocused)
		})
		return nil
	})
}

// Press implements platform.Tree.
func (t *Tree) Press(ctx context.Context, w platform.Window, ref platform.Ref) error {
	return t.withElement(ctx, w, ref, func(r *reader, n *node) error {
		r.askAbilities(n)
		r.Flush()
		if r.isDisabled(n) {
			return unsupported("pressed while it is disabled")
		}
		if i := r.defaultAction(n); i >= 0 && r.try(n.path, doAction, wire.Ints(i)) || r.selectInParent(n) {
			return nil
		}
		return unsupported("pressed without the pointer")
	})
}

// defaultAction gives the index of the action that a click would run, or -1. It is not
// always the first: a GTK 3 cell's first expands its row, and Qt's may only take the focus.
func (r *reader) defaultAction(n *node) int {
	if !n.can.has(canAct) {
		return -1
	}
	var names []string
	r.Get(n.path, propActionCount, func(d *wire.Decoder) {
		names = make([]string, min(max(d.Int(), 0), maxActions))
		for i := range names {
			r.Ask(n.path, getActionName, wire.Ints(i), func(d *wire.Decoder) { names[i] = strings.ToLower(d.Text()) })
		}
	})
	r.Flush()
	for _, name := range []string{"click", "press", "toggle", "showmenu", "jump", "open", "check", "uncheck", "select", "switch", "activate", "dodefault"} {
		if i := slices.Index(names, name); i >= 0 {
			return i
		}
	}
	return -1
}

// maxActions is more than any widget has of its own.
const maxActions = 16

// selectInParent picks a tab or a list's item, which in GTK have no action.
func (r *reader) selectInParent(n *node) bool {
	if kind := r.kind(n); n.parent == nil || kind != platform.Tab && kind != platform.Item {
		return false
	}
	index := -1
	r.askAbilities(n.parent)
	r.Ask(n.path, getIndexInParent, nil, func(d *wire.Decoder) { index = d.Int() })
	r.Flush()
	return index >= 0 && n.parent.can.has(canSelect) && r.try(n.parent.path, selectChild, wire.Ints(index))
}

// Insert implements platform.Tree.
func (t *Tree) Insert(ctx context.Context, w platform.Window, ref platform.Ref, text string, replace bool) error {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return fmt.Errorf("%w: only UTF-8 text without NUL can be inserted", platform.ErrUnsupported)
	}
	return t.withElement(ctx, w, ref, func(r *reader, n *node) error {
		r.askAbilities(n)
		r.Flush()
		writable := n.states.has(stateEditable) && !n.states.has(stateReadOnly) && !r.isDisabled(n)
		// Qt's spin box takes only a whole new text, and puts back what is deleted.
		if replace && !writable && n.role == roleSpinButton && !n.web && n.can.has(canEdit) && r.try(n.path, setTextContents, wire.Encoder{}.Text(text)) {
			return nil
		}
		// A browser acknowledges an edit that the page may never see.
		if !writable || n.web || !n.can.has(canEdit) || !n.can.has(hasText) {
			return unsupported("edited without the keyboard")
		}
		if r.app.garblesEmoji && strings.ContainsFunc(text, func(c rune) bool { return utf16.RuneLen(c) > 1 }) {
			return unsupported("given these characters without the keyboard")
		}
		start, end := r.replaced(n, replace)
		if start < end && !r.try(n.path, deleteText, wire.Ints(start, end)) {
			return unsupported("edited without the keyboard")
		}
		if text == "" {
			return nil
		}
		length := len(text)
		if r.app.countsUTF16 {
			length = len(utf16.Encode([]rune(text)))
		}
		// An emoji counts as one character in GTK, but as two in Qt and LibreOffice.
		caret := start
		r.Get(n.path, propCharacterCount, func(d *wire.Decoder) { caret -= d.Int() })
		if !r.try(n.path, insertText, wire.Ints(start).Text(text).Ints(length)) {
			return errors.New("the application refused the text")
		}
		r.Get(n.path, propCharacterCount, func(d *wire.Decoder) { caret += d.Int() })
		r.Flush()
		r.try(n.path, setCaretOffset, wire.Ints(caret))
		return nil
	})
}

// replaced gives the range that typed text would take the place of.
func (r *reader) replaced(n *node, all bool) (start, end int) {
	r.Get(n.path, propCharacterCount, func(d *wire.Decoder) { end = d.Int() })
	if !all {
		r.Get(n.path, propCaretOffset, func(d *wire.Decoder) {
			if caret := d.Int(); caret >= 0 {
				end = caret
			}
			start = end
		})
		r.Ask(n.path, getNSelections, nil, func(d *wire.Decoder) {
			if d.Int() > 0 {
				r.Ask(n.path, getSelection, wire.Ints(0), func(d *wire.Decoder) {
					if a, b := d.Int(), d.Int(); a != b {
						start, end = min(a, b), max(a, b)
					}
				})
			}
		})
	}
	r.Flush()
	return start, end
}
