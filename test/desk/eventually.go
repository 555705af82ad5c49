// Package desk gives tests a private desktop with real applications on it.
package desk

import (
	"testing"
	"time"
)

const (
	// patience is far above any wait on a quiet machine, so that a busy one fails no test. With ten
	// processes to a core, a browser can need most of a minute to publish a page of 5,000 links.
	patience = 2 * time.Minute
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
