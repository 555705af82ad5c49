package execute

import (
	"context"
	"slices"

	"deskhand/desktop/session"
	"deskhand/internal/wait"
	"deskhand/platform"
)

// leavePopup moves the pointer on the spot, if a pop-up has closed under it. GTK 4 spends the first
// motion after that on ending its grab, and drops a click where the pop-up was unless a second has
// come. A hand always gives one.
func (s *sender) leavePopup(ctx context.Context) {
	now, open := s.view.Window(s.window.ID)
	if !open || len(now.Popups) >= len(s.window.Popups) {
		return
	}
	// The input has had its effect, so a failure here is for the next to report.
	_ = session.DoWithTimeout(ctx, func(ctx context.Context) error {
		at, err := s.input.Pointer(ctx, now)
		if err != nil || !slices.ContainsFunc(s.window.Popups, func(p platform.Popup) bool { return at.In(p.Bounds) }) {
			return err
		}
		if err := s.input.Move(ctx, now, at); err != nil {
			return err
		}
		return wait.Sleep(ctx, cornerPause) // two motions within a frame count as one
	})
}
