//go:build linux

package x11

import (
	"context"
	"encoding/gob"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/jezek/xgb/xproto"

	"deskhand/platform/poll"
)

// The keeper is a second process of this program, started when something is first borrowed. It
// waits for this one to end, however that happens. It then gives back what is on loan, and takes
// over the selections that this process held, for as long as nobody copies anything else.

const (
	keeperName = "deskhand-keeper"
	// keeperLimit is how long the keeper may take to read a selection, which can be a large picture.
	keeperLimit = 5 * time.Second
)

func isKeeper() bool { return len(os.Args) == 1 && os.Args[0] == keeperName }

// The keeper takes over before main, so that it works in every program that opens a display.
func init() {
	if isKeeper() {
		if keep(os.Stdin) != nil {
			os.Exit(1)
		}
		os.Exit(0)
	}
}

// keptSelection is what a selection is to hold once this process has ended. The server refuses the
// keeper's claim if anyone has taken the selection after Since.
type keptSelection struct {
	Selection xproto.Atom
	Since     xproto.Timestamp
	Content   content
}

// keeper is this process's end of the pipe to the keeper.
type keeper struct {
	mu      sync.Mutex
	pipe    *os.File
	encoder *gob.Encoder
}

// start starts the keeper unless it is running. Without one, the next deskhand process still gives
// back the loan, so a failure does not stop the input.
func (k *keeper) start(d *Display) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.pipe != nil || isKeeper() {
		return
	}
	if err := k.spawn(d); err != nil {
		slog.Warn("cannot start the process that keeps the clipboard after exit", "error", err)
	}
}

func (k *keeper) spawn(d *Display) error {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirs.Close()
	cmd := &exec.Cmd{
		Path: "/proc/self/exe", Args: []string{keeperName}, Dir: "/", Stdin: theirs,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true}, // a host may kill our whole process group
	}
	for _, name := range []string{"DISPLAY", "XAUTHORITY", "HOME", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "IBUS_ADDRESS"} {
		cmd.Env = append(cmd.Env, name+"="+lookup(d.env, name))
	}
	if err := cmd.Start(); err != nil {
		return errors.Join(err, ours.Close())
	}
	k.pipe, k.encoder = ours, gob.NewEncoder(ours)
	go func() {
		_ = cmd.Wait() // whatever ended it, the next loan starts another
		k.mu.Lock()
		defer k.mu.Unlock()
		if _ = ours.Close(); k.pipe == ours {
			k.pipe = nil
		}
	}()
	return nil
}

func (k *keeper) send(d *Display, s keptSelection) {
	k.start(d)
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.pipe == nil {
		return
	}
	if err := errors.Join(k.pipe.SetWriteDeadline(time.Now().Add(keeperLimit)), k.encoder.Encode(s)); err != nil {
		slog.Warn("the clipboard may not outlast this process", "error", err)
	}
}

// dismiss has the keeper act as if this process had ended, and reports whether there was one.
func (k *keeper) dismiss() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.pipe != nil && k.pipe.Close() == nil
}

// keep is the keeper's whole life.
func keep(parent io.Reader) error {
	_ = os.WriteFile("/proc/self/comm", []byte(keeperName), 0) // else process lists show "exe"
	ended := make(chan map[xproto.Atom]keptSelection)
	go func() {
		kept := map[xproto.Atom]keptSelection{}
		for decoder := gob.NewDecoder(parent); ; {
			var s keptSelection
			if decoder.Decode(&s) != nil {
				ended <- kept
				return
			}
			kept[s.Selection] = s
		}
	}()
	ctx := context.Background()
	d, err := open(ctx, os.Environ(), func(*Display) error { return nil })
	if err != nil {
		return err
	}
	var kept map[xproto.Atom]keptSelection
	select {
	case kept = <-ended:
	case <-d.lost:
		return nil
	}

	cleared, _ := expect(d, func(xproto.SelectionClearEvent) bool { return true })
	for selection, s := range kept {
		_ = d.board.holdSince(s.Since, selection, s.Content) // it fails if something newer was copied
	}
	// The server may not have noticed yet that the borrower has gone.
	err = poll.Until(ctx, closeLimit, func() (bool, error) {
		err := d.reclaim()
		return len(d.askProperty(d.root, d.atoms.loan).bytes()) == 0, err
	})
	if err != nil && !errors.Is(err, poll.ErrTimeout) {
		return err
	}
	for d.selectionOwner(d.atoms.clipboard) == d.own || d.selectionOwner(xproto.AtomPrimary) == d.own {
		select {
		case <-cleared:
		case <-d.lost:
			return nil
		}
	}
	d.keyboard.watching.Wait()
	return nil
}
