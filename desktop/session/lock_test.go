//go:build unix

package session

import (
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestADisplaysLockAdmitsOneAndLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	var holders atomic.Int32
	var servers sync.WaitGroup
	for range 8 {
		servers.Go(func() {
			for range 500 {
				lock, err := lockDisplay(t.Context(), ":7")
				if err != nil {
					t.Error(err)
					return
				}
				if holders.Add(1) > 1 {
					t.Error("two hold the lock")
				}
				runtime.Gosched()
				holders.Add(-1)
				unlockDisplay(lock)
			}
		})
	}
	servers.Wait()
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}
