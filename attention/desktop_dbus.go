//go:build !windows && !darwin

package attention

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"
)

const (
	notifications     = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"
)

// address is the session bus that the environment names, or "". Only a socket will do: other
// kinds of address start a bus, which nobody would be watching.
func (d desktop) address() string {
	if d.getenv("DESKHAND_DESKTOP") != "" {
		// This process was started on a virtual desktop, where only the agent would see the alert.
		return ""
	}
	if named := d.getenv("DBUS_SESSION_BUS_ADDRESS"); named != "" {
		sockets := slices.DeleteFunc(strings.Split(named, ";"), func(a string) bool { return !strings.HasPrefix(a, "unix:") })
		return strings.Join(sockets, ";")
	}
	if dir := d.getenv("XDG_RUNTIME_DIR"); dir != "" {
		socket := filepath.Join(dir, "bus")
		if _, err := os.Stat(socket); err == nil {
			return "unix:path=" + dbus.EscapeBusAddressValue(socket)
		}
	}
	return ""
}

func (d desktop) Reachable() bool { return d.address() != "" }

func (d desktop) connect(ctx context.Context) (*dbus.Conn, error) {
	if !d.Reachable() {
		return nil, errors.New("your own desktop's session bus is not in the environment; pass DBUS_SESSION_BUS_ADDRESS on, or set attention.webhookUrl")
	}
	bus, err := dbus.Connect(d.address(), dbus.WithContext(ctx))
	if err != nil {
		return nil, fmt.Errorf("cannot reach the session bus: %w", err)
	}
	return bus, nil
}

// findDaemon gives the notification daemon's unique name. The ids that it hands out mean
// nothing to its successor.
func findDaemon(ctx context.Context, bus *dbus.Conn) (daemon string, err error) {
	err = bus.Object(notifications, notificationsPath).CallWithContext(ctx, notifications+".GetServerInformation", 0).Err
	if err == nil {
		err = bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetNameOwner", 0, notifications).Store(&daemon)
	}
	if err != nil {
		return "", fmt.Errorf("no notification daemon answers: %w; start one, such as dunst, or set attention.webhookUrl", err)
	}
	return daemon, nil
}

func (d desktop) check(ctx context.Context) error {
	bus, err := d.connect(ctx)
	if err != nil {
		return err
	}
	defer bus.Close()
	_, err = findDaemon(ctx, bus)
	return err
}

func (d desktop) Send(ctx context.Context, alert Alert) (string, error) {
	bus, err := d.connect(ctx)
	if err != nil {
		return "", notSent(err)
	}
	defer bus.Close()
	daemon, err := findDaemon(ctx, bus)
	if err != nil {
		return "", notSent(err)
	}

	const normal, critical, daemonsChoice = byte(1), byte(2), int32(-1)
	urgency, icon := normal, "dialog-information"
	if alert.Level == C3 {
		urgency, icon = critical, "dialog-warning"
	}
	// Daemons read the body, though not the title, as markup.
	body := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(d.body(alert))
	var id uint32
	err = bus.Object(daemon, notificationsPath).CallWithContext(ctx, notifications+".Notify", 0,
		"deskhand", uint32(0), icon, alert.Title, body, []string{},
		map[string]dbus.Variant{"urgency": dbus.MakeVariant(urgency)}, daemonsChoice).Store(&id)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s %d", daemon, id), nil
}

func (d desktop) Withdraw(ctx context.Context, receipt string) error {
	daemon, number, _ := strings.Cut(receipt, " ")
	id, err := strconv.ParseUint(number, 10, 32)
	if err != nil {
		return err
	}
	bus, err := d.connect(ctx)
	if err != nil {
		return err
	}
	defer bus.Close()
	return bus.Object(daemon, notificationsPath).CallWithContext(ctx, notifications+".CloseNotification", 0, uint32(id)).Err
}
