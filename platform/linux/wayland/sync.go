//go:build linux

package wayland

import (
	"context"
	"errors"
	"fmt"
	"time"

	"deskhand/platform"
	"deskhand/platform/linux/process"
	"deskhand/platform/poll"
)

const (
	// syncLimit is the most that a frozen application may cost a call.
	syncLimit = 3 * time.Second
	// readLimit is how long a slow application may take to read the keys that it has been sent.
	readLimit = 20 * time.Second
	// restPatience is how long to wait for all of a process's threads to rest. One that plays a
	// film never does, and then its main thread alone counts.
	restPatience = 100 * time.Millisecond
)

// awaitRead returns once f's application has read what the compositor has sent it. Only a
// compositor can ping a Wayland client. But an event wakes a process as it is written, so one that
// is asleep afterwards has dealt with it.
func awaitRead(ctx context.Context, f *surface, limit time.Duration) error {
	pids := []int{f.PID}
	if f.X11 {
		pids = append(process.Named("Xwayland"), f.PID)
	}
	for _, pid := range pids {
		start := time.Now()
		err := poll.Until(ctx, limit, func() (bool, error) {
			if time.Since(start) > restPatience && process.Polling(pid) {
				return true, nil
			}
			// Twice, since one thread may wake another that has already been looked at.
			slept, before := process.Asleep(pid)
			if !slept {
				return false, nil
			}
			sleeps, after := process.Asleep(pid)
			return sleeps && before == after, nil
		})
		if errors.Is(err, poll.ErrTimeout) && process.Waiting(pid) {
			continue // its events go to another thread, of which nothing can be told
		}
		if errors.Is(err, poll.ErrTimeout) || errors.Is(err, context.DeadlineExceeded) {
			app, _ := f.names()
			return fmt.Errorf("the application %q is %w", app, platform.ErrFrozen)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
