package attention

import (
	"context"
	"sync"
)

// worker runs a job in the background, one run at a time, and holds no goroutine when idle.
type worker struct {
	mu sync.Mutex
	// next is closed when the run that has yet to begin has ended, and current likewise for
	// the one under way.
	next, current chan struct{}
}

// start makes sure that a run of job begins after this call.
func (w *worker) start(job func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.next != nil {
		return
	}
	before, done := w.current, make(chan struct{})
	w.next = done
	go func() {
		defer close(done)
		if before != nil {
			<-before
		}
		w.mu.Lock()
		w.current, w.next = done, nil
		w.mu.Unlock()
		job()
	}()
}

// wait returns when the runs asked for so far have ended, or ctx has.
func (w *worker) wait(ctx context.Context) {
	w.mu.Lock()
	last := w.next
	if last == nil {
		last = w.current
	}
	w.mu.Unlock()
	if last != nil {
		select {
		case <-last:
		case <-ctx.Done():
		}
	}
}
