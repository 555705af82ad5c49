package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/wait"
	"deskhand/platform"
)

// MaxText is a book's worth of characters; a sheet or log can be endless.
const MaxText = 1_000_000

// Scene gives a window as it is now. A frozen application gives a partial one.
func (v *View) Scene(ctx context.Context, id platform.WindowID) (*scene.Scene, error) {
	if s := v.scenes[id]; s != nil {
		return s, nil
	}
	w, err := v.ByID(ctx, id)
	if err != nil {
		return nil, err
	}
	var reading platform.Reading
	if w.ID != platform.WholeScreen && (w.State != platform.Minimized || w.Elsewhere) {
		reading, err = WithTimeout(ctx, func(ctx context.Context) (platform.Reading, error) { return v.reader.Tree.Elements(ctx, w) })
		if ctx.Err() != nil || errors.Is(err, platform.ErrDisconnected) {
			return nil, cmp.Or(ctx.Err(), err)
		}
		if err != nil {
			reading.Incomplete, reading.Stalled = err.Error(), errors.Is(err, platform.ErrFrozen)
		}
	}
	if len(reading.Elements) == 0 && !reading.Stalled && w.ID != platform.WholeScreen {
		// It may have closed while it was being read.
		if err := v.listWindows(ctx); err != nil || !v.IsOpen(scene.KeyOf(w)) {
			return nil, cmp.Or(err, v.errClosed(id))
		}
	}
	v.readSwatches(ctx, w, reading.Elements)
	s := scene.New(w, scene.NewSpace(w.View(), v.Settings.ComputerUse), reading)
	if err := v.notePage(ctx, s); err != nil {
		return nil, err
	}
	v.scenes[id] = s
	if seen := v.Snapshot(w); seen != nil {
		seen.track(s)
	}
	return s, nil
}

// Reread gives a window a moment later, keeping the desktop.
func (v *View) Reread(ctx context.Context, id platform.WindowID) (*scene.Scene, error) {
	if err := wait.Sleep(ctx, PollInterval); err != nil {
		return nil, err
	}
	if err := v.Refresh(ctx); err != nil {
		return nil, err
	}
	return v.Scene(ctx, id)
}

// Element gives one element from the scene or, if it is off screen, from the application.
func (v *View) Element(ctx context.Context, s *scene.Scene, ref platform.Ref) (platform.Element, error) {
	if scene.IsOCR(ref) {
		s = v.WithOCR(ctx, s)
	}
	e, ok := s.Element(ref)
	switch {
	case ok:
		return e, nil
	case scene.IsOCR(ref):
		return e, cmp.Or(s.NoOCR, platform.ErrGone)
	}
	return v.ReadElement(ctx, s.Window, ref)
}

// ReadElement asks the application for one element as it is this instant.
func (v *View) ReadElement(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Element, error) {
	return WithTimeout(ctx, func(ctx context.Context) (platform.Element, error) { return v.reader.Tree.Element(ctx, w, ref) })
}

// ElementAt gives the innermost element at p, then its ancestors.
func (v *View) ElementAt(ctx context.Context, w platform.Window, p image.Point) ([]platform.Element, error) {
	return WithTimeout(ctx, func(ctx context.Context) ([]platform.Element, error) { return v.reader.Tree.ElementAt(ctx, w, p) })
}

// Focused gives the element that keys go to. Its Ref is empty if there is none, or the window does not say.
func (v *View) Focused(ctx context.Context, s *scene.Scene) (platform.Element, error) {
	if !s.HasTree {
		return platform.Element{}, nil
	}
	read := func(ctx context.Context) (platform.Element, error) { return v.reader.Tree.Focused(ctx, s.Window) }
	e, err := WithTimeout(ctx, read)
	// A focus that is on its way from one element to the next is nowhere for a moment. Taken at that,
	// a window's next key would go unjudged, maybe to a password field. Under load one more look
	// always found it, and the second is to spare.
	const moreLooks = 2
	_, hadFocus := s.FocusOutsideMenus()
	for look := 0; look < moreLooks && hadFocus && errors.Is(err, platform.ErrGone); look++ {
		if err := v.Sync(ctx, s.Window); err != nil {
			return platform.Element{}, err
		}
		e, err = WithTimeout(ctx, read)
	}
	if errors.Is(err, platform.ErrGone) || errors.Is(err, platform.ErrUnsupported) {
		return platform.Element{}, nil
	}
	if err != nil {
		return platform.Element{}, fmt.Errorf("%s: %w", words.App(s.Window), err)
	}
	return e, nil
}

// Text gives up to limit characters of an element's whole text. An empty ref means the window.
func (v *View) Text(ctx context.Context, w platform.Window, ref platform.Ref, limit int) (string, error) {
	return WithTimeout(ctx, func(ctx context.Context) (string, error) { return v.reader.Tree.Text(ctx, w, ref, limit) })
}

// LongText is the back end's FullText, with the whole of the call's time, for a document that the model wants to read.
func (v *View) LongText(ctx context.Context, w platform.Window, ref platform.Ref, limit int) (string, error) {
	return v.reader.Tree.FullText(ctx, w, ref, limit)
}

// Details gives an element's address, link and hints.
func (v *View) Details(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Details, error) {
	return WithTimeout(ctx, func(ctx context.Context) (platform.Details, error) { return v.reader.Tree.Details(ctx, w, ref) })
}

// Form gives the fields and buttons of the web form that holds an element.
func (v *View) Form(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Reading, error) {
	return WithTimeout(ctx, func(ctx context.Context) (platform.Reading, error) { return v.reader.Tree.Form(ctx, w, ref) })
}

// Choices gives the entries of a drop-down.
func (v *View) Choices(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Reading, error) {
	return WithTimeout(ctx, func(ctx context.Context) (platform.Reading, error) { return v.reader.Tree.Choices(ctx, w, ref) })
}

// searchLimit lets a search go through the longest page on a slow machine.
const searchLimit = 15 * time.Second

// Find gives up to limit elements, on screen or not, that contain text. A window that has just
// answered is not frozen, and gets the time that a long page needs.
func (v *View) Find(ctx context.Context, w platform.Window, text string, limit int) (platform.Reading, error) {
	find := func(ctx context.Context) (platform.Reading, error) { return v.reader.Tree.Find(ctx, w, text, limit) }
	if s := v.scenes[w.ID]; s != nil && s.HasTree && !s.Stalled {
		return within(ctx, searchLimit, find)
	}
	return WithTimeout(ctx, find)
}

// FindOffscreen gives the elements that contain text and are not on screen, or are cells that only look empty.
func (v *View) FindOffscreen(ctx context.Context, s *scene.Scene, text string, limit int) (found []platform.Element, incomplete string) {
	reading, err := v.Find(ctx, s.Window, text, limit)
	if err != nil {
		return nil, err.Error()
	}
	all := scene.New(s.Window, s.Space, reading)
	return list.Filter(reading.Elements, func(e platform.Element) bool {
		shown, onScreen := s.Element(e.Ref)
		return (!onScreen || scene.IsBlankCell(shown) && e.Value != "") && all.WorthListing(e)
	}), reading.Incomplete
}
