//go:build linux

package wayland

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/platform/linux/wayland/install"
	"deskhand/platform/linux/wayland/wire"
)

// sway is that compositor: its IPC for windows, and the protocols of wlroots for the rest.
type sway struct {
	*virtualSeat
	*screencopy
	*idleWatch
	ipc string
}

// swaySocket gives the IPC socket of the compositor with a pid, or "" if that is not sway.
func swaySocket(env install.Env, pid int) string {
	// SWAYSOCK comes second, since a compositor that runs inside sway inherits it.
	path := filepath.Join(runtimeDir(env), fmt.Sprintf("sway-ipc.%d.%d.sock", os.Getuid(), pid))
	if _, err := os.Stat(path); err == nil {
		return path
	}
	if name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid)); string(name) == "sway\n" {
		return env.Get("SWAYSOCK")
	}
	return ""
}

func openSway(ctx context.Context, conn *wire.Conn, ipc string) (compositor, error) {
	c := &sway{ipc: ipc, screencopy: newScreencopy(conn), idleWatch: watchIdle(conn)}
	var err error
	c.virtualSeat, err = openVirtualSeat(ctx, conn)
	return c, err
}

func (c *sway) close() {}

func (*sway) limits() []string {
	return []string{"On sway, a covered window has no image, windows cannot be minimized or maximized, and bars and notifications are not listed."}
}

// ask makes one request of sway's IPC, and decodes the answer.
func ask[T any](ctx context.Context, c *sway, kind uint32, payload string) (answer T, err error) {
	const magic = "i3-ipc"
	defer func() {
		if err != nil {
			err = cmp.Or(ctx.Err(), fmt.Errorf("%w: sway does not answer: %w", platform.ErrDisconnected, err))
		}
	}()
	socket, err := new(net.Dialer).DialContext(ctx, "unix", c.ipc)
	// sway lets only three connections wait, and the next is turned away until it has taken one.
	for errors.Is(err, syscall.EAGAIN) && wait.Sleep(ctx, time.Millisecond) == nil {
		socket, err = new(net.Dialer).DialContext(ctx, "unix", c.ipc)
	}
	if err != nil {
		return answer, err
	}
	defer socket.Close()
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	head := binary.NativeEndian.AppendUint32(binary.NativeEndian.AppendUint32([]byte(magic), uint32(len(payload))), kind)
	if _, err := socket.Write(append(head, payload...)); err != nil {
		return answer, err
	}
	if _, err := io.ReadFull(socket, head); err != nil {
		return answer, err
	}
	err = json.NewDecoder(io.LimitReader(socket, int64(binary.NativeEndian.Uint32(head[len(magic):])))).Decode(&answer)
	return answer, err
}

type swayRect struct{ X, Y, Width, Height int }

func (r swayRect) rectangle() image.Rectangle { return rectangle(r.X, r.Y, r.Width, r.Height) }

// swayNode is an output, a workspace, a container or a window.
type swayNode struct {
	ID                platform.WindowID
	Type, Name, Shell string
	CurrentWorkspace  string `json:"current_workspace"`
	Transform         string
	PID               int
	Focused, Visible  bool
	Rect              swayRect
	WindowRect        swayRect `json:"window_rect"`
	DecoRect          swayRect `json:"deco_rect"`
	AppID             string   `json:"app_id"`
	Fullscreen        int      `json:"fullscreen_mode"`
	Window            uint32
	Nodes             []*swayNode
	Floating          []*swayNode `json:"floating_nodes"`
	Properties        struct {
		Class, Instance string
		TransientFor    uint32 `json:"transient_for"`
	} `json:"window_properties"`
}

// walk visits n and all inside it, the topmost first.
func (n *swayNode) walk(floating bool, visit func(n *swayNode, floating bool)) {
	visit(n, floating)
	for _, child := range slices.Backward(n.Floating) {
		child.walk(true, visit)
	}
	for _, child := range n.Nodes {
		child.walk(floating, visit)
	}
}

func (c *sway) tree(ctx context.Context) (*swayNode, error) {
	const getTree = 4
	return ask[*swayNode](ctx, c, getTree, "")
}

func (c *sway) scene(ctx context.Context) (scene, error) {
	root, err := c.tree(ctx)
	if err != nil {
		return scene{}, err
	}
	// While a lock screen or a launcher has the keyboard, nothing in the tree has the focus.
	s := scene{Screen: box{root.Rect.rectangle()}, Blocked: true}
	byX11, parents := map[uint32]platform.WindowID{}, map[*surface]uint32{}
	var monitor box
	var shownWorkspace, workspace string
	root.walk(false, func(n *swayNode, floating bool) {
		switch n.Type {
		case "output":
			monitor, shownWorkspace = box{n.Rect.rectangle()}, n.CurrentWorkspace
		case "workspace":
			workspace = n.Name
		}
		if s.Blocked = s.Blocked && !n.Focused; n.Shell == "" {
			return
		}
		frame := n.Rect.rectangle()
		f := &surface{
			ID: n.ID, PID: max(n.PID, 0), Class: cmp.Or(n.AppID, n.Properties.Class), Instance: n.Properties.Instance, Title: n.Name, Role: normalRole,
			Content: box{n.WindowRect.rectangle().Add(frame.Min)}, Focused: n.Focused, Hidden: !n.Visible,
			Maximized: n.Fullscreen != 0, Tiled: !floating, X11: n.Shell == "xwayland", Monitor: monitor,
			Elsewhere: shownWorkspace != "" && workspace != shownWorkspace, // the scratchpad shows none
		}
		frame.Min.Y -= n.DecoRect.Height
		f.Frame = box{frame.Union(f.Content.Rectangle)}
		s.Surfaces = append(s.Surfaces, f)
		if f.X11 {
			byX11[n.Window], parents[f] = n.ID, n.Properties.TransientFor
		}
	})
	for f, parent := range parents {
		f.Parent = byX11[parent]
	}
	// A floating window lies over the tiled ones of a neighbouring monitor too.
	slices.SortStableFunc(s.Surfaces, func(a, b *surface) int { return a.layer() - b.layer() })
	c.setScreen(s.Screen.Rectangle)
	return s, nil
}

// layer orders sway's windows, the topmost first.
func (f *surface) layer() int {
	return slices.Index([]bool{!f.Tiled, f.Maximized, true}, true)
}

func (*sway) surfaceAt(_ context.Context, s scene, p image.Point) (platform.WindowID, error) {
	for _, f := range s.Surfaces {
		if !f.Hidden && p.In(f.Frame.Rectangle) {
			return f.ID, nil
		}
	}
	return platform.WholeScreen, nil
}

func (c *sway) manage(ctx context.Context, f *surface, v verb, frame image.Rectangle) error {
	const runCommand = 0
	command := map[verb]string{activate: "focus", closeWindow: "kill", restore: "fullscreen disable"}[v]
	switch {
	case v == place && f.Tiled:
		return fmt.Errorf("moving or resizing a tiled window is %w: sway places it", platform.ErrUnsupported)
	case v == place:
		command = fmt.Sprintf("resize set %d px %d px, move absolute position %d px %d px", frame.Dx(), frame.Dy(), frame.Min.X, frame.Min.Y)
	case command == "":
		return fmt.Errorf("%w: sway does not %s windows", platform.ErrUnsupported, v)
	}
	results, err := ask[[]struct{ Error string }](ctx, c, runCommand, fmt.Sprintf("[con_id=%d] %s", f.ID, command))
	for _, result := range results {
		if result.Error != "" {
			return fmt.Errorf("%w: sway says: %s", platform.ErrUnsupported, result.Error)
		}
	}
	return err
}

// capture cuts a window out of the screen, which is all that sway gives.
func (c *sway) capture(ctx context.Context, _ scene, f *surface, into *image.RGBA) error {
	root, err := c.tree(ctx)
	if err != nil {
		return err
	}
	for _, output := range root.Nodes {
		if err := c.copyOutput(ctx, output.Name, output.Rect.rectangle(), output.Transform, into); err != nil {
			return err
		}
	}
	return stillInView(ctx, c, f)
}

func (c *sway) watch(ctx context.Context, s scene, f *surface, report func(platform.Change)) error {
	pollChanges(ctx, c, s, f, true, report)
	return nil
}

func (c *sway) send(ctx context.Context, events []event) error {
	return c.inject(func() error { return c.virtualSeat.send(ctx, events) })
}

func (*sway) commit(context.Context, string) (bool, error) { return false, nil }
