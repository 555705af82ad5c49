package session

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// lockRetry is how often a server asks for a desktop that another one is using.
const lockRetry = 10 * time.Millisecond

// lockDisplay waits for sole use of a display. Servers with different homes can share one, so
// the lock is in neither.
func lockDisplay(ctx context.Context, display string) (*flock.Flock, error) {
	name := fmt.Sprintf("deskhand-%d-%.6x.lock", os.Getuid(), sha256.Sum256([]byte(display)))
	for lock := flock.New(filepath.Join(os.TempDir(), name)); ; _ = lock.Close() {
		if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
			return nil, err
		}
		// Each holder removes the file, and a lock on one that has just been removed keeps nobody out.
		held, _ := lock.Stat()
		if named, err := os.Stat(lock.Path()); err == nil && os.SameFile(held, named) {
			return lock, nil
		}
	}
}

func unlockDisplay(lock *flock.Flock) {
	_ = os.Remove(lock.Path()) // this fails where open files cannot be removed, and the lock still works
	_ = lock.Close()
}
