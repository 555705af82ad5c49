// Package desktop is the portable loop between the tools and a back end: it shows windows
// to the model, finds what an action will hit, asks the guard, delivers, waits for the
// application to settle, and says what changed.
//
// Looking starts in observe.go. Every action goes through act.go and road.go.
package desktop

import (
	"context"
	"sync"
	"time"

	"deskhand/internal/config"
	"deskhand/platform"
	"deskhand/safety"
	"deskhand/vision"
)

// Options are what a Desktop is made from.
type Options struct {
	// Open connects to the desktop. It is called on first use, and again if that one is lost.
	Open     func(context.Context) (platform.Backend, error)
	Settings func() config.Settings
	Guard    *safety.Guard
	// Now dates snapshots. Nil means the real clock.
	Now func() time.Time
}

// Answer is what the model is told.
type Answer struct {
	Text string
	JPEG []byte
}

// Desktop drives one desktop. Its callers take turns.
type Desktop struct {
	options Options
	ocr     *vision.Reader

	turns platform.Turn
	// memory belongs to whoever has the turn.
	memory

	backendMu sync.Mutex
	backend   *platform.Backend
}

// memory is what the model has been shown of one desktop.
type memory struct {
	snapshots map[platform.WindowID]*snapshot
	numbers   numbering
	// current is the last window observed or acted on; it has a snapshot unless it closed.
	current    platform.WindowID
	hasCurrent bool
	paused     []*pause
	toldLimits bool
}

// New makes a Desktop without touching any display.
func New(options Options) *Desktop {
	if options.Now == nil {
		options.Now = time.Now
	}
	d := &Desktop{options: options, ocr: vision.NewReader(), turns: platform.NewTurn()}
	d.forget()
	return d
}

// forget drops all that was known. Numbers go on counting, since none is ever reused.
func (d *Desktop) forget() {
	d.memory = memory{
		snapshots: map[platform.WindowID]*snapshot{},
		numbers:   newNumbering(d.numbers.last),
	}
}

// opened gives the back end if one is open. It needs no turn.
func (d *Desktop) opened() (platform.Backend, bool) {
	d.backendMu.Lock()
	defer d.backendMu.Unlock()
	if d.backend == nil {
		return platform.Backend{}, false
	}
	return *d.backend, true
}

// open gives the back end, connecting if need be. The caller has the turn.
func (d *Desktop) open(ctx context.Context) (platform.Backend, error) {
	if backend, ok := d.opened(); ok {
		return backend, nil
	}
	backend, err := d.options.Open(ctx)
	if err != nil {
		return backend, err
	}
	d.forget()
	d.backendMu.Lock()
	defer d.backendMu.Unlock()
	d.backend = &backend
	return backend, nil
}

// Close releases all input and closes the back end. A later call would open it again.
func (d *Desktop) Close() error {
	d.backendMu.Lock()
	backend := d.backend
	d.backend = nil
	d.backendMu.Unlock()
	if backend == nil {
		return nil
	}
	return backend.Close()
}
