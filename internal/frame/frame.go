// Package frame uses the memory of large images again. A screenful of fresh pages takes longer to
// get from the system than to fill, and brings on a garbage collection in the middle of a call.
package frame

import (
	"image"
	"sync"
)

// minBytes leaves small images, which are cheap, out of the pool: each would tie up a screenful.
const minBytes = 256 << 10

var spare sync.Pool

// New is image.NewRGBA.
func New(r image.Rectangle) *image.RGBA {
	if size := 4 * r.Dx() * r.Dy(); size >= minBytes {
		if pix, ok := spare.Get().(*[]byte); ok && cap(*pix) >= size {
			img := &image.RGBA{Pix: (*pix)[:size], Stride: 4 * r.Dx(), Rect: r}
			clear(img.Pix)
			return img
		}
	}
	return image.NewRGBA(r)
}

// Recycle takes back an image that nobody holds any more, nor any part of. It may be nil.
func Recycle(img *image.RGBA) {
	if img != nil && cap(img.Pix) >= minBytes {
		spare.Put(new(img.Pix))
	}
}
