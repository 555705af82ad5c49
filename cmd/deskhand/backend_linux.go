package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"deskhand/platform"
	"deskhand/platform/linux/apps"
	"deskhand/platform/linux/atspi"
	"deskhand/platform/linux/virtual"
	"deskhand/platform/linux/x11"
)

// newOpener also reports whether the desktop is another than the one this process was started on.
func newOpener(flags displayFlags) (open opener, separate bool, err error) {
	inherited := os.Getenv("DISPLAY")
	display := flags.display
	if open, ok := waylandOpener(display); ok {
		return open, false, nil // one that is named may well be the owner's too
	}
	if display == autoDisplay && inherited != "" {
		display = inherited
	}
	switch {
	case display == virtualDisplay || display == autoDisplay:
		return func(ctx context.Context) (platform.Backend, error) { return openVirtual(ctx, flags) }, true, nil
	case !strings.Contains(display, ":"):
		return nil, false, fmt.Errorf("%q is not a display. Use --display auto, virtual, or one such as :1 or wayland-0", display)
	}
	separate = display != inherited
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		// Left in, the compositor's name would have launched applications open there instead.
		return strings.HasPrefix(v, "DISPLAY=") || separate && strings.HasPrefix(v, "WAYLAND_DISPLAY=")
	})
	env = append(env, "DISPLAY="+display)
	return func(ctx context.Context) (platform.Backend, error) { return openX11(ctx, env) }, separate, nil
}

func openX11(ctx context.Context, env []string) (platform.Backend, error) {
	display, err := x11.Open(ctx, env)
	if err != nil {
		return platform.Backend{}, err
	}
	tree := atspi.New(atspi.Options{Env: env, BusAddress: display.AccessibilityBus, Capture: display.CapturePart})
	return closingAlso(display.Backend(tree, apps.New(env)), tree.Close), nil
}

func openVirtual(ctx context.Context, flags displayFlags) (platform.Backend, error) {
	own, err := virtual.Start(ctx, virtual.Options{Size: flags.size.Point})
	if err != nil {
		return platform.Backend{}, err
	}
	backend, err := openX11(ctx, own.Env())
	if err != nil {
		return backend, errors.Join(err, own.Close())
	}
	backend.Private = true
	if flags.profiles != "" {
		backend = apps.WithLastingProfiles(ctx, backend, own.Env(), flags.profiles)
	}
	switch {
	case flags.display != autoDisplay:
	case os.Getenv("WAYLAND_DISPLAY") != "":
		backend.Limits = append(backend.Limits, "this is a virtual desktop: the user's is Wayland, but nothing is at WAYLAND_DISPLAY; the host must also pass XDG_RUNTIME_DIR")
	default:
		backend.Limits = append(backend.Limits, "this is a virtual desktop; for the user's own, the host must pass DISPLAY, XAUTHORITY and DBUS_SESSION_BUS_ADDRESS, and on Wayland also WAYLAND_DISPLAY and XDG_RUNTIME_DIR")
	}
	return closingAlso(backend, own.Close), nil
}

func closingAlso(backend platform.Backend, also func() error) platform.Backend {
	first := backend.Close
	backend.Close = func() error { return errors.Join(first(), also()) }
	return backend
}
