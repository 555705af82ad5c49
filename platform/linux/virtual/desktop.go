//go:build linux

package virtual

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// startLimit bounds a start that normally takes a fifth of a second, on a machine so busy
// that everything is a hundred times slower.
const startLimit = 30 * time.Second

// The sides of a screen. Dialogs do not fit below the first; at the second, a frame takes 256 MiB.
const (
	minSide = 200
	maxSide = 8192
)

// DefaultSize is the screen's size when none is asked for.
var DefaultSize = image.Pt(1280, 800)

// Options describe a desktop. The zero value is a usable one.
type Options struct {
	Size            image.Point
	NoWindowManager bool
	// XvfbArgs are appended to Xvfb's command line.
	XvfbArgs []string
	// Env is the environment to derive the desktop's from; nil means this process's.
	Env []string
}

// Desktop is a running virtual desktop.
type Desktop struct {
	dir    string // private; also the clients' XDG_RUNTIME_DIR
	name   string
	env    []string
	keeper *keeper

	// life ends when the desktop is closed or its X server dies.
	life       context.Context
	end        context.CancelFunc
	supervised sync.WaitGroup
	close      func() error

	mu   sync.Mutex
	pids map[Part]int
}

// Start returns once the desktop is ready for applications. ctx bounds only the start.
func Start(ctx context.Context, o Options) (*Desktop, error) {
	if o.Size == (image.Point{}) {
		o.Size = DefaultSize
	}
	if min(o.Size.X, o.Size.Y) < minSide || max(o.Size.X, o.Size.Y) > maxSide {
		return nil, fmt.Errorf("a virtual desktop cannot be %dx%d: give each side %d to %d pixels", o.Size.X, o.Size.Y, minSide, maxSide)
	}
	if o.Env == nil {
		o.Env = os.Environ()
	}
	programs, err := findPrograms(!o.NoWindowManager)
	if err != nil {
		return nil, err
	}
	// Not TMPDIR: a socket's path is limited to 108 bytes, and X needs /tmp in any case.
	dir, err := os.MkdirTemp("/tmp", "deskhand-")
	if err != nil {
		return nil, fmt.Errorf("a virtual desktop needs a writable /tmp: %w", err)
	}
	keeper, err := startKeeper(dir)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	d := &Desktop{dir: dir, keeper: keeper, pids: map[Part]int{}}
	d.life, d.end = context.WithCancel(context.Background())
	d.close = sync.OnceValue(d.shutDown)

	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	if err := d.boot(ctx, o, programs); err != nil {
		return nil, errors.Join(fmt.Errorf("starting the virtual desktop: %w", err), d.Close())
	}
	return d, nil
}

func (d *Desktop) boot(ctx context.Context, o Options, programs map[Part]string) error {
	number, err := d.claimDisplay()
	if err != nil {
		return err
	}
	d.name = fmt.Sprintf(":%d", number)
	d.env = d.clientEnv(o.Env)
	if err := d.writeFiles(); err != nil {
		return err
	}
	stages := [][]program{
		{d.xServer(programs[XServer], o), d.sessionBus(programs[SessionBus])},
		{d.accessibilityBus(programs[AccessibilityBus])},
	}
	if !o.NoWindowManager {
		stages[1] = append(stages[1], d.windowManager(programs[WindowManager]))
	}
	for _, stage := range stages {
		group, ctx := errgroup.WithContext(ctx)
		for _, p := range stage {
			group.Go(func() error { return d.start(ctx, p) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// Name is the display's name, such as ":100".
func (d *Desktop) Name() string { return d.name }

// Env is a whole environment for the desktop's clients. Every process that has it ends with the desktop.
func (d *Desktop) Env() []string { return slices.Clone(d.env) }

// Alive reports whether the X server still runs. The other parts come back by themselves.
func (d *Desktop) Alive() bool { return d.life.Err() == nil }

// PID gives the process that is a part at present, or 0 while there is none.
func (d *Desktop) PID(part Part) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.pids[part]
}

// Close ends the desktop and all its clients, and removes its files. It may be called again.
func (d *Desktop) Close() error { return d.close() }

func (d *Desktop) shutDown() error {
	d.end()
	err := d.keeper.sweep()
	d.supervised.Wait()
	return err
}
