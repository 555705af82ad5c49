package config

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settleTime lets an editor finish a save that takes several writes, since the first
	// half of a file may be valid and hold fewer rules.
	settleTime = 100 * time.Millisecond
	// retryTime paces reading when the system will not report changes, as when its
	// watches have run out. It keeps the promise that a change applies within 2 s.
	retryTime = time.Second
)

// Watch keeps the settings up to date until ctx ends, and calls changed, if not nil, each
// time they differ. It returns at once. Any number of callers may watch one Source.
func (s *Source) Watch(ctx context.Context, changed func(before, after Settings)) {
	before := s.Current()
	go func() {
		w := &fileWatch{file: s.home.SettingsFile}
		defer w.close()
		for {
			// Watch first and read second, so that no change falls between the two.
			w.aim()
			if after := s.reload().settings; !reflect.DeepEqual(before, after) {
				if changed != nil {
					changed(before, after)
				}
				before = after
			}
			if !w.wait(ctx) {
				return
			}
		}
	}()
}

// fileWatch watches folders rather than the file, which an editor may replace.
type fileWatch struct {
	file string
	// watcher is nil while the system refuses to watch.
	watcher *fsnotify.Watcher
	// paths are those whose change may change what the file says.
	paths  []string
	warned bool
}

// aim watches the way to the file as it now lies.
func (w *fileWatch) aim() {
	for {
		w.close()
		w.paths = pathsTo(w.file)
		if err := w.open(); err != nil {
			w.close()
			if !w.warned {
				slog.Warn("cannot watch the settings file, so it is read every second", "error", err)
			}
			w.warned = true
			return
		}
		// A folder made before its parent was watched would never be noticed.
		if slices.Equal(w.paths, pathsTo(w.file)) {
			return
		}
	}
}

func (w *fileWatch) open() (err error) {
	if w.watcher, err = fsnotify.NewWatcher(); err != nil {
		return err
	}
	for _, path := range w.paths {
		if err := w.watcher.Add(filepath.Dir(path)); err != nil {
			return err
		}
	}
	return nil
}

// pathsTo gives each link on the way to file, then the file or the first folder that is missing.
func pathsTo(file string) []string {
	target, links := followLinks(file)
	for dir := filepath.Dir(target); dir != target; dir = filepath.Dir(dir) {
		if _, err := os.Stat(dir); err == nil {
			break
		}
		target = dir
	}
	return append(links, target)
}

// wait returns when the file is worth reading again, or with false when ctx ends.
func (w *fileWatch) wait(ctx context.Context) bool {
	var (
		due      <-chan time.Time
		events   <-chan fsnotify.Event
		failures <-chan error
	)
	if w.watcher == nil {
		due = time.After(retryTime)
	} else {
		events, failures = w.watcher.Events, w.watcher.Errors
	}
	for {
		select {
		case <-ctx.Done():
			return false
		case <-due:
			return true
		case err := <-failures:
			slog.Warn("changes to the settings may have been missed, so they are read again", "error", err)
			return true
		case event := <-events:
			name := filepath.Clean(event.Name)
			if slices.ContainsFunc(w.paths, func(path string) bool { return name == path || name == filepath.Dir(path) }) {
				due = time.After(settleTime)
			}
		}
	}
}

func (w *fileWatch) close() {
	if w.watcher != nil {
		_ = w.watcher.Close()
		w.watcher = nil
	}
}
