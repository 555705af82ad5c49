package fake

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"deskhand/internal/keys"
	"deskhand/platform"
)

type input struct{ *Desktop }

func (d *Desktop) record(kind EventKind, w *Window, e *platform.Element, text string) {
	event := Event{Kind: kind, Window: w.ID, Text: text}
	if e != nil {
		event.Name = e.Name
	}
	if d.Events = append(d.Events, event); d.OnEvent != nil {
		d.OnEvent(event)
	}
}

// press is what a click, or a key that activates, does to an element.
func (d *Desktop) press(w *Window, e *platform.Element) {
	d.record(Pressed, w, e, "")
	if e != nil && w.OnPress != nil {
		w.OnPress(e.Name)
	}
}

func (in input) Idle(ctx context.Context) (time.Duration, error) {
	err := in.begin(ctx, "Idle")
	return time.Since(in.used), err
}

func (in input) Pointer(ctx context.Context, w platform.Window) (image.Point, error) {
	own, err := in.request(ctx, "Pointer", w)
	if err != nil || in.Placeless {
		return image.Point{}, cmp.Or(err, platform.ErrUnsupported)
	}
	return in.pointer.Sub(own.Bounds.Min), nil
}

func (in input) Move(ctx context.Context, w platform.Window, p image.Point) error {
	return in.change(ctx, "Move", w, func(own *Window) { in.pointer = p.Add(own.Bounds.Min) })
}

// pointAt runs act with the pointer at p of w, unless another window is there.
func (in input) pointAt(ctx context.Context, method string, w platform.Window, p image.Point, act func(*Window, *platform.Element)) error {
	own, err := in.request(ctx, method, w)
	if err != nil {
		return err
	}
	if in.windowAt(p.Add(own.Bounds.Min)) != own {
		return fmt.Errorf("%w: another window is there", platform.ErrInterrupted)
	}
	in.pointer = p.Add(own.Bounds.Min)
	act(own, own.at(p))
	return nil
}

func (in input) Click(ctx context.Context, w platform.Window, p image.Point, _ platform.MouseButton, _ int) error {
	return in.pointAt(ctx, "Click", w, p, func(own *Window, e *platform.Element) {
		if e != nil {
			own.Focus(e)
		}
		in.press(own, e)
	})
}

func (in input) Button(ctx context.Context, w platform.Window, p image.Point, _ platform.MouseButton, down bool) error {
	if down {
		return in.pointAt(ctx, "Button", w, p, func(*Window, *platform.Element) {})
	}
	return in.change(ctx, "Button", w, func(own *Window) {
		in.pointer = p.Add(own.Bounds.Min)
		if top := in.windowAt(in.pointer); top != nil {
			in.record(Dropped, top, top.at(in.pointer.Sub(top.Bounds.Min)), "")
		}
	})
}

func (in input) Scroll(ctx context.Context, w platform.Window, p image.Point, dx, dy int) error {
	return in.pointAt(ctx, "Scroll", w, p, func(own *Window, e *platform.Element) { in.record(Scrolled, own, e, fmt.Sprint(dx, dy)) })
}

func (in input) Hold(ctx context.Context, _ platform.Modifiers, _ bool) error {
	return in.begin(ctx, "Hold")
}

// keyboard starts a request for keys, which w must have the keyboard for.
func (in input) keyboard(ctx context.Context, method string, w platform.Window) (*Window, error) {
	own, err := in.request(ctx, method, w)
	if err == nil && !own.Focused {
		err = fmt.Errorf("%w: another window has the keyboard", platform.ErrInterrupted)
	}
	return own, err
}

func (in input) Press(ctx context.Context, w platform.Window, c platform.Chord) error {
	own, err := in.keyboard(ctx, "Key", w)
	if err == nil {
		in.key(own, c)
	}
	return err
}

func (in input) KeyDown(ctx context.Context, w platform.Window, c platform.Chord) error {
	err := in.Press(ctx, w, c)
	if err == nil {
		in.Down = &c
	}
	return err
}

func (in input) key(w *Window, c platform.Chord) {
	focus := w.withState(platform.Focused)
	onButton := focus != nil && focus.Role == platform.Button
	in.record(Keyed, w, focus, c.String())
	switch {
	case onButton && (c.Key == platform.KeyEnter || c.Key == platform.KeySpace):
		in.press(w, focus)
	case c.Key == platform.KeyEnter && w.withState(platform.Default) != nil:
		in.press(w, w.withState(platform.Default))
	case c.Key == platform.KeyTab:
		i := slices.IndexFunc(w.Elements, func(e platform.Element) bool { return e.State.Has(platform.Focused) })
		w.Focus(&w.Elements[(i+1)%len(w.Elements)])
	case c == platform.PCShortcuts.SelectAll[0]:
		w.selected = true
	case c.Key == platform.KeyBackspace && w.selected && focus != nil:
		focus.Value, w.selected = "", false
	}
}

func (in input) enter(w *Window, text string) {
	focus := w.withState(platform.Focused)
	if focus == nil || !focus.State.Has(platform.Editable) {
		in.key(w, platform.Chord{Key: platform.Key(keys.For([]rune(text)[0]))})
		return
	}
	if w.selected {
		focus.Value, w.selected = "", false
	}
	focus.Value += text
	in.record(Typed, w, focus, text)
}

func (in input) Type(ctx context.Context, w platform.Window, text string) (int, error) {
	for i, char := range text {
		own, err := in.keyboard(ctx, "Key", w)
		if err != nil {
			return i, err
		}
		in.enter(own, string(char))
	}
	return len(text), nil
}

func (in input) Paste(ctx context.Context, w platform.Window, text string) error {
	own, err := in.keyboard(ctx, "Key", w)
	if err == nil {
		in.enter(own, text)
	}
	return err
}

func (in input) Release() error {
	in.Down = nil
	return nil
}

func (input) Background(platform.Window) (platform.Input, error) { return nil, platform.ErrUnsupported }
