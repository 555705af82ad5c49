package platformtest

import (
	"image"
	"slices"
	"strings"
	"testing"

	"deskhand/platform"
	"deskhand/test/desk"
)

func (s *suite) windows(t *testing.T, e *editor) {
	if w := e.w; w.ID == platform.WholeScreen || w.PID != e.PID || w.App == "" || w.Kind != platform.NormalWindow ||
		w.State != platform.Restored || w.Modal || len(w.Popups) > 0 || !w.Bounds.In(w.Frame) {
		t.Errorf("the editor with pid %d is listed as %+v", e.PID, w)
	}
	whole, err := s.screen.Whole(t.Context())
	must(t, err)
	if whole.ID != platform.WholeScreen || whole.Bounds.Min != (image.Point{}) || !e.w.Frame.In(whole.Bounds) {
		t.Errorf("the whole screen is %+v", whole)
	}
	s.reaches(t, e.w, image.Pt(5, 5), e.w.ID)
	s.reaches(t, whole, home.Min.Add(image.Pt(5, 5)), e.w.ID)
}

func (s *suite) reaches(t *testing.T, w platform.Window, p image.Point, want platform.WindowID) {
	t.Helper()
	if got, err := s.screen.WindowAt(t.Context(), w, p); err != nil || got != want {
		t.Errorf("the window at %v is %d (%v), want %d", p, got, err, want)
	}
}

// bounds checks the listing against the screen's pixels: the editor's white must end where it says.
func (s *suite) bounds(t *testing.T, e *editor) {
	r := image.Rect(560, 330, 1000, 700)
	s.place(t, e, r)
	if s.lacks(Capture) {
		s.reaches(t, platform.Window{}, r.Max.Sub(image.Pt(1, 1)), e.w.ID)
		return
	}
	whole, err := s.screen.Whole(t.Context())
	must(t, err)
	desk.Eventually(t, "the editor's pixels in its new place", func() bool {
		img := s.picture(t, whole)
		return dark(img, r.Inset(24)) == 0 && dark(img, r.Inset(-24)) > 0
	})
}

func (s *suite) states(t *testing.T, e *editor) {
	set := func(state platform.WindowState) {
		t.Helper()
		must(t, s.screen.SetState(t.Context(), e.w, state))
		s.await(t, e, "the new state", func(w platform.Window) bool { return w.State == state })
	}
	if s.lacks(States) {
		refused(t, "minimising", s.screen.SetState(t.Context(), e.w, platform.Minimized), platform.ErrUnsupported)
		return
	}
	set(platform.Maximized)
	s.await(t, e, "a larger window", func(w platform.Window) bool { return w.Bounds.Dx() > 2*home.Dx() })
	set(platform.Restored)
	s.await(t, e, "the old size", func(w platform.Window) bool { return w.Bounds.Size() == home.Size() })
	set(platform.Minimized)
	_, err := s.screen.Capture(t.Context(), e.w)
	refused(t, "capturing a minimised window", err, platform.ErrCovered)
	must(t, s.screen.Activate(t.Context(), e.w))
	s.write(t, e, "back")
	e.holds(t, "back")
}

func (s *suite) picture(t *testing.T, w platform.Window) *image.RGBA {
	t.Helper()
	img, err := s.screen.Capture(t.Context(), w)
	must(t, err)
	if img.Rect != w.View() {
		t.Fatalf("the capture's bounds are %v, want %v", img.Rect, w.View())
	}
	return img
}

// dark counts the pixels in r that are not near white.
func dark(img *image.RGBA, r image.Rectangle) (n int) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if c := img.RGBAAt(x, y); min(c.R, c.G, c.B) < 200 || c.A != 255 {
				n++
			}
		}
	}
	return n
}

// lines is text that puts ink well inside the field, in the area inked.
var (
	lines = strings.Repeat("MMMMMMMMMMMM\n", 6)
	inked = image.Rect(24, 24, 200, 100)
)

func (s *suite) capture(t *testing.T, e *editor) {
	if s.lacks(Capture) {
		refused(t, "capturing", second(s.screen.Capture(t.Context(), e.w)), platform.ErrUnsupported)
		return
	}
	desk.Eventually(t, "a white picture", func() bool { return dark(s.picture(t, e.w), e.w.Content().Inset(24)) == 0 })
	s.write(t, e, lines)
	desk.Eventually(t, "the text in the picture", func() bool { return dark(s.picture(t, e.w), inked) > 300 })
}

func (s *suite) covered(t *testing.T, e *editor) {
	s.write(t, e, lines)
	e.holds(t, lines)
	cover := s.open(t)
	s.place(t, cover, home.Add(image.Pt(-10, -10)))
	s.await(t, e, "the focus to leave", func(w platform.Window) bool { return !w.Focused })
	s.reaches(t, e.w, image.Pt(50, 50), cover.w.ID)
	inFront := func() {
		t.Helper()
		windows := s.list(t)
		place := func(e *editor) int {
			return slices.IndexFunc(windows, func(w platform.Window) bool { return w.ID == e.w.ID })
		}
		if place(cover) > place(e) || !windows[place(cover)].Focused {
			t.Fatalf("the cover is not in front with the focus: %+v", windows)
		}
	}
	inFront()
	if s.lacks(Capture) {
		refused(t, "capturing", second(s.screen.Capture(t.Context(), e.w)), platform.ErrUnsupported)
	} else if s.lacks(CoveredCapture) {
		_, err := s.screen.Capture(t.Context(), e.w)
		refused(t, "capturing a covered window", err, platform.ErrCovered)
	} else if n := dark(s.picture(t, e.w), inked); n < 300 || n > inked.Dx()*inked.Dy()*3/4 {
		t.Errorf("the covered window's picture has %d dark pixels where its text is", n)
	}
	if !s.lacks(BackgroundKeys) {
		behind, err := s.input.Background(e.w)
		must(t, err)
		must(t, second(behind.Type(t.Context(), e.w, "Behind, 你!")))
		e.holds(t, lines+"Behind, 你!")
	}
	inFront()
	cover.holds(t, "")

	must(t, s.screen.Activate(t.Context(), e.w))
	s.reaches(t, e.w, image.Pt(50, 50), e.w.ID)
}

func (s *suite) sync(t *testing.T, e *editor) {
	if s.lacks(Sync) {
		refused(t, "Sync", s.screen.Sync(t.Context(), e.w), platform.ErrUnsupported)
		return
	}
	s.write(t, e, lines)
	must(t, s.screen.Sync(t.Context(), e.w))
	if got := e.Text(); got != lines {
		t.Errorf("after Sync the editor holds %q, want %q", got, lines)
	}
}

func (s *suite) watch(t *testing.T, e *editor) {
	changes, err := s.screen.Watch(t.Context(), e.w)
	if s.lacks(Watch) {
		refused(t, "Watch", err, platform.ErrUnsupported)
		return
	}
	must(t, err)
	sees := func(what string, match func(platform.Change) bool) {
		t.Helper()
		desk.Eventually(t, what, func() bool {
			for {
				select {
				case c := <-changes:
					if match(c) {
						return true
					}
				default:
					return false
				}
			}
		})
	}
	s.write(t, e, lines)
	if !s.lacks(Capture) {
		sees("a repaint of the text", func(c platform.Change) bool { return c.Kind == platform.PixelsChanged && c.Area.Overlaps(inked) })
	}
	changes, err = s.screen.Watch(t.Context(), e.w)
	must(t, err)
	must(t, s.screen.SetBounds(t.Context(), e.w, home.Add(image.Pt(30, 30))))
	sees("the move", func(c platform.Change) bool { return c.Kind == platform.WindowsChanged })
}

func (s *suite) close(t *testing.T, e *editor) {
	must(t, s.screen.CloseWindow(t.Context(), e.w))
	desk.Eventually(t, "the window to go", func() bool {
		_, found := s.find(t, func(w platform.Window) bool { return w.ID == e.w.ID })
		return !found
	})
	_, err := s.screen.Capture(t.Context(), e.w)
	refused(t, "capturing a closed window", err, platform.ErrGone)
	refused(t, "activating a closed window", s.screen.Activate(t.Context(), e.w), platform.ErrGone)
}
