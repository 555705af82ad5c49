// Package idle works out when somebody else last used the mouse or keyboard, on a system whose own
// idle time counts injected input too.
package idle

import (
	"sync"
	"time"
)

const (
	// HoldLimit is how long a key or button may be down, with nothing else happening, before it
	// is taken to be stuck or left by a program that has ended.
	HoldLimit = 10 * time.Second
	// Slack is how long after it was sent our own input may be registered: three ticks of Windows' clock.
	Slack = 50 * time.Millisecond
)

// Tracker takes any input that came well after our own for somebody else's.
type Tracker struct {
	// System gives the time since anybody's last input.
	System func() time.Duration

	mu           sync.Mutex
	ours, theirs time.Time
}

// Inject runs a function that sends input.
func (t *Tracker) Inject(send func() error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sample()
	defer func() { t.ours = time.Now() }()
	return send()
}

func (t *Tracker) sample() {
	if last := time.Now().Add(-t.System()); last.After(t.ours.Add(Slack)) && last.After(t.theirs.Add(Slack)) {
		t.theirs = last
	}
}

// Idle gives the time since somebody else's last input. held says that they hold a key or button.
func (t *Tracker) Idle(held bool) time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sample()
	return Since(time.Since(t.theirs), held)
}

// Since counts a key or button that is held as use now, up to HoldLimit after the last event.
func Since(lastEvent time.Duration, held bool) time.Duration {
	if held && lastEvent < HoldLimit {
		return 0
	}
	return lastEvent
}
