//go:build linux

package wayland

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/godbus/dbus/v5"

	"deskhand/platform"
	"deskhand/platform/linux/wayland/install"
)

// sessionBus opens a connection of our own, whose signals come in the order in which they were sent.
func sessionBus(env install.Env) (*dbus.Conn, error) {
	address := cmp.Or(env.Get("DBUS_SESSION_BUS_ADDRESS"), "unix:path="+dbus.EscapeBusAddressValue(filepath.Join(runtimeDir(env), "bus")))
	bus, err := dbus.Connect(address, dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	if err != nil {
		return nil, fmt.Errorf("this Wayland desktop's session bus is out of reach; the host must pass on DBUS_SESSION_BUS_ADDRESS: %w", err)
	}
	return bus, nil
}

// busError puts a failed call to a compositor in the terms of package platform.
func busError(who string, err error) error {
	var answer dbus.Error
	switch answered := errors.As(err, &answer); {
	case err == nil, errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s is %w: %w", who, platform.ErrFrozen, err)
	case !answered, answer.Name == "org.freedesktop.DBus.Error.ServiceUnknown", answer.Name == "org.freedesktop.DBus.Error.NameHasNoOwner",
		answer.Name == "org.freedesktop.DBus.Error.NoReply":
		return fmt.Errorf("%w: %s has ended: %w", platform.ErrDisconnected, who, err)
	}
	return fmt.Errorf("%s: %w", who, err)
}
