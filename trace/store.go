package trace

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"deskhand/internal/agent"
	"deskhand/internal/config"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/safety"
)

// A trace is two files that only grow, so that several processes can add to one without a lock:
// its lines of JSON, and its JPEGs end to end. The guards know them by these names.
const (
	linesSuffix    = ".deskhand-trace"
	picturesSuffix = ".deskhand-pictures"
)

// maxTraces keeps the folder quick to list, however small each trace is.
const maxTraces = 500

// validID is the time in UTC at which a trace began, and a hash of its session.
var validID = regexp.MustCompile(`^\d{8}-\d{6}-[0-9a-f]{6}$`)

// line is one line of a trace. One of its fields is set.
type line struct {
	Agent   *agent.Identity `json:"agent,omitempty"`
	Step    *Step           `json:"step,omitempty"`
	Picture *extent         `json:"picture,omitempty"`
	// Late has the id of an earlier step, and its effects as they were seen later.
	Late *Step `json:"late,omitempty"`
}

// extent is where a step's picture lies in the file of pictures.
type extent struct {
	Step   string `json:"step"`
	Offset int64  `json:"offset"`
	Length int64  `json:"length"`
}

// Summary is a trace without its steps.
type Summary struct {
	ID    string         `json:"id"`
	Agent agent.Identity `json:"agent"`
	Began time.Time      `json:"began"`
	Last  time.Time      `json:"last"`
	// Count is how many steps it has, and Stopped how many of them were held, refused or failed.
	Count   int      `json:"count"`
	Stopped int      `json:"stopped"`
	Apps    []string `json:"apps"`
	Bytes   int64    `json:"bytes"`
}

// Trace is what one session did.
type Trace struct {
	Summary
	Steps []Step `json:"steps"`

	pictures map[string]extent
}

// Store is the traces of one home.
type Store struct {
	Home     config.Home
	Settings func() config.Settings
}

func (s Store) path(id, suffix string) string { return filepath.Join(s.Home.TracesDir(), id+suffix) }

// stored is a trace as its files show it.
type stored struct {
	id       string
	bytes    int64
	modified time.Time
}

// scan gives the traces on disk, the latest first.
func (s Store) scan() ([]stored, error) {
	entries, err := os.ReadDir(s.Home.TracesDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var all []stored
	for _, entry := range entries { // by name, so a trace's files are together
		id := strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name()))
		info, err := entry.Info()
		if err != nil || !validID.MatchString(id) {
			continue
		}
		if len(all) == 0 || all[len(all)-1].id != id {
			all = append(all, stored{id: id})
		}
		t := &all[len(all)-1]
		if t.bytes += info.Size(); strings.HasSuffix(entry.Name(), linesSuffix) {
			t.modified = info.ModTime()
		}
	}
	slices.SortFunc(all, func(a, b stored) int { return cmp.Or(b.modified.Compare(a.modified), cmp.Compare(b.id, a.id)) })
	return all, err
}

// prune deletes the traces that are too old, or that the later ones leave no room for, and gives the rest.
func (s Store) prune() (kept []stored, err error) {
	all, err := s.scan()
	limits := s.Settings().Traces
	room, oldest := int64(limits.MaxMB)<<20, time.Now().AddDate(0, 0, -limits.MaxDays)
	for _, t := range all {
		if room -= t.bytes; room < 0 || t.modified.Before(oldest) || len(kept) == maxTraces {
			err = cmp.Or(err, s.remove(t.id))
		} else {
			kept = append(kept, t)
		}
	}
	return kept, err
}

func (s Store) remove(id string) error {
	return errors.Join(os.RemoveAll(s.path(id, linesSuffix)), os.RemoveAll(s.path(id, picturesSuffix)))
}

// List gives the traces, the latest first.
func (s Store) List() ([]Summary, error) {
	all, err := s.prune()
	summaries := []Summary{}
	for _, t := range all {
		if whole, err := s.Read(t.id); err == nil { // else it has just been deleted
			summaries = append(summaries, whole.Summary)
		}
	}
	return summaries, err
}

// Latest gives the last trace in which an agent did more than wait.
func (s Store) Latest() (Trace, error) {
	all, err := s.prune()
	for _, t := range all {
		whole, err := s.Read(t.id)
		if err == nil && slices.ContainsFunc(whole.Steps, func(s Step) bool { return s.Tool != waitTool }) {
			return whole, nil
		}
	}
	if !s.Settings().Traces.Enabled {
		return Trace{}, cmp.Or[error](err, refusal.New(refusal.NotFound, "there is no trace, and traces are switched off. Set traces.enabled in %s", s.Home.SettingsFile))
	}
	return Trace{}, cmp.Or[error](err, refusal.New(refusal.NotFound, "there is no trace yet. One begins with an agent's first action"))
}

func (s Store) errNoTrace(id string) error {
	return refusal.New(refusal.NotFound, "there is no trace %.40q. `%s` shows those that are kept", id, s.Home.Command("trace list"))
}

// Read gives one trace.
func (s Store) Read(id string) (Trace, error) {
	if !validID.MatchString(id) {
		return Trace{}, s.errNoTrace(id)
	}
	text, err := os.ReadFile(s.path(id, linesSuffix))
	if errors.Is(err, fs.ErrNotExist) {
		return Trace{}, s.errNoTrace(id)
	}
	t := Trace{Summary: Summary{ID: id, Bytes: int64(len(text)), Apps: []string{}}, Steps: []Step{}, pictures: map[string]extent{}}
	for text := range bytes.Lines(text) {
		var l line
		switch {
		case json.Unmarshal(text, &l) != nil: // a crash or a full disk cut it short
		case l.Agent != nil:
			t.Agent = *l.Agent
		case l.Step != nil:
			t.add(*l.Step)
		case l.Late != nil:
			if i := slices.IndexFunc(t.Steps, func(s Step) bool { return s.ID == l.Late.ID }); i >= 0 {
				t.Steps[i].Outcome, t.Steps[i].Missed, t.Steps[i].Effects, t.Steps[i].LateMs = Changed, false, l.Late.Effects, l.Late.LateMs
			}
		case l.Picture != nil:
			t.pictures[l.Picture.Step], t.Bytes = *l.Picture, t.Bytes+l.Picture.Length
		}
	}
	for i, step := range t.Steps {
		_, t.Steps[i].Picture = t.pictures[step.ID]
	}
	return t, err
}

func (t *Trace) add(s Step) {
	if t.Steps, t.Count, t.Last = append(t.Steps, s), t.Count+1, s.Time; t.Count == 1 {
		t.Began = s.Time
	}
	if !s.Worked() {
		t.Stopped++
	}
	if app := s.Window.App; app != "" && s.Verdict != safety.VerdictRefused && !slices.Contains(t.Apps, app) {
		t.Apps = append(t.Apps, app)
	}
}

// Picture gives the JPEG of one of a trace's steps.
func (s Store) Picture(t Trace, step string) ([]byte, error) {
	at, ok := t.pictures[step]
	if !ok || at.Length < 0 || at.Length > maxPictureBytes {
		return nil, refusal.New(refusal.NotFound, "that step has no picture")
	}
	file, err := os.Open(s.path(t.ID, picturesSuffix))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	jpeg := make([]byte, at.Length)
	_, err = file.ReadAt(jpeg, at.Offset)
	return jpeg, err
}

// Delete removes one trace. A session that is still running begins another.
func (s Store) Delete(id string) error {
	all, err := s.scan()
	if _, found := list.First(all, func(t stored) bool { return t.id == id }); !found {
		return cmp.Or(err, s.errNoTrace(id))
	}
	return s.remove(id)
}

// DeleteAll removes every trace, and says how many there were.
func (s Store) DeleteAll() (int, error) {
	all, err := s.scan()
	for _, t := range all {
		if err := s.remove(t.id); err != nil {
			return 0, fmt.Errorf("deleting the trace %s: %w", t.id, err)
		}
	}
	return len(all), err
}
