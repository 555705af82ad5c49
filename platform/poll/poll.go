// Package poll waits for things that a system does not announce.
package poll

import (
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"deskhand/internal/wait"
	"deskhand/platform"
)

// Frame is the longest rest between two looks for something that is about to happen.
const Frame = 20 * time.Millisecond

// ErrTimeout is the error of a wait that ran into its own limit.
var ErrTimeout = errors.New("no answer in time")

// Until calls done, ever less often, until it reports true or fails. After limit it gives ErrTimeout.
func Until(ctx context.Context, limit time.Duration, done func() (bool, error)) error {
	deadline := time.Now().Add(limit)
	for step := time.Millisecond; ; step = min(2*step, Frame) {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if time.Now().After(deadline) {
			return ErrTimeout
		}
		if err := wait.Sleep(ctx, step); err != nil {
			return err
		}
	}
}

// True is Until for a condition that cannot fail. It reports whether the condition came about.
func True(ctx context.Context, limit time.Duration, done func() bool) bool {
	return Until(ctx, limit, func() (bool, error) { return done(), nil }) == nil
}

// Windows reports each change in what list gives, from now until ctx ends.
func Windows[T comparable](ctx context.Context, changes chan<- platform.Change, list func() []T) {
	before := list()
	go func() {
		for wait.Sleep(ctx, Frame) == nil {
			if now := list(); !slices.Equal(before, now) {
				before = now
				platform.Offer(changes, platform.Change{Kind: platform.WindowsChanged})
			}
		}
	}()
}

// Pixels reports what differs from one capture to the next, from now until ctx ends. A capture
// that fails is passed over, since a window may be out of sight for a while.
func Pixels(ctx context.Context, changes chan<- platform.Change, rest time.Duration, capture func() (*image.RGBA, error)) {
	before, _ := capture()
	go func() {
		for wait.Sleep(ctx, rest) == nil {
			now, err := capture()
			if err != nil {
				continue
			}
			if before != nil {
				if area := platform.Repainted(before, now, now.Rect); !area.Empty() {
					platform.Offer(changes, platform.Change{Kind: platform.PixelsChanged, Area: area})
				}
			}
			before = now
		}
	}()
}
