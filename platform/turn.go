package platform

import "context"

// Turn is a mutex that a cancelled caller stops waiting for.
type Turn chan struct{}

// NewTurn gives a turn that nobody has.
func NewTurn() Turn { return make(Turn, 1) }

// Take waits for the turn. After an error the caller does not have it.
func (t Turn) Take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Give lets the next caller have it.
func (t Turn) Give() { <-t }
