package windows

import (
	"image"

	"deskhand/platform/sprite"
	"deskhand/platform/windows/win32"
)

// overlay shows the cursor in a layered window that clicks pass through.
type overlay struct{ loop *win32.Loop }

func newOverlay() (*overlay, error) {
	loop, err := win32.StartLoop(win32.WS_EX_LAYERED|win32.WS_EX_TRANSPARENT|win32.WS_EX_TOPMOST|win32.WS_EX_TOOLWINDOW|win32.WS_EX_NOACTIVATE, nil)
	if err != nil {
		return nil, err
	}
	if err := loop.Window.KeyOutBlack(); err != nil {
		loop.Close()
		return nil, err
	}
	return &overlay{loop}, nil
}

func (o *overlay) Show(at image.Point, picture *image.RGBA) (err error) {
	corner := at.Add(win32.VirtualScreen().Min).Sub(image.Pt(sprite.Size/2, sprite.Size/2))
	o.loop.Do(func() {
		if err = o.loop.Window.Place(win32.HWND_TOPMOST, picture.Rect.Add(corner), win32.SWP_NOACTIVATE|win32.SWP_SHOWWINDOW); err == nil {
			o.loop.Window.Paint(picture)
		}
	})
	return err
}

func (o *overlay) Hide() { o.loop.Do(o.loop.Window.Hide) }
