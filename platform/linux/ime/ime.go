//go:build linux

// Package ime takes fcitx5 and IBus out of the way of injected keys, and puts them back. With
// Pinyin or Hangul on, they would turn the keys into other text.
package ime

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	// findLimit is when a silent bus is taken to serve no input method. One that is alive answers in a
	// millisecond, but to give up on one that is only starved would type through its input method.
	findLimit = 2 * time.Second
	// switchLimit allows for an engine that loads its dictionaries as it starts.
	switchLimit = 5 * time.Second
)

// Loan is what has been changed of an input method. It can be stored as JSON.
type Loan struct {
	// Contexts has fcitx5's method for each input context that was switched. A context is a field
	// or a window, as its toolkit sees fit.
	Contexts map[string]string `json:",omitempty"`
	// Group is fcitx5's list of methods to which a plain keyboard was added.
	Group string `json:",omitempty"`
	// Engine is IBus's, and Modes are what it had been set to.
	Engine string          `json:",omitempty"`
	Modes  map[string]mode `json:",omitempty"`
}

// Empty reports whether nothing is owed.
func (l Loan) Empty() bool { return len(l.Contexts) == 0 && l.Group == "" && l.Engine == "" }

type framework interface {
	// suspend gives the focused field a plain keyboard. It records each change before it makes it.
	suspend(ctx context.Context, layout string, l Loan, record func(Loan)) error
	// restore gives what could not be put back yet.
	restore(ctx context.Context, l Loan) (Loan, error)
	processes(ctx context.Context) []int
}

// Method is a connection to the input method that is running.
type Method struct {
	conn *dbus.Conn
	name string
	framework
	// pids are its processes, once they have been looked for since the last switch.
	pids []int
}

// Find gives the input method of the desktop whose environment getenv reads, or nil if none runs.
// It never starts one.
func Find(ctx context.Context, getenv func(string) string) *Method {
	// fcitx5 comes first, because it also poses as IBus.
	if conn := dial(ctx, sessionBus(getenv), fcitxName); conn != nil {
		return &Method{conn: conn, name: "fcitx5", framework: fcitx{conn}}
	}
	if conn := dial(ctx, ibusAddress(getenv), ibusName); conn != nil {
		return &Method{conn: conn, name: "IBus", framework: ibus{conn, ibusSetting(getenv, "IBUS_DAEMON_PID")}}
	}
	return nil
}

func sessionBus(getenv func(string) string) string {
	if address := getenv("DBUS_SESSION_BUS_ADDRESS"); address != "" {
		return address
	}
	folder := getenv("XDG_RUNTIME_DIR")
	if folder == "" { // many hosts pass on DISPLAY and little else
		folder = fmt.Sprintf("/run/user/%d", os.Getuid())
	}
	return "unix:path=" + dbus.EscapeBusAddressValue(filepath.Join(folder, "bus"))
}

// dial connects to a bus, provided that a service is on it.
func dial(ctx context.Context, address, service string) *dbus.Conn {
	if !strings.HasPrefix(address, "unix:") {
		return nil
	}
	conn, err := dbus.Dial(address)
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, findLimit)
	defer cancel()
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	running := false
	answered := conn.Auth(nil) == nil && conn.Hello() == nil &&
		conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, service).Store(&running) == nil
	if stop() && answered && running {
		return conn
	}
	_ = conn.Close()
	return nil
}

// Suspend has keys reach the focused field as they are, until Restore. layout is the keyboard's, as
// "us:" or "de:nodeadkeys". l is what is owed so far, and record is given it anew before each change.
func (m *Method) Suspend(ctx context.Context, layout string, l Loan, record func(Loan)) error {
	ctx, cancel := context.WithTimeout(ctx, switchLimit)
	defer cancel()
	switched := func(l Loan) {
		m.pids = nil // the plain keyboard may be a process of its own
		record(l)
	}
	if err := m.suspend(ctx, layout, l, switched); err != nil {
		return fmt.Errorf("the input method %s would change the keys, and could not be switched off for them: %w", m.name, err)
	}
	return nil
}

// Restore puts back what it can, and gives the rest. fcitx5 lets a field's method be set only while
// that field has the focus.
func (m *Method) Restore(l Loan) (Loan, error) {
	ctx, cancel := context.WithTimeout(context.Background(), switchLimit)
	defer cancel()
	rest, err := m.restore(ctx, l)
	if err != nil {
		return l, fmt.Errorf("the input method %s could not be switched back on: %w", m.name, err)
	}
	return rest, nil
}

// Processes gives those that a key passes through.
func (m *Method) Processes(ctx context.Context) []int {
	if m.pids == nil {
		ctx, cancel := context.WithTimeout(ctx, findLimit)
		defer cancel()
		m.pids = m.processes(ctx)
	}
	return m.pids
}

// Flush returns once the bus has passed on what it had been given.
func (m *Method) Flush(ctx context.Context) error {
	if _, ownBus := m.framework.(ibus); ownBus {
		return nil // its daemon is among the Processes
	}
	err := m.conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetId", 0).Err
	if errors.Is(err, dbus.ErrClosed) {
		return nil
	}
	return err
}

// Close disconnects, and restores nothing.
func (m *Method) Close() { _ = m.conn.Close() }
