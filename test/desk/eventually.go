// Package desk gives tests a private desktop with real applications on it.
package desk

import (
	"testing"
	"time"
)

const (
	// patience is far above any wait on a quiet machine, so that a busy one fails no test.
	patience = 30 * time.Second
	poll     = 20 * time.Millisecond
)

// Eventually waits until done reports true, and fails the test if it never does.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	Track(t)
	for deadline := time.Now().Add(patience); !done(); time.Sleep(poll) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %v in vain for: %s", patience, what)
		}
	}
}
