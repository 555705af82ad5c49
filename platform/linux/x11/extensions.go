//go:build linux

package x11

import (
	"bytes"
	"fmt"
	"io"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/randr"
	"github.com/jezek/xgb/xproto"
)

// extensions says which extensions the server has.
type extensions struct {
	composite, damage, randr, resource, shape, shm, xkb, xtest, xwayland bool
	saver, sync, xinput                                                  bool
	// damageEvent is this server's number for DamageNotify.
	damageEvent byte
	// firstDeviceEvent is its number for the first event of XInputExtension.
	firstDeviceEvent byte
}

// prepareXGB silences xgb and lets it pass on the events and errors of any extension. The
// extensions' own Init functions are not used: they write to maps that every other open
// connection reads, with numbers that differ between servers.
var prepareXGB = sync.OnceFunc(func() {
	xgb.Logger.SetOutput(io.Discard)
	for code := 64; code < 128; code++ {
		xgb.NewEventFuncs[code] = func(b []byte) xgb.Event { return extensionEvent(b) }
	}
	for code := 128; code < 256; code++ {
		xgb.NewErrorFuncs[code] = func(b []byte) xgb.Error { return extensionError(b) }
	}
})

type extensionEvent []byte

func (e extensionEvent) Bytes() []byte  { return e }
func (e extensionEvent) String() string { return fmt.Sprintf("X event %d", e[0]) }

type extensionError []byte

func (e extensionError) SequenceId() uint16 { return xgb.Get16(e[2:]) } //nolint:revive // named by xgb.Error
func (e extensionError) BadId() uint32      { return xgb.Get32(e[4:]) } //nolint:revive // named by xgb.Error
func (e extensionError) Error() string {
	return fmt.Sprintf("X error %d for request %d.%d", e[1], e[10], xgb.Get16(e[8:]))
}

func (d *Display) findExtensions() error {
	for name, present := range map[string]*bool{
		"Composite": &d.ext.composite, "DAMAGE": &d.ext.damage, "X-Resource": &d.ext.resource, "SHAPE": &d.ext.shape,
		"MIT-SHM": &d.ext.shm, "XKEYBOARD": &d.ext.xkb, "XTEST": &d.ext.xtest, "XWAYLAND": &d.ext.xwayland,
		"RANDR": &d.ext.randr, "MIT-SCREEN-SAVER": &d.ext.saver, "SYNC": &d.ext.sync, "XInputExtension": &d.ext.xinput,
	} {
		reply, err := xproto.QueryExtension(d.conn, uint16(len(name)), name).Reply()
		if err != nil {
			return err
		}
		if *present = reply.Present; reply.Present {
			d.conn.Extensions[name] = reply.MajorOpcode
		}
		switch name {
		case "DAMAGE":
			d.ext.damageEvent = reply.FirstEvent
		case "XInputExtension":
			d.ext.firstDeviceEvent = reply.FirstEvent
		}
	}
	// These three refuse every other request until a version is agreed.
	if d.ext.composite {
		composite.QueryVersion(d.conn, 0, 4)
	}
	if d.ext.damage {
		damage.QueryVersion(d.conn, 1, 1)
	}
	if d.ext.xkb {
		d.useXKB()
	}
	d.ext.xwayland = d.ext.xwayland || d.ext.randr && d.outputIsWayland()
	return nil
}

// outputIsWayland recognises an XWayland from before it had an extension to say so. The
// environment cannot tell: hosts strip it, and it may describe another display.
func (d *Display) outputIsWayland() bool {
	resources, err := randr.GetScreenResourcesCurrent(d.conn, d.root).Reply()
	if err != nil || len(resources.Outputs) == 0 {
		return false
	}
	output, err := randr.GetOutputInfo(d.conn, resources.Outputs[0], resources.ConfigTimestamp).Reply()
	return err == nil && bytes.HasPrefix(output.Name, []byte("XWAYLAND"))
}

// request sends an extension's request that xgb lacks or misreads. body follows the header.
func (d *Display) request(extension string, minor byte, hasReply bool, body []byte) *xgb.Cookie {
	cookie := d.conn.NewCookie(true, hasReply)
	d.conn.NewRequest(encodeRequest(d.conn.Extensions[extension], minor, body), cookie)
	return cookie
}

func encodeRequest(major, minor byte, body []byte) []byte {
	b := make([]byte, 4+xgb.Pad(len(body)))
	b[0], b[1] = major, minor
	xgb.Put16(b[2:], uint16(len(b)/4))
	copy(b[4:], body)
	return b
}

// words encodes 32-bit values as the server expects them.
func words[T ~uint32](values ...T) []byte {
	b := make([]byte, 4*len(values))
	for i, v := range values {
		xgb.Put32(b[4*i:], uint32(v))
	}
	return b
}
