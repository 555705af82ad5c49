//go:build linux

package wayland

import (
	"context"
	"os"
	"slices"
	"sync"

	"github.com/godbus/dbus/v5"

	"deskhand/platform/linux/wayland/wire"
	"deskhand/platform/poll"
)

const (
	remoteDesktop = "org.gnome.Mutter.RemoteDesktop"
	remoteSession = remoteDesktop + ".Session"
)

// mutterSelection is GNOME's selection. GNOME has no data-control, and an extension can neither
// offer several types nor tell when a paste has fetched them. A remote-desktop session can, and one
// that is never started carries nothing but the clipboard.
type mutterSelection struct {
	bus  *dbus.Conn
	conn *wire.Conn
	// allowed asks the extension, so that the clipboard is shut whenever the rest is.
	allowed func(context.Context) error

	mu      sync.Mutex
	session dbus.ObjectPath
	offered []string
	ours    bool
	serve   func(string, *os.File)
	// drained is closed when the signal that drain sent has come.
	drained chan struct{}
}

func (m *mutterSelection) call(ctx context.Context, method string, args ...any) *dbus.Call {
	m.mu.Lock()
	session := m.session
	m.mu.Unlock()
	call := m.bus.Object(remoteDesktop, session).CallWithContext(ctx, remoteSession+"."+method, 0, args...)
	call.Err = busError("GNOME's clipboard", call.Err)
	return call
}

// open makes a session unless there is one. The lock screen ends it.
func (m *mutterSelection) open(ctx context.Context) error {
	if err := m.allowed(ctx); err != nil {
		return err
	}
	// A busy shell answers the bus before its clients, and may have yet to hear of what one has copied.
	if err := m.conn.Sync(ctx); err != nil {
		return err
	}
	m.mu.Lock()
	session := m.session
	m.mu.Unlock()
	if session != "" && m.bus.Object(remoteDesktop, session).CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", 0, remoteSession, "SessionId").Err == nil {
		return m.drain(ctx)
	}
	if err := m.bus.Object(remoteDesktop, "/org/gnome/Mutter/RemoteDesktop").CallWithContext(ctx, remoteDesktop+".CreateSession", 0).Store(&session); err != nil {
		return busError("GNOME's clipboard", err)
	}
	m.mu.Lock()
	m.session, m.offered, m.ours = session, nil, false
	m.mu.Unlock()
	if err := m.bus.AddMatchSignalContext(ctx, dbus.WithMatchSender(remoteDesktop), dbus.WithMatchObjectPath(session)); err != nil {
		return busError("the session bus", err)
	}
	if err := m.call(ctx, "EnableClipboard", map[string]dbus.Variant{}).Err; err != nil {
		return err
	}
	return m.drain(ctx)
}

// drain returns once the signals that have come so far have been handled. It sends one to itself.
func (m *mutterSelection) drain(ctx context.Context) error {
	drained := make(chan struct{})
	m.mu.Lock()
	m.drained = drained
	m.mu.Unlock()
	m.bus.Send(&dbus.Message{Type: dbus.TypeSignal, Headers: map[dbus.HeaderField]dbus.Variant{
		dbus.FieldDestination: dbus.MakeVariant(m.bus.Names()[0]), dbus.FieldPath: dbus.MakeVariant(dbus.ObjectPath("/")),
		dbus.FieldInterface: dbus.MakeVariant(extensionInterface), dbus.FieldMember: dbus.MakeVariant("Drained"),
	}}, nil)
	select {
	case <-drained:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (m *mutterSelection) onSignal(signal *dbus.Signal) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch signal.Name {
	case extensionInterface + ".Drained":
		if m.drained != nil {
			close(m.drained)
			m.drained = nil
		}
	case remoteSession + ".SelectionOwnerChanged":
		var owner map[string]dbus.Variant
		if dbus.Store(signal.Body, &owner) != nil {
			return
		}
		// The list comes inside a structure, though it is documented as bare.
		var wrapped struct{ Types []string }
		if types, ok := owner["mime-types"]; ok && types.Store(&wrapped.Types) != nil {
			_ = types.Store(&wrapped) // anything else is no offer
		}
		m.offered, m.ours = wrapped.Types, owner["session-is-owner"].Value() == true
	case remoteSession + ".SelectionTransfer":
		var mimeType string
		var serial uint32
		if dbus.Store(signal.Body, &mimeType, &serial) == nil && m.serve != nil {
			go m.transfer(m.serve, mimeType, serial)
		}
	}
}

func (m *mutterSelection) transfer(serve func(string, *os.File), mimeType string, serial uint32) {
	ctx, cancel := context.WithTimeout(context.Background(), transferLimit)
	defer cancel()
	var fd dbus.UnixFD
	err := m.call(ctx, "SelectionWrite", serial).Store(&fd)
	if err == nil {
		serve(mimeType, wire.Pollable(int(fd)))
	}
	m.call(ctx, "SelectionWriteDone", serial, err == nil)
}

func (m *mutterSelection) types(ctx context.Context) (types []string, ours bool, err error) {
	err = m.open(ctx)
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.offered), m.ours && err == nil, err
}

func (m *mutterSelection) receive(ctx context.Context, mimeType string) (*os.File, error) {
	var fd dbus.UnixFD
	var err error
	// It allows one read at a time, and learns a moment late that the last has ended.
	poll.True(ctx, fetchQuiet, func() bool {
		err = m.call(ctx, "SelectionRead", mimeType).Store(&fd)
		return err == nil
	})
	if err != nil {
		return nil, err
	}
	return wire.Pollable(int(fd)), nil
}

func (m *mutterSelection) offer(ctx context.Context, types []string, serve func(string, *os.File)) error {
	if err := m.open(ctx); err != nil {
		return err
	}
	m.mu.Lock()
	m.serve = serve
	m.mu.Unlock()
	if len(types) == 0 {
		// GNOME fills an empty clipboard with the last text that it held, which would be the paste's.
		types = textTypes[:1]
	}
	return m.call(ctx, "SetSelection", map[string]dbus.Variant{"mime-types": dbus.MakeVariant(types)}).Err
}

// bequeath has nothing to do: GNOME keeps a copy of the text or picture.
func (*mutterSelection) bequeath(content) error { return nil }
