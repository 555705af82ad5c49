//go:build linux

package wayland

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"strings"
	"sync"

	"github.com/disintegration/imaging"

	"deskhand/platform"
	"deskhand/platform/linux/wayland/wire"
)

// screencopy takes pictures of monitors through wlr-screencopy.
type screencopy struct {
	conn         *wire.Conn
	manager, shm wire.Object

	mu sync.Mutex
	// bound has each monitor by its global, and names what it is called.
	bound map[uint32]wire.Object
	names sync.Map
}

func newScreencopy(conn *wire.Conn) *screencopy {
	return &screencopy{
		conn: conn, manager: conn.BindFirst("zwlr_screencopy_manager_v1", 1, nil), shm: conn.BindFirst("wl_shm", 1, nil),
		bound: map[uint32]wire.Object{},
	}
}

// output finds a monitor by its name. Monitors come and go.
func (c *screencopy) output(ctx context.Context, name string) (wire.Object, error) {
	const nameEvent = 4
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, g := range c.conn.Globals("wl_output") {
		if c.bound[g.Name] == 0 {
			c.bound[g.Name] = c.conn.Bind(g, 4, func(e *wire.Event) {
				if e.Opcode == nameEvent {
					c.names.Store(g.Name, e.Text())
				}
			})
		}
		if _, named := c.names.Load(g.Name); !named {
			if err := c.conn.Sync(ctx); err != nil {
				return 0, err
			}
		}
		if own, _ := c.names.Load(g.Name); own == name && c.manager != 0 {
			return c.bound[g.Name], nil
		}
	}
	return 0, fmt.Errorf("%w: the desktop gives no picture of the monitor %s", platform.ErrUnsupported, name)
}

// frameFormat is how the compositor lays out a picture.
type frameFormat struct{ format, width, height, stride uint32 }

// copyOutput draws what into covers of the monitor that is at a place.
func (c *screencopy) copyOutput(ctx context.Context, name string, at image.Rectangle, transform string, into *image.RGBA) error {
	const (
		captureRegion, copyFrame, destroyFrame           = 1, 0, 1
		bufferEvent, flagsEvent, readyEvent, failedEvent = 0, 1, 2, 3
		createPool, createBuffer, destroyPool, destroy   = 0, 0, 1, 0
	)
	area := at.Intersect(into.Rect)
	if area.Empty() || strings.HasPrefix(name, "__") { // the scratchpad has a monitor that is not one
		return nil
	}
	output, err := c.output(ctx, name)
	if err != nil {
		return err
	}
	var f frameFormat
	var upsideDown bool
	steps, corner := make(chan error, 2), area.Min.Sub(at.Min)
	frame := c.conn.Create(c.manager, captureRegion, func(e *wire.Event) {
		switch e.Opcode {
		case bufferEvent:
			f = frameFormat{e.Uint(), e.Uint(), e.Uint(), e.Uint()}
			steps <- nil
		case flagsEvent:
			upsideDown = e.Uint()&1 != 0
		case readyEvent:
			steps <- nil
		case failedEvent:
			steps <- fmt.Errorf("%w: the monitor %s gave no picture; it may be off", platform.ErrCovered, name)
		}
	}, wire.New, wire.Int(0), output, wire.Int(corner.X), wire.Int(corner.Y), wire.Int(area.Dx()), wire.Int(area.Dy()))
	defer c.conn.Send(frame, destroyFrame)
	if err := c.conn.Await(ctx, steps); err != nil {
		return err
	}
	pixels := make([]byte, f.stride*f.height)
	file, err := wire.Memory(len(pixels))
	if err != nil {
		return err
	}
	defer file.Close()
	pool := c.conn.Create(c.shm, createPool, nil, wire.New, wire.File(file.Fd()), wire.Int(len(pixels)))
	buffer := c.conn.Create(pool, createBuffer, nil, wire.New, wire.Int(0), wire.Uint(f.width), wire.Uint(f.height), wire.Uint(f.stride), wire.Uint(f.format))
	c.conn.Send(pool, destroyPool)
	defer c.conn.Send(buffer, destroy)
	c.conn.Send(frame, copyFrame, buffer)
	if err := c.conn.Await(ctx, steps); err != nil {
		return err
	}
	if _, err := file.ReadAt(pixels, 0); err != nil {
		return err
	}
	picture, err := f.decode(pixels)
	if err != nil {
		return err
	}
	if upsideDown {
		picture = imaging.FlipV(picture)
	}
	drawFitted(into, area, area, upright(picture, transform))
	return nil
}

func (f frameFormat) decode(pixels []byte) (image.Image, error) {
	// The first two formats have numbers, and the rest four letters.
	name := string(binary.LittleEndian.AppendUint32(nil, f.format))
	if f.format <= 1 {
		name = "XR24"
	}
	switch name[1:] {
	case "R30", "B30": // ten bits a colour
		for i := 0; i+3 < len(pixels); i += 4 {
			word := binary.LittleEndian.Uint32(pixels[i:])
			pixels[i], pixels[i+1], pixels[i+2] = byte(word>>2), byte(word>>12), byte(word>>22)
		}
	case "G24": // three bytes a pixel
		packed, stride := pixels, f.stride
		f.stride, pixels, name = 4*f.width, make([]byte, 4*f.width*f.height), "X"+name[:1]
		for y := range f.height {
			for x := range f.width {
				copy(pixels[y*f.stride+4*x:], packed[y*stride+3*x:][:3])
			}
		}
	case "R24", "B24":
	default:
		return nil, errors.Join(platform.ErrUnsupported, fmt.Errorf("the monitor's pixel format is %q", name))
	}
	return fromWords(pixels, image.Pt(int(f.width), int(f.height)), int(f.stride), name[1] == 'R'), nil
}

// upright turns a monitor's picture as the monitor is turned.
func upright(picture image.Image, transform string) image.Image {
	rotation, flipped := strings.CutPrefix(transform, "flipped")
	if turn := map[string]func(image.Image) *image.NRGBA{"90": imaging.Rotate90, "180": imaging.Rotate180, "270": imaging.Rotate270}[strings.TrimPrefix(rotation, "-")]; turn != nil {
		picture = turn(picture)
	}
	if flipped {
		picture = imaging.FlipH(picture)
	}
	return picture
}
