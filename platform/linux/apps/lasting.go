//go:build linux

package apps

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"deskhand/platform"
)

const (
	// quitLimit is how long browsers have to write their profiles. They take under a second, unless frozen.
	quitLimit = 10 * time.Second
	// pageLimit is how much of that their pages get.
	pageLimit = 3 * time.Second
	// quitPoll is small beside those.
	quitPoll = 20 * time.Millisecond
)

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

// WithLastingProfiles has the browsers of a virtual desktop keep their profiles in folder. Closing
// the back end then quits them first: a browser that loses its display loses its latest cookies.
func WithLastingProfiles(ctx context.Context, b platform.Backend, env []string, folder string) platform.Backend {
	// The browsers of a desktop that has just died may still be on their way out.
	await(ctx, quitLimit, func() bool { return !inUse(folder + "/") })
	l, closeBackend := &lasting{folder: folder}, b.Close
	b.Apps = &apps{env: slices.Clone(env), lasting: l}
	b.Close = func() error {
		l.quit(b.Screen)
		return closeBackend()
	}
	return b
}

func (f family) isBrowser() bool { return f == chromium || f == firefox }

func (l *lasting) path(program string) string { return filepath.Join(l.folder, filepath.Base(program)) }

// profile gives the flags for a browser's lasting profile.
func (l *lasting) profile(f family, program string) ([]string, error) {
	profile := l.path(program)
	flags := f.profileFlags(profile)
	if err := f.makeProfile(profile, true); err != nil || inUse(profile) {
		return flags, err
	}
	// A lock names a process and a machine. After a restart, or in a new container, the browser would take it for another's.
	stale := []string{"SingletonLock", "SingletonSocket", "SingletonCookie", "lock"}
	if f == chromium {
		// This keeps the cookies that have no expiry date. With no record of the old tabs, it opens none.
		flags = append(flags, "--restore-last-session", "--hide-crash-restore-bubble")
		stale = append(stale, "Default/Sessions")
	}
	var err error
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

// quit asks each browser to end in its own way. At SIGTERM, both leave without saving.
func (l *lasting) quit(screen platform.Screen) {
	l.mu.Lock()
	defer l.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), quitLimit)
	defer cancel()
	// Whatever fails here has gone already, or is ended with the desktop.
	windows, _ := screen.Windows(ctx)
	for _, b := range l.browsers {
		if b.family == chromium {
			_ = b.process.Signal(syscall.SIGINT)
			continue
		}
		for _, w := range windows {
			if w.PID == b.process.Pid {
				_ = screen.CloseWindow(ctx, w)
			}
		}
	}
	gone := func() bool {
		l.browsers = slices.DeleteFunc(l.browsers, browser.ended)
		return len(l.browsers) == 0
	}
	await(ctx, pageLimit, gone)
	for _, b := range l.browsers {
		b.killPages()
	}
	await(ctx, quitLimit, gone)
}

// killPages lets a browser go on quitting when a page holds it up with "Leave site?", or is frozen.
func (b browser) killPages() {
	for pid, line := range commandLines() {
		isPage := bytes.Contains(line, []byte("--type=renderer")) || bytes.HasSuffix(line, []byte("\x00tab\x00"))
		if leader, err := unix.Getsid(pid); err == nil && leader == b.process.Pid && pid != leader && isPage {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended
		}
	}
}

// await gives up after limit.
func await(ctx context.Context, limit time.Duration, done func() bool) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for ctx.Err() == nil && !done() {
		time.Sleep(quitPoll)
	}
}

// inUse reports whether a browser is running with a profile whose path starts so.
func inUse(path string) bool {
	for _, line := range commandLines() {
		if bytes.Contains(line, []byte("--user-data-dir="+path)) || bytes.Contains(line, []byte("--profile\x00"+path)) {
			return true
		}
	}
	return false
}

// commandLines gives the command line of each process, by its id.
func commandLines() map[int][]byte {
	lines := map[int][]byte{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			lines[pid], _ = os.ReadFile("/proc/" + entry.Name() + "/cmdline") // it may have ended
		}
	}
	return lines
}
