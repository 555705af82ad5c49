package config

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"sync/atomic"
)

// Source holds the settings in force: those of the file, or the last good ones while the
// file is broken, empty or missing.
type Source struct {
	home  Home
	state atomic.Pointer[loaded]
	// loading keeps an older reading of the file from replacing a newer one.
	loading sync.Mutex
}

// loaded is the result of one look at the file.
type loaded struct {
	settings Settings
	// text is what the settings were parsed from; nil for the defaults.
	text     []byte
	revision string
	problem  error
	// broken: the file holds text that could not be used.
	broken bool
}

// Open reads the settings. It fails if the file is broken and no good one was ever seen.
func Open(home Home) (*Source, error) {
	s := &Source{home: home}
	first, err := s.load(nil)
	if err != nil {
		return nil, err
	}
	if first.problem != nil {
		slog.Warn(first.problem.Error())
	}
	s.state.Store(first)
	return s, nil
}

// Home is where the settings come from.
func (s *Source) Home() Home { return s.home }

// Current gives the settings in force. They follow the file only while Watch runs.
func (s *Source) Current() Settings { return s.state.Load().settings }

// Problem says why the settings in force are not the file's, or is nil.
func (s *Source) Problem() error { return s.state.Load().problem }

// Revised gives the settings in force together with the revision that Edit wants.
func (s *Source) Revised() (settings Settings, revision string) {
	state := s.state.Load()
	return state.settings, state.revision
}

// Reload reads the file again now.
func (s *Source) Reload() { s.reload() }

func (s *Source) reload() *loaded {
	s.loading.Lock()
	defer s.loading.Unlock()
	before := s.state.Load()
	after, _ := s.load(before) // fails only with nothing to fall back on
	s.state.Store(after)

	switch {
	case after.problem != nil && fmt.Sprint(before.problem) != after.problem.Error():
		slog.Warn(after.problem.Error())
	case after.problem == nil && after.revision != before.revision:
		logReload(before.settings, after.settings)
	}
	return after
}

func logReload(before, after Settings) {
	counts := func(before, after []string) string { return fmt.Sprintf("%d->%d", len(before), len(after)) }
	slog.Info("settings reloaded",
		"denyTools", counts(before.ToolGuard.DenyTools, after.ToolGuard.DenyTools),
		"allowedApps", counts(before.ComputerUse.AllowedApps, after.ComputerUse.AllowedApps),
		"deniedApps", counts(before.ComputerUse.DeniedApps, after.ComputerUse.DeniedApps),
		"blockedTools", counts(before.PythonOnly.BlockedTools, after.PythonOnly.BlockedTools),
		"pythonOnly", fmt.Sprintf("%t->%t", before.PythonOnly.Enabled, after.PythonOnly.Enabled))
}

// load reads the file, and falls back on previous or, in a new process, on the saved copy.
func (s *Source) load(previous *loaded) (*loaded, error) {
	text, settings, err := readSettings(s.home.SettingsFile)
	if err == nil {
		if previous == nil || !bytes.Equal(previous.text, text) {
			s.saveLastGood(text)
		}
		return &loaded{settings: settings, text: text, revision: revisionOf(text)}, nil
	}
	state := &loaded{revision: revisionOf(text), broken: !isAbsent(err)}
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("the file is missing")
	}
	err = fmt.Errorf("%s: %w", s.home.SettingsFile, err)

	if previous != nil {
		state.text, state.settings = previous.text, previous.settings
	} else {
		var savedErr error
		state.text, state.settings, savedErr = readSettings(s.lastGoodFile())
		switch {
		case savedErr == nil:
		case state.broken:
			return nil, fmt.Errorf("%w (there are no earlier good settings to use instead)", err)
		case isAbsent(savedErr):
			state.text, state.settings = nil, Defaults()
		default:
			return nil, fmt.Errorf("%w, and the last good settings cannot be read: %w; mend that, or write {} in the file for the defaults", err, savedErr)
		}
	}
	switch {
	case state.broken:
		state.problem = fmt.Errorf("%w (the last good settings stay in force)", err)
	case !reflect.DeepEqual(state.settings, Defaults()):
		state.problem = fmt.Errorf("%w, so the last good settings stay in force; to clear them, write {} in it", err)
	}
	return state, nil
}

func isAbsent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, errEmpty) }

func (s *Source) lastGoodFile() string { return filepath.Join(s.home.StateDir, "last-good.yaml") }

// saveLastGood only warns if it fails: the rules themselves are good, and in force.
func (s *Source) saveLastGood(text []byte) {
	if saved, err := readFile(s.lastGoodFile()); err == nil && bytes.Equal(saved, text) {
		return
	}
	if err := WriteFile(s.lastGoodFile(), text, 0o600); err != nil {
		slog.Warn("cannot keep a copy of the good settings", "error", err)
	}
}

func readSettings(path string) ([]byte, Settings, error) {
	text, err := readFile(path)
	if err != nil {
		return nil, Settings{}, err
	}
	settings, err := Parse(text)
	return text, settings, err
}

// readFile reads just enough to tell that a file is too large.
func readFile(path string) ([]byte, error) {
	// Opening a pipe would wait for ever.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errNotAFile
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFileSize+1))
}

func revisionOf(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}
