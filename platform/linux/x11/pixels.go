//go:build linux

package x11

import (
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"math/bits"
	"os"

	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sync/semaphore"
	"golang.org/x/sys/unix"

	"deskhand/platform"
)

// frameBuffer is memory shared with the server, reused for every picture. It is an anonymous
// file, so nothing of it outlives the two processes however they end.
type frameBuffer struct {
	lock    *semaphore.Weighted
	segment shm.Seg
	memory  []byte
	// refused is set once the server has failed to share memory.
	refused bool
}

// pixels is a picture in the server's format.
type pixels struct {
	data                []byte
	size                image.Point
	stride, pixelBytes  int
	red, green, blue    uint32
	translucent, bigEnd bool
}

// read fetches an area of a drawable. Its pixels are valid only during use.
func (d *Display) read(ctx context.Context, from xproto.Drawable, depth byte, visual xproto.Visualid, area image.Rectangle, use func(pixels)) error {
	p, err := d.pixelFormat(depth, visual, area.Size())
	if err != nil {
		return err
	}
	if err := d.frames.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.frames.lock.Release(1)
	x, y, width, height := int16(area.Min.X), int16(area.Min.Y), uint16(area.Dx()), uint16(area.Dy())
	if d.share(p.stride * area.Dy()) {
		if _, err := shm.GetImage(d.conn, from, x, y, width, height, math.MaxUint32, xproto.ImageFormatZPixmap, d.frames.segment, 0).Reply(); err != nil {
			return err
		}
		p.data = d.frames.memory
	} else {
		reply, err := xproto.GetImage(d.conn, xproto.ImageFormatZPixmap, from, x, y, width, height, math.MaxUint32).Reply()
		if err != nil {
			return err
		}
		p.data = reply.Data
	}
	use(p)
	return nil
}

// share makes sure of size bytes of shared memory, if the server can have them.
func (d *Display) share(size int) bool {
	b := &d.frames
	if b.refused || !d.ext.shm || !d.wire.passesFiles() {
		return false
	}
	if size > len(b.memory) {
		if b.memory != nil {
			shm.Detach(d.conn, b.segment)
			b.unmap()
		}
		// Pages cost nothing until they are written, so it starts large enough for most pictures.
		b.refused = d.attach(max(size, 4*int(d.screen.WidthInPixels)*int(d.screen.HeightInPixels))) != nil
	}
	return !b.refused
}

func (d *Display) attach(size int) (err error) {
	b := &d.frames
	fd, err := unix.MemfdCreate("deskhand-frame", unix.MFD_CLOEXEC)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(fd), "frame")
	defer file.Close()
	if err := file.Truncate(int64(size)); err != nil {
		return err
	}
	if b.segment, err = shm.NewSegId(d.conn); err != nil {
		return err
	}
	const attachFD, writable = 6, 0
	d.wire.file.Store(file)
	if err := d.request("MIT-SHM", attachFD, false, words(uint32(b.segment), writable)).Check(); err != nil {
		return err
	}
	b.memory, err = unix.Mmap(fd, 0, size, unix.PROT_READ, unix.MAP_SHARED)
	return err
}

func (b *frameBuffer) unmap() {
	_ = unix.Munmap(b.memory) // fails only when nothing is mapped
	b.memory = nil
}

func (b *frameBuffer) close() {
	_ = b.lock.Acquire(context.Background(), 1) // only a context that ends can fail it
	defer b.lock.Release(1)
	b.unmap()
	b.refused = true
}

func (d *Display) pixelFormat(depth byte, visual xproto.Visualid, size image.Point) (pixels, error) {
	p := pixels{size: size, translucent: depth == 32, bigEnd: d.setup.ImageByteOrder == xproto.ImageOrderMSBFirst}
	for _, f := range d.setup.PixmapFormats {
		if pad := int(f.ScanlinePad); f.Depth == depth {
			p.pixelBytes, p.stride = int(f.BitsPerPixel)/8, (size.X*int(f.BitsPerPixel)+pad-1)/pad*pad/8
		}
	}
	for _, allowed := range d.screen.AllowedDepths {
		for _, v := range allowed.Visuals {
			if v.VisualId == visual {
				p.red, p.green, p.blue = v.RedMask, v.GreenMask, v.BlueMask
			}
		}
	}
	if p.red == 0 || p.green == 0 || p.blue == 0 || p.pixelBytes == 0 {
		return p, fmt.Errorf("%w: the display uses a palette of %d bits; run it with 24", platform.ErrUnsupported, depth)
	}
	return p, nil
}

// draw puts the picture on img with its corner at the given point, within clip.
func (p pixels) draw(img *image.RGBA, at image.Point, clip image.Rectangle) {
	area := image.Rectangle{Max: p.size}.Add(at).Intersect(clip).Intersect(img.Rect)
	usual := p.pixelBytes == 4 && p.red == 0xff0000 && p.blue == 0xff && !p.bigEnd && !p.translucent
	for y := area.Min.Y; y < area.Max.Y; y++ {
		from := p.data[(y-at.Y)*p.stride+(area.Min.X-at.X)*p.pixelBytes:][:area.Dx()*p.pixelBytes]
		to := img.Pix[img.PixOffset(area.Min.X, y):][:area.Dx()*4]
		if usual {
			swapRedAndBlue(to, from)
		} else {
			p.convert(to, from)
		}
	}
}

// swapRedAndBlue turns BGRX into RGBA, two pixels at a time.
func swapRedAndBlue(to, from []byte) {
	const opaque = 0xff000000_ff000000
	for len(from) >= 8 && len(to) >= 8 {
		v := bits.RotateLeft64(binary.BigEndian.Uint64(from), 24) // reversed, then each pixel back in its place
		binary.LittleEndian.PutUint64(to, v|opaque)
		from, to = from[8:], to[8:]
	}
	if len(from) >= 4 {
		to[0], to[1], to[2], to[3] = from[2], from[1], from[0], 0xff
	}
}

// convert handles any true-colour format, and lays a translucent window over what is there.
func (p pixels) convert(to, from []byte) {
	for ; len(to) > 0; to, from = to[4:], from[p.pixelBytes:] {
		var v uint32
		for i, b := range from[:p.pixelBytes] {
			v |= uint32(b) << p.shift(i)
		}
		var behind uint32
		if p.translucent {
			behind = 0xff - channel(v, ^(p.red|p.green|p.blue))
		}
		for i, mask := range [...]uint32{p.red, p.green, p.blue} {
			to[i] = byte(min(channel(v, mask)+uint32(to[i])*behind/0xff, 0xff))
		}
		to[3] = 0xff
	}
}

// channel scales the masked bits of a pixel to a byte.
func channel(pixel, mask uint32) uint32 {
	shift := bits.TrailingZeros32(mask)
	if mask>>shift == 0xff {
		return pixel >> shift & 0xff
	}
	return (pixel & mask >> shift) * 0xff / max(mask>>shift, 1)
}

// encode turns img, which has the picture's size, into the server's format.
func (p pixels) encode(img *image.RGBA) []byte {
	data := make([]byte, p.stride*p.size.Y)
	for y := range p.size.Y {
		for x := range p.size.X {
			v := ^(p.red | p.green | p.blue)
			for i, mask := range [...]uint32{p.red, p.green, p.blue} {
				shift := bits.TrailingZeros32(mask)
				v |= uint32(img.Pix[img.PixOffset(x, y)+i]) * (mask >> shift) / 0xff << shift
			}
			for i := range p.pixelBytes {
				data[y*p.stride+x*p.pixelBytes+i] = byte(v >> p.shift(i))
			}
		}
	}
	return data
}

// shift gives the place in a pixel of its ith byte.
func (p pixels) shift(i int) int {
	if p.bigEnd {
		i = p.pixelBytes - 1 - i
	}
	return 8 * i
}
