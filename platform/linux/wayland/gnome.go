//go:build linux

package wayland

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/platform/linux/wayland/install"
	"deskhand/platform/linux/wayland/wire"
)

const (
	shellName          = "org.gnome.Shell"
	extensionPath      = "/org/gnome/Shell/Extensions/Deskhand"
	extensionInterface = "org.gnome.Shell.Extensions.Deskhand1"

	// repaintPause is just over a frame, for a toolkit that draws by its own clock.
	repaintPause = 20 * time.Millisecond
	// repaintRounds bounds that wait for a window that never rests, whose picture is fresh anyway.
	repaintRounds = 4
)

// gnome is GNOME Shell, through the extension in install/extension.
type gnome struct {
	bus    *dbus.Conn
	env    install.Env
	keymap *seatKeymap
	board  *mutterSelection

	mu        sync.Mutex
	lastToken uint32
	watches   map[uint32]func(platform.Change)
}

func openGNOME(ctx context.Context, conn *wire.Conn, env install.Env) (compositor, selection, error) {
	bus, err := sessionBus(env)
	if err != nil {
		return nil, nil, err
	}
	var pid int
	if err := bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetConnectionUnixProcessID", 0, shellName).Store(&pid); err != nil {
		_ = bus.Close()
		return nil, nil, fmt.Errorf("%w, and GNOME Shell is not on this session bus", ErrUnknownCompositor)
	}
	g := &gnome{bus: bus, env: env, keymap: followKeymap(conn), watches: map[uint32]func(platform.Change){}}
	g.board = &mutterSelection{bus: bus, conn: conn, allowed: func(ctx context.Context) error { return g.call(ctx, "Unwatch", uint32(0)).Err }}
	signals := make(chan *dbus.Signal, changeBuffer)
	bus.Signal(signals)
	go func() {
		for signal := range signals {
			g.onSignal(signal)
		}
	}()
	if _, err = g.scene(ctx); err == nil && conn.PID != 0 && pid != conn.PID {
		err = errors.New("WAYLAND_DISPLAY and DBUS_SESSION_BUS_ADDRESS lead to two different GNOME desktops; pass on both from the same one")
	}
	if err != nil {
		g.close()
		return nil, nil, err
	}
	return g, g.board, nil
}

func (g *gnome) close() { _ = g.bus.Close() } // the extension lets go of all that was ours

func (*gnome) limits() []string { return nil }

func (g *gnome) call(ctx context.Context, method string, args ...any) *dbus.Call {
	call := g.bus.Object(shellName, extensionPath).CallWithContext(ctx, extensionInterface+"."+method, dbus.FlagNoAutoStart, args...)
	var refusal dbus.Error
	if !errors.As(call.Err, &refusal) {
		call.Err = busError("GNOME Shell", call.Err)
		return call
	}
	switch refusal.Name {
	case extensionInterface + ".Gone":
		call.Err = errWindowGone
	case extensionInterface + ".Locked":
		call.Err = errLocked
	case extensionInterface + ".Denied":
		call.Err = fmt.Errorf("%w: GNOME's deskhand extension was set up for another copy of deskhand. To let this one in, the owner runs `deskhand setup gnome` with it, and starts it again", platform.ErrUnsupported)
	case "org.freedesktop.DBus.Error.UnknownMethod", "org.freedesktop.DBus.Error.UnknownObject", "org.freedesktop.DBus.Error.UnknownInterface":
		call.Err = g.whyAbsent(ctx)
	default:
		call.Err = busError("GNOME Shell", call.Err)
	}
	return call
}

var errLocked = fmt.Errorf("%w: the screen is locked; its owner must unlock it", platform.ErrUnsupported)

// whyAbsent says why the extension does not answer.
func (g *gnome) whyAbsent(ctx context.Context) error {
	var locked bool
	_ = g.bus.Object(shellName, "/org/gnome/ScreenSaver").CallWithContext(ctx, "org.gnome.ScreenSaver.GetActive", 0).Store(&locked) // not every GNOME can lock
	reason := "is set up, but is not running. If the screen is not locked, the owner must log out and in again, and leave the extension on"
	switch _, err := os.Stat(g.env.ExtensionFolder()); {
	case err != nil:
		reason = "is not set up. The owner runs `deskhand setup gnome`, then logs out and in again"
	case locked:
		return errLocked
	case !g.env.ExtensionCurrent():
		reason = "is from another version of deskhand. The owner runs `deskhand setup gnome`, then logs out and in again"
	case g.env.ExtensionsOff(ctx):
		reason = "is off, like all of this user's. The owner turns extensions on in the Extensions app"
	}
	return fmt.Errorf("%w: this is GNOME on Wayland, and deskhand's extension %s. For a separate desktop, use --display virtual", platform.ErrUnsupported, reason)
}

func (g *gnome) scene(ctx context.Context) (s scene, err error) {
	var text string
	if err := g.call(ctx, "Desktop").Store(&text); err != nil {
		return s, err
	}
	err = json.Unmarshal([]byte(text), &s)
	return s, err
}

func (g *gnome) surfaceAt(ctx context.Context, _ scene, p image.Point) (platform.WindowID, error) {
	var id uint32
	err := g.call(ctx, "WindowAt", int32(p.X), int32(p.Y)).Store(&id)
	return platform.WindowID(id), err
}

func (g *gnome) manage(ctx context.Context, f *surface, v verb, r image.Rectangle) error {
	return g.call(ctx, "Manage", uint32(f.ID), string(v), int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy())).Err
}

func (g *gnome) capture(ctx context.Context, s scene, f *surface, into *image.RGBA) error {
	if f == nil {
		var encoded []byte
		if err := g.call(ctx, "CaptureScreen").Store(&encoded); err != nil {
			return err
		}
		return drawPNG(into, s.Screen.Rectangle, s.Screen.Rectangle, encoded)
	}
	if f.PID == 0 && f.Role == shellRole {
		return fmt.Errorf("%w: the desktop itself has no picture of its own; observe the screen", platform.ErrUnsupported)
	}
	if s.covered(f) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		if err := g.repaint(ctx, s, f); err != nil {
			return err
		}
	}
	for _, part := range slices.Backward(append(s.popups(f), f)) {
		var shot struct {
			X, Y, Width, Height int32
			PNG                 []byte
		}
		err := g.call(ctx, "CaptureWindow", uint32(part.ID)).Store(&shot)
		if err == nil {
			err = drawPNG(into, rectangle(int(shot.X), int(shot.Y), int(shot.Width), int(shot.Height)), part.Content.Rectangle, shot.PNG)
		}
		if err != nil && (part == f || !errors.Is(err, platform.ErrGone)) {
			return err
		}
	}
	return nil
}

// repaint has a covered window draw what it has put off, and go on drawing until ctx ends.
func (g *gnome) repaint(ctx context.Context, s scene, f *surface) error {
	repaints := make(chan struct{}, 1)
	if err := g.watch(ctx, s, f, func(platform.Change) { platform.Offer(repaints, struct{}{}) }); err != nil {
		return err
	}
	// The first round may only tell the application that it is seen again.
	for round := range repaintRounds {
		err := g.call(ctx, "Frame").Err
		if err == nil {
			err = cmp.Or(awaitRead(ctx, f, syncLimit), wait.Sleep(ctx, repaintPause))
		}
		if err == nil {
			// By this answer, the shell has taken in what was drawn.
			err = cmp.Or(awaitRead(ctx, f, syncLimit), g.call(ctx, "Frame").Err)
		}
		if err != nil || round > 0 && len(repaints) == 0 {
			return err
		}
		if len(repaints) > 0 {
			<-repaints
		}
	}
	return nil
}

// drawPNG draws the part within clip of a picture that fills at.
func drawPNG(into *image.RGBA, at, clip image.Rectangle, encoded []byte) error {
	picture, err := png.Decode(bytes.NewReader(encoded))
	if err == nil {
		drawFitted(into, at, clip, picture)
	}
	return err
}

func (g *gnome) watch(ctx context.Context, _ scene, f *surface, report func(platform.Change)) error {
	var id uint32
	if f != nil && f.PID != 0 {
		id = uint32(f.ID)
	}
	g.mu.Lock()
	g.lastToken++
	token := g.lastToken
	g.watches[token] = report
	g.mu.Unlock()
	err := g.call(ctx, "Watch", token, id).Err
	context.AfterFunc(ctx, func() {
		g.mu.Lock()
		delete(g.watches, token)
		g.mu.Unlock()
		g.bus.Object(shellName, extensionPath).Go(extensionInterface+".Unwatch", dbus.FlagNoAutoStart|dbus.FlagNoReplyExpected, nil, token)
	})
	return err
}

func (g *gnome) onSignal(signal *dbus.Signal) {
	var token uint32
	var area []int
	if signal.Name != extensionInterface+".Changed" || dbus.Store(signal.Body, &token, &area) != nil {
		g.board.onSignal(signal)
		return
	}
	change := platform.Change{Kind: platform.WindowsChanged}
	if len(area) == 4 {
		change = platform.Change{Kind: platform.PixelsChanged, Area: rectangle(area[0], area[1], area[2], area[3])}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if report := g.watches[token]; report != nil {
		report(change)
	}
}

func (g *gnome) send(ctx context.Context, events []event) error {
	return g.call(ctx, "Send", events).Err
}

func (g *gnome) layout(ctx context.Context, s scene, _ string) (layout, error) {
	return g.keymap.layout(ctx, s)
}

func (g *gnome) commit(ctx context.Context, text string) (done bool, err error) {
	err = g.call(ctx, "Commit", text).Store(&done)
	return done, err
}

func (*gnome) idle(s scene) (time.Duration, error) {
	return time.Duration(s.IdleMs * float64(time.Millisecond)), nil
}
