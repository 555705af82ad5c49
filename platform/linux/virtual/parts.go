//go:build linux

package virtual

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/internal/install"

	"github.com/godbus/dbus/v5"
)

// Part is one of the programs that make up a desktop.
type Part string

// The parts.
const (
	XServer    Part = "X server"
	SessionBus Part = "session bus"
	// AccessibilityBus is the launcher; the bus daemon is its child, and they end together.
	AccessibilityBus Part = "accessibility bus"
	WindowManager    Part = "window manager"
)

// program is how to run a part.
type program struct {
	part  Part
	argv  []string
	env   []string // added to the clients' environment
	ready func(context.Context) bool
}

// Check reports the programs that a desktop needs and this machine lacks, with the command
// that installs them.
func Check() error {
	_, err := findPrograms(true)
	return err
}

func findPrograms(windowManager bool) (map[Part]string, error) {
	const launcher = "at-spi-bus-launcher"
	needs := []struct {
		part       Part
		debian     string
		candidates []string
	}{
		{XServer, "xvfb", []string{"Xvfb"}},
		{SessionBus, "dbus", []string{"dbus-daemon"}},
		{AccessibilityBus, "at-spi2-core", []string{launcher, "/usr/libexec/" + launcher, "/usr/lib/" + launcher, "/usr/lib/at-spi2-core/" + launcher, "/usr/libexec/at-spi2/" + launcher}},
		{WindowManager, "openbox", []string{"openbox"}},
	}
	found := map[Part]string{}
	var missing, packages []string
	for _, need := range needs {
		i := slices.IndexFunc(need.candidates, func(name string) bool {
			_, err := exec.LookPath(name)
			return err == nil
		})
		if i >= 0 {
			found[need.part] = need.candidates[i]
		} else if windowManager || need.part != WindowManager {
			missing, packages = append(missing, need.candidates[0]), append(packages, need.debian)
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("a virtual desktop needs %s; %w", strings.Join(missing, ", "), install.Missing(packages...))
	}
	return found, nil
}

//go:embed openbox.xml
var openboxSettings string

func (d *Desktop) writeFiles() error {
	for name, content := range map[string]string{
		authorityFile:      newAuthority(d.name),
		"openbox/rc.xml":   openboxSettings,
		"openbox/menu.xml": `<openbox_menu xmlns="http://openbox.org/3.4/menu"/>`,
		// While our launcher restarts, the bus must not start the system's in its place: that one
		// would follow the user's settings, and leave accessibility off.
		"dbus-1/services/org.a11y.Bus.service": "[D-BUS Service]\nName=org.a11y.Bus\nExec=/bin/false\n",
	} {
		if err := os.MkdirAll(filepath.Dir(d.path(name)), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(d.path(name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (d *Desktop) path(name string) string { return filepath.Join(d.dir, name) }

func (d *Desktop) xServer(path string, o Options) program {
	argv := []string{
		path, d.name, "-screen", "0", fmt.Sprintf("%dx%dx24", o.Size.X, o.Size.Y), "-dpi", "96",
		"-auth", d.path(authorityFile), "-nolisten", "tcp",
		"-noreset", // or the server forgets its state whenever the last client leaves
		"-s", "0",  // no screen saver
		"-displayfd", "1", // prints the number once it listens, and leaves the lock file to us
	}
	return program{part: XServer, argv: append(argv, o.XvfbArgs...), ready: func(context.Context) bool {
		output, _ := os.ReadFile(d.logFile(XServer)) // not there yet is not ready
		return slices.Contains(strings.Split(string(output), "\n"), d.name[1:])
	}}
}

func (d *Desktop) busAddress() string { return "unix:path=" + d.path("bus") }

func (d *Desktop) sessionBus(path string) program {
	return program{
		part:  SessionBus,
		argv:  []string{path, "--session", "--nofork", "--nopidfile", "--address=" + d.busAddress()},
		ready: func(ctx context.Context) bool { return d.answers(ctx, "org.freedesktop.DBus", "GetId") },
	}
}

func (d *Desktop) accessibilityBus(path string) program {
	return program{
		part: AccessibilityBus,
		argv: []string{path, "--launch-immediately", "--a11y=1"},
		// The launcher saves the switch; that must not reach the user's own settings.
		env:   []string{"GSETTINGS_BACKEND=memory"},
		ready: func(ctx context.Context) bool { return d.answers(ctx, "org.a11y.Bus", "GetAddress") },
	}
}

// answers reports whether a service on the session bus answers a method of the interface of its name.
func (d *Desktop) answers(ctx context.Context, service, method string) bool {
	bus, err := dbus.Connect(d.busAddress(), dbus.WithContext(ctx))
	if err != nil {
		return false
	}
	defer bus.Close()
	// Both services answer at this path: the bus itself does so at any.
	return bus.Object(service, "/org/a11y/bus").CallWithContext(ctx, service+"."+method, dbus.FlagNoAutoStart).Err == nil
}

func (d *Desktop) windowManager(path string) program {
	// Openbox announces itself before it handles windows; its start-up command runs after.
	started := d.path("openbox/started")
	return program{
		part: WindowManager,
		argv: []string{path, "--sm-disable", "--startup", "/bin/sh -c ': >" + started + "'"},
		env:  []string{"XDG_CONFIG_HOME=" + d.dir, "XDG_CACHE_HOME=" + d.dir},
		ready: func(context.Context) bool {
			_, err := os.Stat(started)
			return err == nil
		},
	}
}
