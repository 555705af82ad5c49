//go:build unix

package macos

import (
	"image"

	"deskhand/platform/sprite"
)

// overlay shows the cursor in a window that the system keeps.
type overlay struct{ *desktop }

func (o overlay) Show(at image.Point, picture *image.RGBA) error {
	sp, err := o.space()
	if err != nil {
		return err
	}
	// A point for each of the sprite's pixels, so that it keeps its size on a Retina display.
	tip := sp.point(at)
	o.sys.showOverlay(picture, rect{point{tip.X - sprite.Size/2, tip.Y - sprite.Size/2}, size{sprite.Size, sprite.Size}})
	return nil
}

func (o overlay) Hide() { o.sys.showOverlay(nil, rect{}) }
