package named

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"deskhand/safety"
)

func TestASessionEndsByItselfOnlyWhenLongEmpty(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var windows atomic.Int32
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		s := &Session{stop: stop, lastUsed: time.Now(), parts: Parts{Meet: func(safety.Host) {}, Windows: func(context.Context) (int, error) {
			if windows.Load() == UnknownCount {
				return 0, errors.New("the display is frozen")
			}
			return int(windows.Load()), nil
		}}}
		go s.endWhenIdle(ctx)
		after := func(d time.Duration, what string, ended bool) {
			t.Helper()
			time.Sleep(d + time.Second)
			if got := ctx.Err() != nil; got != ended {
				t.Fatalf("%s: ended is %t", what, got)
			}
		}

		windows.Store(1)
		after(24*time.Hour, "with a window", false)
		windows.Store(UnknownCount)
		after(24*time.Hour, "with a display that does not answer", false)
		windows.Store(0)
		leave := s.enter(safety.Host{})
		after(24*time.Hour, "with a client", false)
		leave()
		after(idleTime-2*idleCheck, "soon after the last client", false)
		after(3*idleCheck, "long empty", true)
	})
}

func TestNamesInAnyScript(t *testing.T) {
	for _, name := range []string{"work", "shop-2.test_b", "7", "工作", "büro", "काम"} {
		if err := CheckName(name); err != nil {
			t.Error(err)
		}
	}
}
