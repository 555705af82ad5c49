//go:build linux

package wayland

import (
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"

	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/platform/linux/wayland/wire"
)

// dataControl is the selection of a compositor that has ext-data-control, or wlr-data-control,
// which has the same messages.
type dataControl struct {
	conn            *wire.Conn
	socket          string
	manager, device wire.Object

	mu      sync.Mutex
	offers  map[wire.Object][]string
	current wire.Object
	// source is our own offer, until another takes its place.
	source wire.Object
}

func newDataControl(conn *wire.Conn, socket string) *dataControl {
	const getDevice = 1
	d := &dataControl{conn: conn, socket: socket, offers: map[wire.Object][]string{}}
	if d.manager = conn.BindFirst("ext_data_control_manager_v1", 1, nil); d.manager == 0 {
		d.manager = conn.BindFirst("zwlr_data_control_manager_v1", 1, nil)
	}
	if seat := conn.BindFirst("wl_seat", 1, nil); d.manager != 0 && seat != 0 {
		d.device = conn.Create(d.manager, getDevice, d.onDevice, wire.New, seat)
	}
	return d
}

func (d *dataControl) onDevice(e *wire.Event) {
	const newOffer, selected, primarySelected, destroyOffer = 0, 1, 3, 1
	d.mu.Lock()
	defer d.mu.Unlock()
	offer := wire.Object(e.Uint())
	switch e.Opcode {
	case newOffer:
		d.conn.Handle(offer, func(e *wire.Event) {
			d.mu.Lock()
			defer d.mu.Unlock()
			d.offers[offer] = append(d.offers[offer], e.Text())
		})
	case selected:
		offer, d.current = d.current, offer
		fallthrough
	case primarySelected:
		if offer != 0 {
			delete(d.offers, offer)
			d.conn.Handle(offer, nil)
			d.conn.Send(offer, destroyOffer)
		}
	}
}

func (d *dataControl) sync(ctx context.Context) error {
	if d.device == 0 {
		return fmt.Errorf("the clipboard is %w: the desktop does not offer data-control", platform.ErrUnsupported)
	}
	return d.conn.Sync(ctx)
}

func (d *dataControl) types(ctx context.Context) (types []string, ours bool, err error) {
	err = d.sync(ctx)
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.offers[d.current]), d.source != 0, err
}

func (d *dataControl) receive(_ context.Context, mimeType string) (*os.File, error) {
	const receive = 0
	from, to, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer to.Close()
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.current != 0 {
		d.conn.Send(d.current, receive, wire.Text(mimeType), wire.File(to.Fd()))
	}
	return from, nil
}

func (d *dataControl) offer(ctx context.Context, types []string, serve func(string, *os.File)) error {
	const createSource, offerType, destroySource, sendEvent, setSelection = 0, 0, 1, 0, 0
	if err := d.sync(ctx); err != nil {
		return err
	}
	d.mu.Lock()
	var source wire.Object
	if len(types) > 0 {
		source = d.conn.Create(d.manager, createSource, func(e *wire.Event) {
			if e.Opcode == sendEvent {
				serve(e.Text(), e.File())
				return
			}
			d.mu.Lock()
			defer d.mu.Unlock()
			d.conn.Handle(source, nil) // KWin cancels twice
			if d.conn.Send(source, destroySource); d.source == source {
				d.source = 0
			}
		}, wire.New)
	}
	for _, mimeType := range types {
		d.conn.Send(source, offerType, wire.Text(mimeType))
	}
	d.source = source
	d.conn.Send(d.device, setSelection, source)
	d.mu.Unlock()
	return d.conn.Sync(ctx)
}

// A selection ends with the program that offers it. So a second process of this program, the
// keeper, takes ours over, until somebody copies something else or the desktop ends.

const keeperName = "deskhand-clipboard"

// The keeper takes over before main, so that it works in every program that opens a desktop.
func init() {
	if len(os.Args) == 2 && os.Args[0] == keeperName {
		if keep(context.Background(), os.Args[1]) != nil {
			os.Exit(1)
		}
		os.Exit(0)
	}
}

func (d *dataControl) bequeath(held content) error {
	keeper := &exec.Cmd{Path: "/proc/self/exe", Args: []string{keeperName, d.socket}, Dir: "/", SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
	to, toErr := keeper.StdinPipe()
	ready, readyErr := keeper.StdoutPipe()
	if err := cmp.Or(toErr, readyErr); err != nil {
		return err
	}
	if err := keeper.Start(); err != nil {
		return fmt.Errorf("what is on the clipboard could not be kept: %w", err)
	}
	err := gob.NewEncoder(to).Encode(held)
	_, _ = io.Copy(io.Discard, ready) // it closes its output once it has the clipboard
	go keeper.Wait()                  //nolint:errcheck // only to reap it
	return err
}

func keep(ctx context.Context, socket string) error {
	var held content
	if err := gob.NewDecoder(os.Stdin).Decode(&held); err != nil {
		return err
	}
	starting, cancel := context.WithTimeout(ctx, closeLimit)
	defer cancel()
	conn, err := wire.Dial(starting, socket)
	if err != nil {
		return err
	}
	c := newClipboard(newDataControl(conn, socket))
	if err := cmp.Or(c.hold(starting, held), os.Stdout.Close()); err != nil {
		return err
	}
	for wait.Sleep(ctx, fetchLimit) == nil {
		if _, ours, err := c.types(ctx); err != nil || !ours {
			return err
		}
	}
	return nil
}
