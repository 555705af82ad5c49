//go:build linux

package wayland

import (
	"context"
	"image"
	"slices"

	"deskhand/platform"
	"deskhand/platform/linux/process"
)

// itemHeight is a little more than that of an item in a GTK 3 menu.
const itemHeight = 30

// enterPopup comes before a move to p. If that is the first into a pop-up, it stirs the pointer
// there as a hand would, or the item under it would not light up.
func (in *input) enterPopup(ctx context.Context, w platform.Window, f *surface, p image.Point) error {
	i := slices.IndexFunc(w.Popups, func(popup platform.Popup) bool { return p.In(popup.Bounds) })
	if i < 0 || f == nil {
		in.entered = platform.WholeScreen
		return nil
	}
	if in.entered == w.Popups[i].ID {
		return nil
	}
	p, popup := p.Add(f.Content.Min), w.Popups[i].Bounds.Add(f.Content.Min)
	// GTK acts on the first motion after the entry, and holds back one that it reads together with that.
	way := []image.Point{p.Add(image.Pt(1, 0))}
	// GTK 3 takes the pointer to be still on the item where it was when the menu last closed, until it leaves.
	if !f.X11 && process.HasLoaded(f.PID, "libgtk-3") {
		away := p.Add(image.Pt(0, itemHeight))
		if before := in.pointed.Load(); before != nil && !before.In(popup) {
			away = *before
		} else if !away.In(popup) {
			away.Y = p.Y - itemHeight
		}
		way = append([]image.Point{p, away}, way...)
	}
	for _, at := range way {
		if err := in.deliver(ctx, moveTo(at)); err != nil {
			return err
		}
		if err := awaitRead(ctx, f, syncLimit); err != nil {
			return err
		}
	}
	in.entered = w.Popups[i].ID
	return nil
}
