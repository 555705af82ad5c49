//go:build linux

// Package x11 is the back end for an X server: windows, capture, input, the clipboard and the
// agent's cursor. It speaks the protocol itself. The only process that it starts is its keeper.
package x11

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sync/semaphore"

	"deskhand/platform"
	"deskhand/platform/linux/process"
	"deskhand/platform/sprite"
)

const (
	// connectLimit: a live server answers in milliseconds, even through ssh.
	connectLimit = 5 * time.Second
	// cleanupGrace lets a cancelled call put the keyboard back before it returns. Only a
	// frozen server uses it up.
	cleanupGrace = 200 * time.Millisecond
	// closeLimit bounds Release and Close, which have no context, on a frozen server.
	closeLimit = time.Second
)

// Display is an open connection to one X screen.
type Display struct {
	name     string
	addr     address
	env      []string
	wire     *wire
	conn     *xgb.Conn
	setup    *xproto.SetupInfo
	screen   *xproto.ScreenInfo
	root     xproto.Window
	atoms    atoms
	ext      extensions
	hostname string
	// localPIDs is set when the server's process ids mean the same here.
	localPIDs bool
	// own is a window that is never shown. It owns selections and receives answers.
	own xproto.Window

	events   listeners
	lost     chan struct{}
	ids      idPool
	probe    managerProbe
	backing  backing
	echoes   echoes
	frames   frameBuffer
	keyboard *keyboard
	board    *clipboard
	cursor   *sprite.Cursor
	// drawingCursor is held while the cursor is changed, and while the whole screen is captured.
	drawingCursor sync.Mutex
	activity      activity
	grabs         grabs
	serverGrab    serverGrab
	keeper        keeper
	glyphs        glyphSets

	closeOnce sync.Once
}

// Open connects to the display that env names in DISPLAY, with the cookie from its XAUTHORITY.
func Open(ctx context.Context, env []string) (*Display, error) {
	return open(ctx, env, func(d *Display) error {
		d.watchGrabs()
		return errors.Join(d.watchActivity(), d.reclaim())
	})
}

// open connects, and runs then within the same time limit.
func open(ctx context.Context, env []string, then func(*Display) error) (*Display, error) {
	ctx, cancel := context.WithTimeout(ctx, connectLimit)
	defer cancel()
	addr, err := parseDisplay(lookup(env, "DISPLAY"))
	if err != nil {
		return nil, err
	}
	d := &Display{name: addr.String(), addr: addr, env: env, lost: make(chan struct{})}
	d.hostname, _ = os.Hostname() // without it, only a wildcard cookie matches
	if err := d.connect(ctx, then); err != nil {
		if ctx.Err() != nil {
			err = fmt.Errorf("it does not answer: %w", ctx.Err())
		}
		return nil, fmt.Errorf("cannot open X display %s: %w; pass DISPLAY and XAUTHORITY from the desktop session, or use --display virtual", d.name, err)
	}
	return d, nil
}

func (d *Display) connect(ctx context.Context, then func(*Display) error) (err error) {
	prepareXGB()
	if d.wire, err = dial(ctx, d.addr, d.env, d.hostname); err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, func() { d.wire.Close() })
	if d.conn, err = xgb.NewConnNet(d.wire); err == nil {
		go d.dispatch()
		if err = d.prepare(d.addr.screen); err == nil {
			err = then(d)
		}
	}
	if !stop() {
		return ctx.Err()
	}
	if err != nil {
		d.wire.Close()
	}
	return err
}

func (d *Display) prepare(screen int) (err error) {
	d.setup = xproto.Setup(d.conn)
	if screen >= len(d.setup.Roots) {
		return fmt.Errorf("it has no screen %d", screen)
	}
	d.screen = &d.setup.Roots[screen]
	d.root = d.screen.Root
	if err := d.internAtoms(); err != nil {
		return err
	}
	if err := d.findExtensions(); err != nil {
		return err
	}
	if d.own, err = xproto.NewWindowId(d.conn); err != nil {
		return err
	}
	// Not InputOnly: a window manager that sets a border on it would get an error, and awaitManager no answer.
	xproto.CreateWindow(d.conn, 0, d.own, d.root, -1, -1, 1, 1, 0, xproto.WindowClassInputOutput, 0,
		xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange})
	xproto.ChangeWindowAttributes(d.conn, d.root, xproto.CwEventMask,
		[]uint32{followed | xproto.EventMaskSubstructureNotify})
	d.localPIDs = d.askPID(d.own)() == os.Getpid()
	d.probe.lock, d.backing.lock, d.frames.lock = semaphore.NewWeighted(1), semaphore.NewWeighted(1), semaphore.NewWeighted(1)
	d.keyboard, d.board, d.cursor = newKeyboard(d), newClipboard(d), sprite.NewCursor(d.newOverlay)
	return d.roundTrip()
}

// Backend joins the display with the parts that X does not provide.
func (d *Display) Backend(tree platform.Tree, apps platform.Apps) platform.Backend {
	b := platform.Backend{
		Name: d.name, Limits: d.limits(), Shortcuts: platform.PCShortcuts,
		Screen: screen{d}, Tree: tree, Input: input{d}, Clipboard: d.board, Apps: apps,
		Computing: process.Computing, Grid: d.readGrid, CapturePart: d.CapturePart, Close: d.Close,
	}
	// Without these the overlay would take clicks, or make the windows under it repaint.
	if d.ext.shape && d.ext.composite {
		b.Cursor = d.cursor
	}
	return b
}

func (d *Display) limits() (limits []string) {
	if d.ext.xwayland {
		limits = append(limits, "This is a Wayland desktop. Only applications that run through XWayland can be seen and operated: "+
			"native Wayland windows, the panels and the desktop are out of reach, and may cover a window unnoticed. "+
			"On GNOME, sway and KDE, leave --display out and pass on WAYLAND_DISPLAY; elsewhere, use --display virtual.")
	}
	if !d.ext.xtest {
		limits = append(limits, "The X server has no XTEST extension, so the pointer and keyboard cannot be operated.")
	}
	if !d.ext.xkb {
		limits = append(limits, "The X server has no XKEYBOARD extension, so keys cannot be pressed.")
	}
	if !d.ext.composite {
		limits = append(limits, "The X server has no Composite extension, so a covered window cannot be captured and the agent's cursor is not shown.")
	}
	if !d.localPIDs {
		limits = append(limits, "The X server does not name this machine's processes, so windows have no pid.")
	}
	return limits
}

// AccessibilityBus gives the address that the desktop advertises for AT-SPI, or "".
func (d *Display) AccessibilityBus() string {
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	address, _ := call(ctx, d, func() (string, error) {
		return string(d.askProperty(d.root, d.atoms.accessibilityBus).bytes()), nil
	})
	return address
}

// Close lets go of every held key and button, and disconnects. The server then frees all
// else that the connection made.
func (d *Display) Close() (err error) {
	d.closeOnce.Do(func() {
		if err = (input{d}).Release(); err == nil {
			d.board.handOver()
		} else if errors.Is(err, platform.ErrDisconnected) {
			err = nil
		}
		d.keeper.dismiss()
		d.serverGrab.close()
		d.wire.Close()
		<-d.lost
		d.frames.close()
	})
	return err
}

// call runs f, which may block on the server, for no longer than ctx lasts. An abandoned f
// carries on when the server thaws, so it must check ctx before it changes anything.
func call[T any](ctx context.Context, d *Display, f func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	var r result
	if err := ctx.Err(); err != nil {
		return r.value, err
	}
	done := make(chan result, 1)
	go func() {
		value, err := f()
		done <- result{value, err}
	}()
	select {
	case r = <-done:
	case <-ctx.Done():
		select {
		case r = <-done:
		case <-time.After(cleanupGrace):
			r.err = frozenError{"the X server " + d.name, ctx.Err()}
		}
	}
	return r.value, d.explain(r.err)
}

// do is call for a function without a result.
func (d *Display) do(ctx context.Context, f func() error) error {
	_, err := call(ctx, d, func() (struct{}, error) { return struct{}{}, f() })
	return err
}

// act is do for a function that changes something. It makes sure that the server is
// listening first, so that nothing happens long after the caller gave up.
func (d *Display) act(ctx context.Context, f func() error) error {
	return d.do(ctx, func() error {
		if err := d.alive(ctx); err != nil {
			return err
		}
		return errors.Join(f(), d.roundTrip())
	})
}

var errWindowGone = fmt.Errorf("the window is %w", platform.ErrGone)

// explain turns the protocol's errors into those that callers tell apart.
func (d *Display) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF) || d.wire.closed.Load():
		return fmt.Errorf("%w: the X server %s closed the connection", platform.ErrDisconnected, d.name)
	case errors.As(err, new(xproto.WindowError)), errors.As(err, new(xproto.DrawableError)):
		return errWindowGone
	}
	return err
}

// roundTrip returns once the server has carried out every request so far.
func (d *Display) roundTrip() error {
	_, err := xproto.GetInputFocus(d.conn).Reply()
	return err
}

// alive reports whether the server is listening and the caller still waiting.
func (d *Display) alive(ctx context.Context) error {
	if err := d.roundTrip(); err != nil {
		return err
	}
	return ctx.Err()
}

func lookup(env []string, name string) (value string) {
	for _, entry := range env {
		if v, ok := strings.CutPrefix(entry, name+"="); ok {
			value = v
		}
	}
	return value
}

// idPool reuses resource ids, which xgb never does: a long run would use them all up.
type idPool struct {
	mu   sync.Mutex
	free []uint32
}

func (d *Display) newID() (uint32, error) {
	d.ids.mu.Lock()
	defer d.ids.mu.Unlock()
	// The oldest goes first, and not at once, so that a late event is not taken for the new owner's.
	const resting = 64
	if len(d.ids.free) <= resting {
		return d.conn.NewId()
	}
	id := d.ids.free[0]
	d.ids.free = d.ids.free[1:]
	return id, nil
}

func (d *Display) freeID(id uint32) {
	d.ids.mu.Lock()
	defer d.ids.mu.Unlock()
	d.ids.free = append(d.ids.free, id)
}
