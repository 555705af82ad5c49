// Package wait has pauses that end with their context.
package wait

import (
	"context"
	"time"
)

// Sleep waits for d, or gives the context's error if that ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}
