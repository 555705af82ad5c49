//go:build linux

package wayland

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/godbus/dbus/v5"

	"deskhand/platform"
	"deskhand/platform/linux/wayland/install"
	"deskhand/platform/linux/wayland/wire"
)

const (
	kwinName       = "org.kde.KWin"
	screenshotName = "org.kde.KWin.ScreenShot2"
	// orderPatience is how long the script's request is kept waiting. Qt gives up on it after 25 s.
	orderPatience = 20 * time.Second
	// scriptLimit is how long KWin may take to start the script.
	scriptLimit = 10 * time.Second
)

//go:embed kwin.js
var kwinScript string

// kwin is KDE's compositor: a script for windows, fake input, and ScreenShot2.
type kwin struct {
	*idleWatch
	conn   *wire.Conn
	bus    *dbus.Conn
	keymap *seatKeymap
	fake   wire.Object
	locks  wire.Object
	// owner is KWin's own name on the bus, and script the name that ours has there.
	owner, script string
	orders        chan order
	// current is the order that the script is carrying out.
	current  atomic.Pointer[order]
	capsLock atomic.Bool
	pictures bool
}

// order is something for the script to do.
type order struct {
	Verb verb              `json:"verb"`
	ID   platform.WindowID `json:"id"`
	Box  [4]int            `json:"box"`

	answer chan string
}

func openKWin(ctx context.Context, conn *wire.Conn, env install.Env) (compositor, error) {
	const authenticate, absoluteAndKeys, capsLock, locked = 0, 4, 0, 2
	k := &kwin{conn: conn, orders: make(chan order)}
	if k.fake = conn.BindFirst("org_kde_kwin_fake_input", absoluteAndKeys, nil); k.fake == 0 {
		return nil, fmt.Errorf("%w: this is KDE on Wayland, and this copy of deskhand is not set up for it. The owner runs `deskhand setup kde`. "+
			"For a separate desktop, use --display virtual", platform.ErrUnsupported)
	}
	conn.Send(k.fake, authenticate, wire.Text("deskhand"), wire.Text("Operates the desktop for an AI agent"))
	k.locks = conn.BindFirst("org_kde_kwin_keystate", 1, func(e *wire.Event) {
		if e.Uint() == capsLock {
			k.capsLock.Store(e.Uint() == locked)
		}
	})
	k.keymap, k.idleWatch = followKeymap(conn), watchIdle(conn)
	var err error
	if k.bus, err = sessionBus(env); err != nil {
		return nil, err
	}
	if err := k.startScript(ctx, env); err != nil {
		k.close()
		return nil, fmt.Errorf("KWin did not run deskhand's script, which needs Plasma 6: %w", err)
	}
	err = k.bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, screenshotName).Store(&k.pictures)
	return k, err
}

func (k *kwin) scripting(ctx context.Context, method string, args ...any) error {
	return busError("KWin", k.bus.Object(kwinName, "/Scripting").CallWithContext(ctx, "org.kde.kwin.Scripting."+method, 0, args...).Err)
}

func (k *kwin) startScript(ctx context.Context, env install.Env) error {
	ctx, cancel := context.WithTimeout(ctx, scriptLimit)
	defer cancel()
	k.script = "deskhand" + k.bus.Names()[0]
	if err := k.bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetNameOwner", 0, kwinName).Store(&k.owner); err != nil {
		return err
	}
	file, err := os.CreateTemp(runtimeDir(env), "deskhand-*.js")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(strings.Replace(kwinScript, "%SERVICE%", k.bus.Names()[0], 1))
	if err := cmp.Or(err, file.Close(), k.bus.ExportMethodTable(map[string]any{"Next": k.next}, "/", "deskhand.Script")); err != nil {
		return err
	}
	if err := cmp.Or(k.scripting(ctx, "loadScript", file.Name(), k.script), k.scripting(ctx, "start")); err != nil {
		return err
	}
	_, err = k.scene(ctx)
	return err
}

// next takes the script's answer to its last order, and gives it another.
func (k *kwin) next(sender dbus.Sender, answer string) (string, *dbus.Error) {
	if string(sender) != k.owner {
		return "", dbus.MakeFailedError(errors.New("only KWin may ask"))
	}
	if last := k.current.Swap(nil); last != nil {
		last.answer <- answer
	}
	var o order
	select {
	case o = <-k.orders:
		k.current.Store(&o)
	case <-time.After(orderPatience):
	case <-k.conn.Done():
	}
	text, _ := json.Marshal(o) // it holds only numbers and a string
	return string(text), nil
}

// runScript has the script carry out an order, and decodes its answer.
func runScript[T any](ctx context.Context, k *kwin, o order) (T, error) {
	var answer struct {
		Value T
		Error string
	}
	o.answer = make(chan string, 1)
	for orders := k.orders; ; orders = nil {
		select {
		case orders <- o:
		case text := <-o.answer:
			err := json.Unmarshal([]byte(text), &answer)
			if answer.Error != "" {
				err = errors.New("KWin's script failed: " + answer.Error)
			}
			return answer.Value, err
		case <-k.conn.Done():
			return answer.Value, k.conn.Err()
		case <-ctx.Done():
			return answer.Value, busError("KWin", ctx.Err())
		}
	}
}

func (k *kwin) close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	_ = k.scripting(ctx, "unloadScript", k.script) // left loaded, it does nothing more
	_ = k.bus.Close()
}

const noPictures = "KWin gives no images here, since it is drawing without OpenGL"

func (k *kwin) limits() []string {
	if k.pictures {
		return nil
	}
	return []string{noPictures + ". Elements and input work."}
}

func (k *kwin) scene(ctx context.Context) (scene, error) {
	locked := k.bus.Object(k.owner, "/ScreenSaver").GoWithContext(ctx, "org.freedesktop.ScreenSaver.GetActive", dbus.FlagNoAutoStart, nil)
	// An effect such as the overview takes all input, while the windows stay as they were.
	effects := k.bus.Object(k.owner, "/Effects").GoWithContext(ctx, "org.freedesktop.DBus.Properties.Get", dbus.FlagNoAutoStart, nil, "org.kde.kwin.Effects", "activeEffects")
	s, err := runScript[scene](ctx, k, order{Verb: "scene"})
	if err != nil {
		return s, err
	}
	var active []string
	if (<-locked.Done).Store(&s.Blocked) == nil && s.Blocked { // without a screen locker there is no answer
		return scene{}, errLocked
	}
	_ = (<-effects.Done).Store(&active) // nor without effects
	for _, name := range active {
		s.Overview = s.Overview || name == "overview" || name == "windowview" || name == "cube"
	}
	s.Blocked = s.Overview
	return s, ctx.Err()
}

func (k *kwin) surfaceAt(ctx context.Context, _ scene, p image.Point) (platform.WindowID, error) {
	return runScript[platform.WindowID](ctx, k, order{Verb: "at", Box: [4]int{p.X, p.Y}})
}

func (k *kwin) manage(ctx context.Context, f *surface, v verb, r image.Rectangle) error {
	found, err := runScript[bool](ctx, k, order{Verb: v, ID: f.ID, Box: [4]int{r.Min.X, r.Min.Y, r.Dx(), r.Dy()}})
	if err == nil && !found {
		return errWindowGone
	}
	return err
}

// capture cuts a window out of the screen. KWin can draw a covered window too, but does not ask it
// to repaint first, so that picture could be stale.
func (k *kwin) capture(ctx context.Context, s scene, f *surface, into *image.RGBA) error {
	if !k.pictures {
		return fmt.Errorf("%w: %s", platform.ErrUnsupported, noPictures)
	}
	areas := []image.Rectangle{s.Screen.Rectangle}
	if f != nil {
		areas = []image.Rectangle{f.Content.Rectangle}
		for _, popup := range s.popups(f) {
			areas = append(areas, popup.Content.Rectangle)
		}
	}
	whole := into.Rect.Intersect(s.Screen.Rectangle)
	picture, err := captureArea(ctx, k.bus.Object(screenshotName, "/org/kde/KWin/ScreenShot2"), whole)
	if err != nil {
		return err
	}
	for _, area := range areas {
		drawFitted(into, whole, area, picture)
	}
	return stillInView(ctx, k, f)
}

func captureArea(ctx context.Context, service dbus.BusObject, r image.Rectangle) (image.Image, error) {
	from, to, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer from.Close()
	defer context.AfterFunc(ctx, func() { _ = from.Close() })()
	var about map[string]dbus.Variant
	err = service.CallWithContext(ctx, screenshotName+".CaptureArea", 0,
		int32(r.Min.X), int32(r.Min.Y), uint32(r.Dx()), uint32(r.Dy()), map[string]dbus.Variant{}, dbus.UnixFD(to.Fd())).Store(&about)
	if err := cmp.Or(busError("KWin's screenshots", err), to.Close()); err != nil {
		return nil, err
	}
	number := func(key string) int { n, _ := about[key].Value().(uint32); return int(n) }
	// These are QImage's formats of four bytes a pixel: blue first, and then red first.
	format := number("format")
	blueFirst := format >= 4 && format <= 6
	if !blueFirst && (format < 16 || format > 18) {
		return nil, fmt.Errorf("%w: KWin's picture has the pixel format %d", platform.ErrUnsupported, format)
	}
	pixels := make([]byte, number("stride")*number("height"))
	if _, err := io.ReadFull(from, pixels); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return fromWords(pixels, image.Pt(number("width"), number("height")), number("stride"), blueFirst), nil
}

func (k *kwin) watch(ctx context.Context, s scene, f *surface, report func(platform.Change)) error {
	pollChanges(ctx, k, s, f, k.pictures, report)
	return nil
}

func (k *kwin) send(ctx context.Context, events []event) error {
	const button, axis, motionAbsolute, key, notch = 2, 3, 9, 10, 15
	return k.inject(func() error {
		for _, e := range events {
			switch e.Verb {
			case moveEvent:
				k.conn.Send(k.fake, motionAbsolute, wire.Fixed(e.A), wire.Fixed(e.B))
			case buttonEvent:
				k.conn.Send(k.fake, button, wire.Uint(e.A), wire.Uint(e.B))
			case wheelEvent:
				k.conn.Send(k.fake, axis, e.axis(), wire.Fixed(notch*(e.A+e.B)))
			case keyEvent:
				k.conn.Send(k.fake, key, wire.Uint(e.A), wire.Uint(e.B))
			}
		}
		return k.conn.Sync(ctx)
	})
}

func (k *kwin) layout(ctx context.Context, s scene, _ string) (layout, error) {
	const fetchStates = 0
	// With one layout there is no such object.
	_ = k.bus.Object(k.owner, "/Layouts").CallWithContext(ctx, "org.kde.KeyboardLayouts.getLayout", 0).Store(&s.Group)
	if k.locks != 0 {
		k.conn.Send(k.locks, fetchStates)
	}
	keys, err := k.keymap.layout(ctx, s)
	keys.capsLock = k.capsLock.Load()
	return keys, err
}

func (*kwin) commit(context.Context, string) (bool, error) { return false, nil }
