//go:build linux

package x11

import (
	"context"
	"image"
	"strings"
	"testing"

	"deskhand/platform"
	"deskhand/test/desk"
)

// BenchmarkBackend times the calls that every action makes, at 1080p with five windows.
func BenchmarkBackend(b *testing.B) {
	r := newRig(b, desk.Options{Size: image.Pt(1920, 1080)})
	for _, title := range []string{"one", "two", "three", "four", "five"} {
		r.startEditor(b, "3", title)
		r.front(b, title)
	}
	w, whole, ctx := r.titled(b, "five"), r.whole(b), b.Context()
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"Windows", func() { r.windows(b) }},
		{"CaptureScreen", func() { r.capture(b, whole) }},
		{"CaptureWindow", func() { r.capture(b, w) }},
		{"Sync", func() { must(b, r.Screen.Sync(ctx, w)) }},
		{"Watch", func() {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			_, err := r.Screen.Watch(ctx, w)
			must(b, err)
		}},
		{"Click", func() { click(b, r.Input, w, image.Pt(50, 50), platform.LeftButton) }},
		{"Idle", func() { must(b, second(r.Input.Idle(ctx))) }},
		{"Type1000", func() {
			r.press(b, w, platform.Ctrl, "a")
			must(b, second(r.Input.Type(ctx, w, strings.Repeat("ten chars ", 100))))
			must(b, r.d.awaitRead(ctx, w))
		}},
		{"Paste1000", func() {
			r.press(b, w, platform.Ctrl, "a")
			must(b, r.Input.Paste(ctx, w, strings.Repeat("ten chars ", 100)))
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.run()
			}
		})
	}
}
