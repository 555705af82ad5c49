package live

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"deskhand/platform"
	"deskhand/safety"
)

// rig is a screen and its viewer, on synctest's clock. The real screen is shown in e2e.
type rig struct {
	platform.Screen
	live    Feed
	changes chan platform.Change
	// stuck, if set, makes the viewer hang on a frame.
	stuck chan struct{}

	mu       sync.Mutex
	shade    uint8
	windows  []platform.Window
	captures int
	frames   [][]byte
	desktops []string
}

var filmBounds = image.Rect(0, 0, 64, 32)

func (s *rig) open() platform.Backend {
	s.changes = make(chan platform.Change, 8)
	backend, _ := s.live.Wrap(func(context.Context) (platform.Backend, error) {
		return platform.Backend{Name: ":7", Screen: s, Close: func() error { return nil }}, nil
	})(context.Background())
	return backend
}

func (s *rig) watch(t *testing.T) (leave func()) {
	ctx, leave := context.WithCancel(t.Context())
	go func() { _ = s.live.Show(ctx, s) }()
	synctest.Wait()
	return leave
}

// flicker changes the screen a hundred times, over one second.
func (s *rig) flicker() {
	for range 100 {
		s.mu.Lock()
		s.shade++
		s.mu.Unlock()
		select {
		case s.changes <- platform.Change{}:
		default:
		}
		time.Sleep(10 * time.Millisecond)
	}
	synctest.Wait()
}

func (s *rig) Whole(context.Context) (platform.Window, error) {
	return platform.Window{Bounds: filmBounds}, nil
}

func (s *rig) Windows(context.Context) ([]platform.Window, error) { return s.windows, nil }

func (s *rig) Watch(context.Context, platform.Window) (<-chan platform.Change, error) {
	return s.changes, nil
}

func (s *rig) Capture(context.Context, platform.Window) (*image.RGBA, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.captures++
	pixels := image.NewRGBA(filmBounds)
	draw.Draw(pixels, filmBounds, image.NewUniform(color.Gray{Y: s.shade}), image.Point{}, draw.Src)
	return pixels, nil
}

func (s *rig) Desktop(name string, _ error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.desktops = append(s.desktops, name)
	return nil
}

func (s *rig) Frame(frame []byte) error {
	if s.stuck != nil {
		<-s.stuck
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.frames = append(s.frames, frame)
	return nil
}

func (s *rig) Pointer(_, _ float64, _ bool) error { return nil }

// counts gives the captures and frames since it was last called.
func (s *rig) counts() (captures, frames int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	captures, frames = s.captures, len(s.frames)
	s.captures, s.frames = 0, nil
	return captures, frames
}

func (s *rig) lastShade(t *testing.T, x int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	frame, err := jpeg.Decode(bytes.NewReader(s.frames[len(s.frames)-1]))
	if err != nil {
		t.Fatal(err)
	}
	red, _, _, _ := frame.At(x, 16).RGBA()
	return int(red >> 8)
}

func TestLiveSendsOnlyChangesAndOnlyForAViewer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &rig{}
		s.open()
		s.flicker()
		if captures, _ := s.counts(); captures != 0 {
			t.Errorf("%d captures with no viewer", captures)
		}

		leave := s.watch(t)
		s.flicker()
		time.Sleep(2 * frameInterval)
		if shade := s.lastShade(t, 0); shade != 200 {
			t.Errorf("the last frame has shade %d, and the screen 200", shade)
		}
		if _, frames := s.counts(); frames < 10 || frames > 20 {
			t.Errorf("%d frames in a second of changes", frames)
		}

		time.Sleep(time.Minute)
		if captures, frames := s.counts(); frames != 0 || captures > 31 {
			t.Errorf("a still minute took %d captures and %d frames", captures, frames)
		}

		leave()
		synctest.Wait()
		s.counts()
		s.flicker()
		if captures, _ := s.counts(); captures != 0 {
			t.Errorf("%d captures after the viewer left", captures)
		}
	})
}

func TestLiveFollowsTheDesktopAsItOpensAndCloses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &rig{}
		defer s.watch(t)()
		backend := s.open()
		synctest.Wait()
		_ = backend.Close()
		synctest.Wait()
		s.open()
		synctest.Wait()
		if got := s.desktops; len(got) != 4 || got[0] != "" || got[1] != ":7" || got[2] != "" || got[3] != ":7" {
			t.Errorf("the viewer was told of %q", got)
		}
	})
}

func TestLiveViewerCannotHoldUpClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &rig{stuck: make(chan struct{})}
		backend := s.open()
		defer s.watch(t)()
		s.flicker()
		// If this waited for the viewer, synctest would report the deadlock.
		if err := backend.Close(); err != nil {
			t.Error(err)
		}
		close(s.stuck)
	})
}

func TestLiveHidesTheConsoleButNotWhatCoversIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &rig{windows: []platform.Window{
			{Title: "Notes", Bounds: image.Rect(0, 0, 32, 32)},
			{Title: "(1) " + safety.ConsoleTitle + " - Chromium", Bounds: filmBounds},
		}}
		s.open()
		defer s.watch(t)()
		if notes, console := s.lastShade(t, 8), s.lastShade(t, 56); notes != 0 || console != int(platform.Filler.R) {
			t.Errorf("the window above has shade %d, and the console %d", notes, console)
		}
	})
}
