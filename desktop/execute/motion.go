package execute

import (
	"context"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"deskhand/desktop/session"
	"deskhand/internal/config"
	"deskhand/internal/wait"
	"deskhand/platform"
)

const (
	// maxGlide keeps a humanlike move from costing more than a quarter of a second.
	maxGlide = 250 * time.Millisecond
	// glideStep is about one position a frame at 120 Hz.
	glideStep = 8 * time.Millisecond
)

// glideTime follows Fitts's law: far and small targets take longer.
func glideTime(distance, width float64) time.Duration {
	if distance < 2 {
		return 0
	}
	bits := math.Log2(distance/max(width, 1) + 1)
	return min(time.Duration((40+35*bits)*float64(time.Millisecond)), maxGlide-2*glideStep)
}

// arc gives the points after from, ending exactly on to. bend is how far the middle strays
// from the straight line, as a share of the distance.
func arc(from, to image.Point, steps int, bend float64) []image.Point {
	dx, dy := float64(to.X-from.X), float64(to.Y-from.Y)
	path := make([]image.Point, 0, steps+1)
	for i := 1; i < steps; i++ {
		t := float64(i) / float64(steps)
		// The minimum-jerk profile of a human arm: slow, fast, slow.
		along := t * t * t * (10 - 15*t + 6*t*t)
		aside := 4 * bend * along * (1 - along)
		path = append(path, from.Add(image.Pt(int(math.Round(dx*along-dy*aside)), int(math.Round(dy*along+dx*aside)))))
	}
	return append(path, to)
}

// humanPath is a slight arc to a random side, different each time.
func humanPath(from, to image.Point, width int) []image.Point {
	distance := math.Hypot(float64(to.X-from.X), float64(to.Y-from.Y))
	bend := math.Copysign(0.03+0.07*rand.Float64(), rand.Float64()-0.5)
	return arc(from, to, int(glideTime(distance, float64(width))/glideStep), bend)
}

// glide moves the pointer to a target of some width, and says where it was.
func (s *sender) glide(ctx context.Context, to image.Point, width int) (image.Point, error) {
	from, err := session.WithTimeout(ctx, func(ctx context.Context) (image.Point, error) { return s.input.Pointer(ctx, s.window) })
	if errors.Is(err, platform.ErrUnsupported) {
		from = to
	} else if err != nil {
		return from, err
	}
	path := []image.Point{to}
	// With a menu open, an arc would brush other entries and open or close submenus.
	if s.view.Settings.ComputerUse.Motion == config.HumanMotion && len(s.window.Popups) == 0 {
		path = humanPath(from, to, width)
	}
	// Some menus ignore the move that enters them, and would light the item only at the press.
	if slices.ContainsFunc(s.window.Popups, func(p platform.Popup) bool { return to.In(p.Bounds) && !from.In(p.Bounds) }) {
		path = []image.Point{to.Add(image.Pt(1, 0)), to}
	}
	return from, s.travel(ctx, s.window, path)
}

// travel takes the pointer along a path in w, a point a step, and skips points rather than run late.
func (s *sender) travel(ctx context.Context, w platform.Window, path []image.Point) error {
	start := time.Now()
	for i := 0; ; {
		if err := session.DoWithTimeout(ctx, func(ctx context.Context) error { return s.input.Move(ctx, w, path[i]) }); err != nil {
			return err
		}
		if s.cursor != nil {
			s.cursor.Move(w, path[i])
		}
		if i == len(path)-1 {
			return nil
		}
		if err := wait.Sleep(ctx, time.Duration(i+1)*glideStep-time.Since(start)); err != nil {
			return err
		}
		i = min(max(i+1, int(time.Since(start)/glideStep)), len(path)-1)
	}
}
