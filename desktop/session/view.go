package session

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/gofrs/flock"

	"deskhand/desktop/scene"
	"deskhand/internal/config"
	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/safety"
)

// PollInterval spaces the looks at something that is awaited.
const PollInterval = 50 * time.Millisecond

// View is one call's sole use of the desktop, for reading.
type View struct {
	Settings config.Settings
	Guard    *safety.Guard
	// Windows is the latest list, the topmost first.
	Windows []platform.Window

	session *Session
	reader  Reader
	// scenes are readings that nothing has happened since.
	scenes map[platform.WindowID]*scene.Scene
	// kept is a capture that nothing has happened since, and keptOf is its window.
	kept   *image.RGBA
	keptOf platform.WindowID
	locked bool
	lock   *flock.Flock
	// afterwards is work that the caller does not wait for.
	afterwards func()
	// onCapture waits for the pixels that are captured just before the next input.
	onCapture func(platform.WindowID, *image.RGBA)
}

// Use runs work while no other caller, in this process or another, uses the desktop.
func (s *Session) Use(ctx context.Context, work func(*View) error) error {
	v := &View{session: s, Guard: s.options.Guard, scenes: map[platform.WindowID]*scene.Scene{}}
	defer v.finish()
	err := v.acquire(ctx)
	if err == nil {
		v.Settings = s.options.Settings()
		v.Guard.Secrets().Remember()
		err = work(v)
	}
	return v.Explain(ctx, err)
}

func (v *View) acquire(ctx context.Context) error {
	if err := v.session.busy.Acquire(ctx, 1); err != nil {
		return err
	}
	if err := v.session.Suspended(); err != nil {
		v.session.busy.Release(1)
		return err
	}
	v.locked = true
	err := v.connect(ctx)
	if errors.Is(err, platform.ErrDisconnected) {
		// It was lost since the last call, and may be back.
		v.unlockDisplay()
		_ = v.session.options.Connection.Close()
		err = v.connect(ctx)
	}
	return err
}

func (v *View) connect(ctx context.Context) error {
	reader, fresh, err := v.session.options.Connection.Connect(ctx)
	if err != nil {
		return err
	}
	if v.reader = reader; fresh {
		v.session.forget()
	}
	if v.session.tree == nil {
		v.session.tree = newMaskedTree(reader.Tree)
	}
	v.reader.Tree = v.session.tree
	if !reader.Private {
		if v.lock, err = lockDisplay(ctx, reader.Name); err != nil {
			return fmt.Errorf("waiting for other servers on this desktop: %w", err)
		}
	}
	return v.Refresh(ctx)
}

func (v *View) unlockDisplay() {
	if v.lock != nil {
		unlockDisplay(v.lock)
		v.lock = nil
	}
}

func (v *View) release() {
	v.unlockDisplay()
	if v.locked {
		v.locked, v.session.lastWindows = false, v.Windows
		v.session.busy.Release(1)
	}
}

// Yield lets other callers have the desktop for a while.
func (v *View) Yield(ctx context.Context, d time.Duration) error {
	v.release()
	if err := wait.Sleep(ctx, d); err != nil {
		return err
	}
	return v.acquire(ctx)
}

// Usable reports whether the view can still read, which it cannot after a Yield that failed.
func (v *View) Usable() bool { return v.locked }

// Explain turns any failure into a refusal, and lets go of a desktop that was lost.
func (v *View) Explain(ctx context.Context, err error) error {
	if v.locked && errors.Is(err, platform.ErrDisconnected) {
		_ = v.session.options.Connection.Close()
		v.release()
	}
	return Classify(ctx, err)
}

// Desktop gives the name that every process knows this desktop by.
func (v *View) Desktop() string { return v.reader.Name }

// Limits are sentences about what is out of reach on this desktop.
func (v *View) Limits() []string { return v.reader.Limits }

// Shortcuts are this system's editing keys.
func (v *View) Shortcuts() platform.Shortcuts { return v.reader.Shortcuts }

// Installed lists the applications that can be launched.
func (v *View) Installed(ctx context.Context) ([]platform.App, error) { return v.reader.Installed(ctx) }

// Clipboard gives the clipboard's text, for the guard to judge a paste by.
func (v *View) Clipboard(ctx context.Context) (string, error) {
	return WithTimeout(ctx, v.reader.Clipboard)
}
