//go:build linux

package wayland

import (
	"fmt"
	"sync"
	"time"

	"deskhand/platform"
	"deskhand/platform/idle"
	"deskhand/platform/linux/wayland/wire"
)

// idleGap is the pause that parts two bursts of input. A person's input within it of ours goes unseen.
const idleGap = 10 * time.Millisecond

// idleWatch follows input through ext-idle-notify. A burst that begins while we are not sending is
// somebody else's.
type idleWatch struct {
	offered bool

	mu      sync.Mutex
	sending bool
	// theirs is when their last burst began or ended, and active says that it has not ended.
	theirs time.Time
	active bool
}

func watchIdle(conn *wire.Conn) *idleWatch {
	const resumed = 1
	w := &idleWatch{theirs: time.Now().Add(-idle.HoldLimit)}
	notifiers, seat := conn.Globals("ext_idle_notifier_v1"), conn.BindFirst("wl_seat", 1, nil)
	if w.offered = len(notifiers) > 0 && seat != 0; !w.offered {
		return w
	}
	// Version 2's request, unlike version 1's, is not fooled by a film that keeps the screen awake.
	request := uint16(min(notifiers[0].Version, 2))
	conn.Create(conn.Bind(notifiers[0], 2, nil), request, func(e *wire.Event) {
		w.mu.Lock()
		defer w.mu.Unlock()
		began := e.Opcode == resumed && !w.sending
		if began || w.active {
			w.theirs = time.Now()
		}
		w.active = began
	}, wire.New, wire.Uint(idleGap.Milliseconds()), seat)
	return w
}

// inject runs a function that returns once the compositor has answered all that it sent.
func (w *idleWatch) inject(send func() error) error {
	set := func(sending bool) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.sending = sending
	}
	set(true)
	defer set(false)
	return send()
}

func (w *idleWatch) idle(scene) (time.Duration, error) {
	if !w.offered {
		return 0, fmt.Errorf("%w: the desktop does not say when it was last used", platform.ErrUnsupported)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return idle.Since(time.Since(w.theirs), w.active), nil
}
