package config

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// ErrNotMoved means that the home lacks some of what a former one holds, so no guard may rely on it yet.
var ErrNotMoved = errors.New("cannot bring the settings and state to their new folder")

const (
	// moveWait is for another process's move, which copies some megabytes.
	moveWait = 30 * time.Second
	// maxReadings is ample for a database whose server writes a few times a second.
	maxReadings = 50
	// logSuffix names SQLite's write-ahead log, which holds a database's newest rows.
	logSuffix = "-wal"
)

// storedFile is one file of a former home, or a database with its log.
type storedFile struct {
	// home is its place in Home.Former.
	home      int
	path, log string
	size      int64
	changed   time.Time
}

// moveIn copies the former homes, once. They are left as they are, since an earlier version that is
// still in use would otherwise lose its guards. A move that is cut short is taken up by the next process.
func (h Home) moveIn() error {
	done := filepath.Join(h.StateDir, "moved")
	if exists(done) {
		return nil
	}
	err := os.MkdirAll(h.StateDir, 0o700)
	if err == nil {
		ctx, cancel := context.WithTimeout(context.Background(), moveWait)
		defer cancel()
		lock := flock.New(done + ".lock")
		defer lock.Close()
		_, err = lock.TryLockContext(ctx, 10*time.Millisecond)
	}
	if err == nil && !exists(done) {
		// It is marked also with nothing to copy, or settings could be planted in a former home later.
		if err = h.copyFormer(); err == nil {
			err = WriteFile(done, nil, 0o600)
		}
	}
	if err != nil {
		return fmt.Errorf("%w, %s: %w. Nothing was removed; mend that and try again", ErrNotMoved, filepath.Dir(h.SettingsFile), err)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (h Home) copyFormer() error {
	// The files are by their path within a home.
	rivals := map[string][]storedFile{}
	for i, former := range h.Former() {
		for name, path := range map[string]string{"config.yaml": former.SettingsFile, "words": former.WordsDir(), "state": former.StateDir} {
			if err := gather(rivals, i, name, path); err != nil {
				return err
			}
		}
	}
	attachLogs(rivals)
	for _, name := range slices.Sorted(maps.Keys(rivals)) {
		files := rivals[name]
		// Of databases, the fuller is a server's, and the other was made by a command that missed it.
		// Of other files, the newer is the owner's last word.
		slices.SortStableFunc(files, func(a, b storedFile) int {
			if filepath.Ext(name) == ".db" && a.size != b.size {
				return int(b.size - a.size)
			}
			return b.changed.Compare(a.changed)
		})
		for _, file := range files {
			if err := h.take(name, file); err != nil {
				return err
			}
		}
	}
	return nil
}

// gather leaves out what only means something to a running process: registrations, locks and sockets.
func gather(rivals map[string][]storedFile, home int, name, path string) error {
	if name == filepath.Join("state", "servers") || strings.HasSuffix(name, ".lock") || strings.HasSuffix(name, ".db-shm") {
		return nil
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode().IsRegular():
		rivals[name] = append(rivals[name], storedFile{home: home, path: path, size: info.Size(), changed: info.ModTime()})
	case info.IsDir():
		entries, err := os.ReadDir(path)
		for _, entry := range entries {
			err = errors.Join(err, gather(rivals, home, filepath.Join(name, entry.Name()), filepath.Join(path, entry.Name())))
		}
		return err
	}
	return nil
}

// attachLogs gives each log to its database. A package writes to a file that it finds in the usual home,
// but keeps a new one to itself, so a log may lie apart from its database.
func attachLogs(rivals map[string][]storedFile) {
	for name, logs := range rivals {
		if !strings.HasSuffix(name, ".db"+logSuffix) {
			continue
		}
		delete(rivals, name)
		name = strings.TrimSuffix(name, logSuffix)
		for _, log := range logs {
			databases := rivals[name]
			if i := slices.IndexFunc(databases, func(d storedFile) bool { return d.home == log.home }); i >= 0 {
				databases[i].log, databases[i].size = log.path, databases[i].size+log.size
				continue
			}
			// A log that is older than the database would damage it.
			if len(databases) == 0 || databases[0].home != 0 || log.changed.Before(databases[0].changed) {
				continue
			}
			if usual := &databases[0]; usual.log == "" {
				usual.log, usual.size = log.path, usual.size+log.size
			} else {
				rivals[name] = append(databases, storedFile{log.home, usual.path, log.path, log.size, log.changed})
			}
		}
	}
}

// take copies a file into the home, or sets it aside if another has its place.
func (h Home) take(name string, file storedFile) error {
	data, log, err := file.read()
	if errors.Is(err, fs.ErrNotExist) { // its server has just used it up
		return nil
	}
	if err != nil {
		return err
	}
	to := filepath.Join(filepath.Dir(h.SettingsFile), name)
	if exists(to) {
		if there, thereLog, err := (storedFile{path: to, log: to + logSuffix}).read(); err != nil || bytes.Equal(there, data) && bytes.Equal(thereLog, log) {
			return err
		}
		to = filepath.Join(h.SetAsideDir(), strconv.Itoa(file.home+1), name)
	}
	// The log comes first, so that a database which is there is whole.
	if len(log) > 0 {
		err = WriteFile(to+logSuffix, log, 0o600)
	} else if err = os.Remove(to + logSuffix); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if err != nil {
		return err
	}
	return WriteFile(to, data, 0o600)
}

// read gives a file and its log as they were at one moment, which is when two readings agree.
func (f storedFile) read() (data, log []byte, err error) {
	for i := range maxReadings {
		lastData, lastLog := data, log
		if data, err = os.ReadFile(f.path); err != nil {
			return nil, nil, err
		}
		if log, err = os.ReadFile(f.log); f.log != "" && err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, nil, err
		}
		if i > 0 && bytes.Equal(data, lastData) && bytes.Equal(log, lastLog) {
			return data, log, nil
		}
	}
	return nil, nil, fmt.Errorf("%s keeps changing; close the agent that uses it", f.path)
}
