//go:build linux && wayland

package main

import (
	"fmt"
	"image"
	"slices"
	"testing"
	"time"

	"deskhand/test/desk"
)

// BenchmarkWayland prints what the same work on the same application takes on X11, GNOME and sway.
// It is a benchmark so that it can use the tests' desktops, inside the root that has them.
func BenchmarkWayland(b *testing.B) {
	b.Chdir("../..")
	type side struct {
		server                 *ours
		atOnce, observe, click []time.Duration
	}
	var sides []*side
	for _, desk.Compositor = range []string{"", "gnome", "sway"} {
		d := desk.Start(b, desk.Options{Size: image.Pt(1920, 1080)})
		server := startOurs(d.Env, newHome(d.Home, "computerUse:\n  motion: instant\n"))
		defer server.close()
		server.call("app_launch", `"name":"galculator"`)
		server.call("computer_wait", `"text":"sqrt","ms":50000`)
		sides = append(sides, &side{server: server})
	}
	for range *rounds + 1 {
		for _, s := range sides {
			s.server.call("computer_click", `"label":"7"`)
			// The first waits for the picture that the click's trace takes after its answer.
			for _, times := range []*[]time.Duration{&s.atOnce, &s.observe} {
				*times = append(*times, s.server.call("screen_observe", `"window":"galculator"`).expect(`value="7"`).took)
			}
			s.click = append(s.click, s.server.call("computer_click", `"label":"AC"`).expect(`value="0"`).took)
		}
	}
	row := func(work string, of func(*side) []time.Duration) {
		median := func(s *side) float64 { return slices.Sorted(slices.Values(of(s)[1:]))[*rounds/2].Seconds() * 1000 }
		x11, gnome, sway := median(sides[0]), median(sides[1]), median(sides[2])
		fmt.Printf("| %s | %.0f ms | %.0f ms (%.1fx) | %.0f ms (%.1fx) |\n", work, x11, gnome, gnome/x11, sway, sway/x11)
	}
	fmt.Println("\n| Work | X11 | GNOME | sway |\n|---|---|---|---|")
	row("Observe galculator", func(s *side) []time.Duration { return s.observe })
	row("The same, with no pause after a click", func(s *side) []time.Duration { return s.atOnce })
	row("Click, then know the result", func(s *side) []time.Duration { return s.click })
}
