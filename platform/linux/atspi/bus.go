//go:build linux

package atspi

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"

	"golang.org/x/sync/semaphore"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// launcherName is the service on the session bus that knows where the accessibility bus is.
const launcherName = "org.a11y.Bus"

var (
	getAddress   = wire.NewMethod(launcherName, "GetAddress", "")
	getProcessID = wire.NewMethod(wire.BusName, "GetConnectionUnixProcessID", "s")

	errNoBus = fmt.Errorf("%w: there is no accessibility bus (install at-spi2-core, and pass on DBUS_SESSION_BUS_ADDRESS)",
		platform.ErrUnsupported)
	errBusFrozen = fmt.Errorf("the accessibility bus is %w", platform.ErrFrozen)
)

// bus is the accessibility bus, and the applications that are registered on it.
type bus struct {
	options Options

	lock    *semaphore.Weighted
	session *wire.Conn
	conn    *wire.Conn
	address string
	// advertised is what the display said when conn was made.
	advertised string
	// listening: applications have been told to send events, for as long as conn lasts.
	listening bool
	apps      map[string]*app
}

func (b *bus) getenv(key string) (value string) {
	for _, entry := range b.options.Env {
		if v, ok := strings.CutPrefix(entry, key+"="); ok {
			value = v
		}
	}
	return value
}

// connect looks for the bus where toolkits do, in their order.
func (b *bus) connect(ctx context.Context) error {
	advertised := ""
	if b.options.BusAddress != nil {
		advertised = b.options.BusAddress()
	}
	if b.conn != nil {
		// A bus may live on after another has taken its place.
		if !b.conn.Broken() && advertised == b.advertised {
			return nil
		}
		b.conn.Close()
	}
	b.listening, b.advertised = false, advertised
	try := func(address string) bool {
		c, err := wire.Dial(address, true)
		b.conn, b.address = c, address
		return err == nil
	}
	if try(b.getenv("AT_SPI_BUS_ADDRESS")) || try(advertised) {
		return nil
	}
	address, err := b.askSession(ctx)
	if err != nil {
		return err
	}
	if !try(address) {
		return errNoBus
	}
	return nil
}

// askSession asks the session bus for the address, which starts the accessibility bus.
func (b *bus) askSession(ctx context.Context) (address string, err error) {
	if b.session == nil || b.session.Broken() {
		session := b.getenv("DBUS_SESSION_BUS_ADDRESS")
		if dir := b.getenv("XDG_RUNTIME_DIR"); session == "" && dir != "" {
			session = "unix:path=" + dbus.EscapeBusAddressValue(filepath.Join(dir, "bus"))
		}
		if b.session, err = wire.Dial(session, true); err != nil {
			return "", errNoBus
		}
	}
	p := wire.Pipeline{Ctx: ctx, Conn: b.session, Destination: launcherName, Wait: wire.Patience}
	p.Ask("/org/a11y/bus", getAddress, nil, func(d *wire.Decoder) { address = d.Text() })
	// A silent connection is kept, because it remembers that the bus is frozen.
	if p.Flush() {
		b.session.Close()
	}
	return address, p.Err
}

// use runs f with the bus connected, once more if the connection turns out to be dead.
func (b *bus) use(ctx context.Context, f func(*wire.Pipeline)) error {
	if err := b.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer b.lock.Release(1)
	for range 2 {
		err := b.connect(ctx)
		if err == nil {
			p := wire.Pipeline{Ctx: ctx, Conn: b.conn, Destination: registryName, Wait: wire.Patience}
			f(&p)
			err = p.Err
		}
		switch {
		case errors.Is(err, platform.ErrFrozen):
			return errBusFrozen
		case !errors.Is(err, wire.ErrLost):
			return err
		}
	}
	return errNoBus
}

// list gives the registered applications, the oldest first.
func (b *bus) list(ctx context.Context) (apps []*app, err error) {
	err = b.use(ctx, func(p *wire.Pipeline) {
		var names []string
		p.Ask(rootPath, getChildren, nil, func(d *wire.Decoder) {
			d.Array(8, func() {
				name, _ := d.Object()
				names = append(names, string(name))
			})
		})
		p.Flush()
		p.Destination, apps = wire.BusName, nil
		for _, name := range names {
			p.Ask(wire.BusPath, getProcessID, wire.Encoder{}.Text(name), func(d *wire.Decoder) {
				apps = append(apps, b.app(name, d.Int()))
			})
		}
		if p.Flush() {
			b.forgetEnded()
		}
	})
	return apps, err
}

func (b *bus) app(name string, pid int) *app {
	// A bus that restarts hands out the same names again.
	id := strconv.Itoa(pid) + name
	if b.apps[id] == nil {
		b.apps[id] = &app{id: id, name: name, pid: pid, bus: b.address, toolkit: toolkitNamed(""), lock: semaphore.NewWeighted(1)}
	}
	return b.apps[id]
}

// forgetEnded goes by the process, because an application's own socket outlives the bus.
func (b *bus) forgetEnded() {
	for id, a := range b.apps {
		if _, err := os.Stat("/proc/" + strconv.Itoa(a.pid)); err == nil || a.pid == 0 {
			continue
		}
		if a.lock.TryAcquire(1) {
			a.disconnect()
			a.lock.Release(1)
			delete(b.apps, id)
		}
	}
}

func (b *bus) close() {
	_ = b.lock.Acquire(context.Background(), 1)
	defer b.lock.Release(1)
	for _, c := range []*wire.Conn{b.session, b.conn} {
		if c != nil {
			c.Close()
		}
	}
	for _, a := range b.apps {
		_ = a.lock.Acquire(context.Background(), 1)
		a.disconnect()
		a.lock.Release(1)
	}
}
