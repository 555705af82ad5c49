//go:build linux

package apps

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"deskhand/platform"
)

const (
	// quitLimit is how long browsers have to write their profiles. They take under a second, unless frozen.
	quitLimit = 10 * time.Second
	// quitPoll is small beside that.
	quitPoll = 20 * time.Millisecond
)

// firefoxSettings keep the cookies that have no expiry date, which Firefox does only along with its
// tabs, and keep it from asking anything after a crash.
const firefoxSettings = `user_pref("browser.startup.page", 3);
user_pref("browser.sessionstore.max_resumed_crashes", -1);
user_pref("toolkit.startup.max_resumed_crashes", -1);
`

// lasting is the browser profiles that outlive a virtual desktop, and the browsers that were started on it.
type lasting struct {
	folder string

	mu       sync.Mutex
	browsers []browser
}

type browser struct {
	process *os.Process
	family  family
}

// NewLasting is New for a virtual desktop whose browsers keep their profiles in folder.
// Call quit before the desktop ends: a browser that loses its display loses its latest cookies.
func NewLasting(ctx context.Context, env []string, folder string) (_ platform.Apps, quit func()) {
	// The browsers of a desktop that has just died may still be on their way out.
	await(ctx, func() bool { return !inUse(folder + "/") })
	l := &lasting{folder: folder}
	return &apps{env: slices.Clone(env), lasting: l}, l.quit
}

func (f family) isBrowser() bool { return f == chromium || f == firefox }

// profile gives the flags for a browser's lasting profile.
func (l *lasting) profile(f family, program string) ([]string, error) {
	profile := filepath.Join(l.folder, filepath.Base(program))
	flags := f.profileFlags(profile)
	if err := os.MkdirAll(profile, 0o700); err != nil || inUse(profile) {
		return flags, err
	}
	// A lock names a process and a machine. After a restart, or in a new container, the browser would take it for another's.
	stale := []string{"SingletonLock", "SingletonSocket", "SingletonCookie", "lock"}
	var err error
	if f == chromium {
		// This keeps the cookies that have no expiry date. With no record of the old tabs, it opens none.
		flags = append(flags, "--restore-last-session", "--hide-crash-restore-bubble")
		stale = append(stale, "Default/Sessions")
	} else if _, missing := os.Stat(filepath.Join(profile, "user.js")); missing != nil {
		err = os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o600)
	}
	for _, name := range stale {
		err = errors.Join(err, os.RemoveAll(filepath.Join(profile, name)))
	}
	return flags, err
}

func (l *lasting) started(process *os.Process, f family) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.browsers = append(slices.DeleteFunc(l.browsers, browser.ended), browser{process, f})
}

func (b browser) ended() bool { return b.process.Signal(syscall.Signal(0)) != nil }

// quit signals only each browser's main process, which then has its helpers finish their writing.
func (l *lasting) quit() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, b := range l.browsers {
		// Chromium takes SIGTERM for the end of the login session, and leaves at once.
		_ = b.process.Signal(map[family]syscall.Signal{chromium: syscall.SIGINT, firefox: syscall.SIGTERM}[b.family]) // it may have ended
	}
	await(context.Background(), func() bool {
		l.browsers = slices.DeleteFunc(l.browsers, browser.ended)
		return len(l.browsers) == 0
	})
}

// await gives up after quitLimit.
func await(ctx context.Context, done func() bool) {
	ctx, cancel := context.WithTimeout(ctx, quitLimit)
	defer cancel()
	for ctx.Err() == nil && !done() {
		time.Sleep(quitPoll)
	}
}

// inUse reports whether a browser is running with a profile whose path starts so.
func inUse(path string) bool {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	return slices.ContainsFunc(files, func(file string) bool {
		line, _ := os.ReadFile(file) // the process may have ended
		return bytes.Contains(line, []byte("--user-data-dir="+path)) || bytes.Contains(line, []byte("--profile\x00"+path))
	})
}
