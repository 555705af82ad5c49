//go:build linux

// Package wayland is the back end for GNOME, sway and KDE on Wayland.
//
// Wayland itself tells a client nothing of other clients' windows, so each compositor is asked in
// its own way, behind the interface compositor: gnome.go, sway.go and kwin.go. The rest is shared.
// Places and pictures are in the compositor's logical pixels, whatever a monitor's scale.
package wayland

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"

	"deskhand/platform"
	"deskhand/platform/linux/apps"
	"deskhand/platform/linux/atspi"
	"deskhand/platform/linux/process"
	"deskhand/platform/linux/wayland/install"
	"deskhand/platform/linux/wayland/wire"
)

// ErrUnknownCompositor is Open's error on a desktop that is none of the three.
var ErrUnknownCompositor = errors.New("deskhand cannot operate this Wayland desktop: it works on GNOME, sway and KDE")

// closeLimit is how long a compositor gets to take the release of keys, after a call has ended.
const closeLimit = 3 * time.Second

// compositor is what differs between desktops. Its places are the compositor's own.
type compositor interface {
	// limits are sentences about what is out of reach.
	limits() []string
	scene(ctx context.Context) (scene, error)
	// surfaceAt names the surface that a click would reach, or WholeScreen.
	surfaceAt(ctx context.Context, s scene, p image.Point) (platform.WindowID, error)
	// manage asks for a change to a window, which comes about later. frame is for place alone.
	manage(ctx context.Context, f *surface, v verb, frame image.Rectangle) error
	// capture draws f and its pop-ups, or the screen if f is nil, on as much of them as into covers.
	capture(ctx context.Context, s scene, f *surface, into *image.RGBA) error
	// watch reports, until ctx ends, changes to the windows and repaints of f, or of the screen if f is nil.
	watch(ctx context.Context, s scene, f *surface, report func(platform.Change)) error

	// send returns once the compositor has passed the events on.
	send(ctx context.Context, events []event) error
	// layout gives the keys as they now are. A compositor that can add keys adds them for the start of text.
	layout(ctx context.Context, s scene, text string) (layout, error)
	// commit hands text to the focused field as an input method would, and reports whether it could.
	commit(ctx context.Context, text string) (bool, error)
	// idle gives the time since a person's last input.
	idle(s scene) (time.Duration, error)
	close()
}

// verb is a change to a window.
type verb string

const (
	activate    verb = "activate"
	closeWindow verb = "close"
	minimize    verb = "minimize"
	maximize    verb = "maximize"
	restore     verb = "restore"
	place       verb = "place"
)

// desktop is an open Wayland desktop.
type desktop struct {
	compositor
	tree *atspi.Tree
	// outlines is set where the compositor knows neither pop-ups nor dialogs.
	outlines *outlines
	// listed is the scene that the windows were last listed from.
	listed atomic.Pointer[scene]
	// pointed is where the pointer was last put.
	pointed atomic.Pointer[image.Point]
}

// Socket gives the path of the compositor's socket that env names, or "" if there is none.
func Socket(env []string) string {
	path := install.Env(env).Get("WAYLAND_DISPLAY")
	if !filepath.IsAbs(path) {
		path = filepath.Join(runtimeDir(env), path)
	}
	if info, err := os.Stat(path); err != nil || info.Mode()&os.ModeSocket == 0 {
		return ""
	}
	return path
}

func runtimeDir(env install.Env) string {
	return cmp.Or(env.Get("XDG_RUNTIME_DIR"), "/run/user/"+strconv.Itoa(os.Getuid()))
}

// Open connects to the desktop that env names.
func Open(ctx context.Context, env []string) (platform.Backend, error) {
	socket, name := Socket(env), install.Env(env).Get("WAYLAND_DISPLAY")
	conn, err := wire.Dial(ctx, socket)
	if err != nil {
		return platform.Backend{}, fmt.Errorf("no Wayland desktop answers at %q; check WAYLAND_DISPLAY and XDG_RUNTIME_DIR, or use --display virtual: %w", name, err)
	}
	env = append(env[:len(env):len(env)], "XDG_RUNTIME_DIR="+runtimeDir(env))
	d := &desktop{}
	var board selection
	switch ipc := swaySocket(env, conn.PID); {
	case len(conn.Globals("gtk_shell1")) > 0:
		d.compositor, board, err = openGNOME(ctx, conn, env)
	case len(conn.Globals("org_kde_plasma_shell")) > 0:
		d.compositor, err = openKWin(ctx, conn, env)
	case ipc != "":
		d.compositor, err = openSway(ctx, conn, ipc)
		d.outlines = &outlines{}
	default:
		err = ErrUnknownCompositor
	}
	if err != nil {
		conn.Close()
		return platform.Backend{}, err
	}
	if board == nil {
		board = newDataControl(conn, socket)
	}
	d.tree = atspi.New(atspi.Options{Env: env, Buffer: d.buffer, Pointing: d.pointing})
	clip := newClipboard(board)
	in := newInput(d, clip)
	return platform.Backend{
		Name: socket, Limits: d.limits(), Shortcuts: platform.PCShortcuts,
		Screen: screen{d}, Tree: d.tree, Input: in, Clipboard: clip, Apps: apps.NewOnWayland(env), Computing: process.Computing,
		Close: func() error {
			err := errors.Join(in.Release(), clip.close())
			if conn.Err() != nil {
				err = nil // nothing is left to let go of
			}
			d.close()
			conn.Close()
			return errors.Join(err, d.tree.Close())
		},
	}, nil
}

// buffer is atspi.Options.Buffer.
func (d *desktop) buffer(id platform.WindowID) (buffer image.Rectangle, native bool) {
	if s := d.listed.Load(); s != nil {
		if f := s.find(id); f != nil {
			return f.Buffer.Sub(f.Content.Min), !f.X11
		}
	}
	return image.Rectangle{}, true
}

// pointing is atspi.Options.Pointing.
func (d *desktop) pointing(w platform.Window, p image.Point) bool {
	s, at := d.listed.Load(), d.pointed.Load()
	return s != nil && at != nil && *at == p.Add(s.origin(s.find(w.ID)))
}
