// Package live shows the owner the desktop that the agent has opened, and where the agent points.
package live

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/draw"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/internal/config"
	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/safety"
	"deskhand/vision"
)

const (
	// frameInterval gives 15 frames a second: fluid enough to follow. More would take processor time from the agent.
	frameInterval = time.Second / 15
	// takenInterval is for an owner who has taken over. They feel each frame's wait, and the agent is idle.
	takenInterval = time.Second / 30
	// framePixels lets a virtual desktop of the usual size through unscaled.
	framePixels = 1280 * 800
	// secondLook finds what no change announces: a new wallpaper, a display that has died, or
	// one that is back.
	secondLook = 2 * time.Second
)

// Viewer is someone who watches the desktop. An error from any method ends the show.
type Viewer interface {
	// Desktop names the open desktop, or none, and says why it cannot be shown, if it cannot.
	Desktop(name string, problem error) error
	Frame(jpeg []byte) error
	// Pointer gives the agent's place as fractions of the screen, and whether it clicked there.
	Pointer(x, y float64, pressed bool) error
}

// Feed shows the owner the desktop that the agent has opened. It never opens one, takes no
// turn, and does nothing while nobody watches. The zero value is ready.
type Feed struct {
	// Taken is set while the owner has the mouse and keyboard.
	Taken atomic.Bool

	mu      sync.Mutex
	desktop *desktop
	pointer pointerState
	// news is closed when desktop or pointer changes. It is nil until someone waits for that.
	news chan struct{}
}

// desktop is one open back end, and the shows that must end before it closes.
type desktop struct {
	backend platform.Backend
	open    context.Context
	shows   sync.WaitGroup
}

type pointerState struct {
	at      image.Point
	known   bool
	presses int
}

// Wrap wraps the opening of a back end, so that Feed learns of each desktop that opens or closes, and of
// where the agent points, which no capture shows.
func (l *Feed) Wrap(open func(context.Context) (platform.Backend, error)) func(context.Context) (platform.Backend, error) {
	return func(ctx context.Context) (platform.Backend, error) {
		backend, err := open(ctx)
		if err != nil {
			return backend, err
		}
		life, end := context.WithCancel(context.Background())
		s := &desktop{backend: backend, open: life}
		l.change(func() { l.desktop, l.pointer = s, pointerState{} })

		backend.Input = observedInput{Input: backend.Input, live: l}
		backend.Close = func() error {
			l.change(func() {
				if l.desktop == s {
					l.desktop = nil
				}
			})
			end()
			s.shows.Wait()
			return s.backend.Close()
		}
		return backend, nil
	}
}

func (l *Feed) change(apply func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	apply()
	if l.news != nil {
		close(l.news)
		l.news = nil
	}
}

// read runs look under the lock, and gives a channel that closes at the next change.
func (l *Feed) read(look func()) <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	look()
	if l.news == nil {
		l.news = make(chan struct{})
	}
	return l.news
}

// Show sends the screen to viewer whenever it changes, until ctx ends or viewer fails.
func (l *Feed) Show(ctx context.Context, viewer Viewer) error {
	for ctx.Err() == nil {
		var s *desktop
		news := l.read(func() { s = l.desktop })
		if s != nil {
			if err := l.showDesktop(ctx, s, viewer); err != nil {
				return err
			}
			continue
		}
		if err := viewer.Desktop("", nil); err != nil {
			return err
		}
		select {
		case <-news:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// showDesktop returns the viewer's error, or nil once the desktop has closed or is worth another try.
// Frames are made in a goroutine of their own, so a viewer that hangs cannot hold up Close.
func (l *Feed) showDesktop(ctx context.Context, s *desktop, viewer Viewer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.open, cancel)()

	frames, failed := make(chan frame), make(chan error, 1)
	var shown, now pointerState
	l.read(func() {
		shown.presses = l.pointer.presses
		if l.desktop == s {
			s.shows.Go(func() { failed <- l.stream(ctx, s.backend.Screen, frames) })
		}
	})
	var screen image.Point
	for err := error(nil); ; {
		news := l.read(func() { now = l.pointer })
		if now != shown && now.known && screen != (image.Point{}) {
			err = errors.Join(err, viewer.Pointer(float64(now.at.X)/float64(screen.X), float64(now.at.Y)/float64(screen.Y), now.presses != shown.presses))
			shown = now
		}
		if err != nil {
			return err
		}
		select {
		case <-news:
		case <-ctx.Done():
			return nil
		case f := <-frames:
			if screen == (image.Point{}) {
				err = viewer.Desktop(s.backend.Name, nil)
			}
			screen, err = f.screen, errors.Join(err, viewer.Frame(f.jpeg))
		case problem := <-failed:
			if ctx.Err() == nil {
				err = viewer.Desktop(s.backend.Name, problem)
				_ = wait.Sleep(ctx, secondLook)
			}
			return err
		}
	}
}

// frame is a picture of the screen, with the screen's real size.
type frame struct {
	jpeg   []byte
	screen image.Point
}

// stream sends a frame now, and another after each change, until it fails or ctx ends.
func (l *Feed) stream(ctx context.Context, screen platform.Screen, frames chan<- frame) error {
	whole, err := session.WithTimeout(ctx, screen.Whole)
	if err != nil {
		return err
	}
	changes, err := screen.Watch(ctx, whole)
	if err != nil {
		return err
	}
	var last *image.RGBA
	for {
		began := time.Now()
		// The capture will hold every change so far.
		for range len(changes) {
			<-changes
		}
		pixels, err := session.WithTimeout(ctx, func(ctx context.Context) (*image.RGBA, error) { return captureForOwner(ctx, screen) })
		if err != nil {
			return err
		}
		if last == nil || last.Rect != pixels.Rect || !bytes.Equal(last.Pix, pixels.Pix) {
			last = pixels
			size := vision.Fit(pixels.Rect.Size(), config.ComputerUse{NativeImage: config.AutoImage, ImagePixels: framePixels})
			jpeg, err := vision.JPEG(vision.Scale(pixels, size))
			if err != nil {
				return err
			}
			select {
			case frames <- frame{jpeg: jpeg, screen: pixels.Rect.Size()}:
			case <-ctx.Done():
			}
		}
		interval := frameInterval
		if l.Taken.Load() {
			interval = takenInterval
		}
		if err := wait.Sleep(ctx, interval-time.Since(began)); err != nil {
			return err
		}
		select {
		case <-changes:
		case <-time.After(secondLook):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// captureForOwner hides nothing but the console, which would otherwise show itself showing
// itself, and so never stop changing.
func captureForOwner(ctx context.Context, screen platform.Screen) (*image.RGBA, error) {
	whole, err := screen.Whole(ctx)
	if err != nil {
		return nil, err
	}
	windows, err := screen.Windows(ctx)
	if err != nil {
		return nil, err
	}
	pixels, err := screen.Capture(ctx, whole)
	if err != nil {
		return nil, err
	}
	var above []image.Rectangle
	for _, w := range windows {
		if w.State == platform.Minimized {
			continue
		}
		if strings.Contains(w.Title, safety.ConsoleTitle) {
			for _, area := range scene.Subtract([]image.Rectangle{w.Bounds}, above) {
				draw.Draw(pixels, area, image.NewUniform(platform.Filler), image.Point{}, draw.Src)
			}
		}
		above = append(above, w.Frame.Union(w.Bounds))
	}
	return pixels, nil
}

// observedInput tells Feed where the agent points.
type observedInput struct {
	platform.Input
	live *Feed
}

func (t observedInput) Move(ctx context.Context, w platform.Window, p image.Point) error {
	err := t.Input.Move(ctx, w, p)
	if err == nil {
		t.live.change(func() { t.live.pointer.at, t.live.pointer.known = p.Add(w.Bounds.Min), true })
	}
	return err
}

func (t observedInput) Click(ctx context.Context, w platform.Window, p image.Point, b platform.MouseButton, clicks int) error {
	err := t.Input.Click(ctx, w, p, b, clicks)
	if err == nil {
		t.live.change(func() { t.live.pointer.presses++ })
	}
	return err
}
