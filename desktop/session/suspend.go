package session

import (
	"context"

	"deskhand/internal/refusal"
	"deskhand/platform"
)

// Suspend keeps every call from the desktop until Resume. It returns once the one under way has let go.
func (s *Session) Suspend(ctx context.Context) error {
	s.suspended.Store(true)
	if err := s.busy.Acquire(ctx, 1); err != nil {
		return err
	}
	s.onObserving = nil // what the owner does is in no trace
	s.busy.Release(1)
	return nil
}

// Resume lets calls use the desktop again.
func (s *Session) Resume() { s.suspended.Store(false) }

// Suspended gives the refusal of a call while the owner has the desktop, and otherwise nil.
func (s *Session) Suspended() error {
	if !s.suspended.Load() {
		return nil
	}
	return refusal.New(refusal.Interrupted, "the owner has taken over this desktop, so you can neither act nor look. ask_owner waits until they hand it back")
}

// LastWindows gives the windows that were open when the call before this one ended.
func (v *View) LastWindows() []platform.Window { return v.session.lastWindows }

// KeepLastWindows is for a call that shows the model nothing, so that LastWindows stays what it last saw.
func (v *View) KeepLastWindows() { v.Windows = v.session.lastWindows }
