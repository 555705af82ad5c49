package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/platform"
	"deskhand/platform/linux/wayland"
	"deskhand/platform/linux/wayland/install"
)

// waylandDisplay names the Wayland desktop that this process was started on, if there is one.
func waylandDisplay() string {
	if wayland.Socket(os.Environ()) == "" {
		return ""
	}
	return os.Getenv("WAYLAND_DISPLAY")
}

// waylandOpener is newOpener for a --display that means a Wayland desktop.
func waylandOpener(display string) (open opener, ok bool) {
	env := os.Environ()
	switch inherited := waylandDisplay(); {
	case inherited != "" && (display == autoDisplay || display == inherited):
	case strings.HasPrefix(display, "wayland-"):
		// DISPLAY is another desktop's, where launched applications would open.
		env = slices.DeleteFunc(env, func(v string) bool { return strings.HasPrefix(v, "DISPLAY=") })
		env = append(env, "WAYLAND_DISPLAY="+display)
	default:
		return nil, false
	}
	return func(ctx context.Context) (platform.Backend, error) {
		backend, err := wayland.Open(ctx, env)
		switch x11 := install.Env(env).Get("DISPLAY"); {
		case !errors.Is(err, wayland.ErrUnknownCompositor):
		case x11 != "":
			return openX11(ctx, env) // which says that it reaches only XWayland's windows
		default:
			err = fmt.Errorf("%w. For a separate desktop, use --display virtual", err)
		}
		return backend, err
	}, true
}

func init() {
	desktopSetups["gnome"] = desktopSetup{
		path:   func() string { return install.Env(os.Environ()).ExtensionFolder() },
		apply:  setUpGNOME,
		remove: func(ctx context.Context) (bool, error) { return install.Env(os.Environ()).RemoveGNOME(ctx) },
		allows: "This GNOME Shell extension lets %s list, photograph and arrange your windows, and use the\n" +
			"mouse and keyboard, with no further question. It answers no other program, and nothing while the screen is locked.\n" +
			"The top bar shows when an agent is connected, and when it acts.",
	}
	desktopSetups["kde"] = desktopSetup{
		path: func() string { return install.Env(os.Environ()).DesktopFile() },
		apply: func(_ context.Context, program string) (string, error) {
			return "It needs no new login.", install.Env(os.Environ()).KDE(program)
		},
		remove: func(context.Context) (bool, error) { return install.Env(os.Environ()).RemoveKDE() },
		allows: "With this desktop file, KWin lets %s photograph the screen, and use the mouse and\n" +
			"keyboard, with no further question. It gives no other program anything.",
	}
}

func setUpGNOME(ctx context.Context, program string) (advice string, err error) {
	env := install.Env(os.Environ())
	if program, err = filepath.Abs(program); err != nil {
		return "", err
	}
	advice = "Log out and in again: GNOME loads a new or changed extension only then."
	if env.ExtensionCurrent() {
		advice = "The extension was there already. If you have not logged in since it was installed, log out and in again."
	}
	if err = env.GNOME(ctx, program); err == nil && env.ExtensionsOff(ctx) {
		advice = "All your extensions are turned off; turn them on in the Extensions app.\n" + advice
	}
	return advice, err
}
