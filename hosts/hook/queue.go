package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"deskhand/attention"
	"deskhand/internal/config"
	"deskhand/safety"
)

const (
	// maxQueued bounds the queue while the databases cannot be written. The oldest notes go first.
	maxQueued = 1000
	// maxSeen is more tools than a host with dozens of servers calls.
	maxSeen = 2000
	// maxToolName is twice the longest name that a model's API accepts.
	maxToolName = 256
	// lockPoll is about as long as one note takes to record.
	lockPoll = 10 * time.Millisecond
)

// Queue keeps notes, a file each, until they are in the databases. It lets a hook end without waiting
// for those, and still have every event recorded, in order, by whoever drains it next.
type Queue struct {
	StateDir   string
	Guard      *safety.Guard
	Supervisor *attention.Supervisor
}

func (q Queue) dir() string { return filepath.Join(q.StateDir, "hooks", "queue") }

// Add takes no lock and does not wait for the disk.
func (q Queue) Add(note *Note) error {
	text, err := json.Marshal(note)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(q.dir(), 0o700); err != nil {
		return err
	}
	path := filepath.Join(q.dir(), fmt.Sprintf("%020d-%d", note.At.UnixNano(), os.Getpid()))
	if err := os.WriteFile(path, text, 0o600); err != nil {
		return err
	}
	return os.Rename(path, path+".json")
}

// Drain records the queued notes. If ctx ends first, the rest stay queued.
func (q Queue) Drain(ctx context.Context) error {
	// Also when no hook has ever run, which must leave no state behind.
	if files, _ := os.ReadDir(q.dir()); len(files) == 0 {
		return nil
	}
	lock := flock.New(q.dir() + ".lock")
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return err
	}
	defer lock.Close()
	files, err := os.ReadDir(q.dir())
	if err != nil {
		return err
	}
	for i, file := range files {
		path := filepath.Join(q.dir(), file.Name())
		if len(files)-i > maxQueued {
			_ = os.Remove(path)
		} else if filepath.Ext(path) == ".json" {
			if err := q.record(ctx, path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (q Queue) record(ctx context.Context, path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var note Note
	if json.Unmarshal(text, &note) != nil {
		return os.Remove(path) // cut short by a power failure
	}
	// A fault in the roster must not cost the owner an alert.
	rosterErr := q.enrol(ctx, string(note.Source), note.Tool)
	if err := q.Supervisor.Record(ctx, note.Event); err != nil {
		return errors.Join(err, rosterErr)
	}
	if rosterErr != nil {
		slog.Warn("cannot add a tool to the roster", "error", rosterErr)
	}
	return os.Remove(path)
}

// enrol adds a tool to the roster. Hooks are never given a list, so the roster holds the tools that
// were called. A file of their names saves opening the guard's database for each call.
func (q Queue) enrol(ctx context.Context, source, tool string) error {
	path := filepath.Join(q.StateDir, "hooks", "tools-"+url.PathEscape(source))
	text, _ := os.ReadFile(path) // there is none before the first call
	seen := strings.Fields(string(text))
	if len(strings.Fields(tool)) != 1 || len(tool) > maxToolName || len(seen) >= maxSeen || slices.Contains(seen, tool) {
		return nil
	}
	seen = append(seen, tool)
	tools := make([]safety.ToolInfo, len(seen))
	for i, name := range seen {
		tools[i].Name = name
	}
	if err := q.Guard.ReportTools(ctx, source, tools); err != nil {
		return err
	}
	return config.WriteFile(path, []byte(strings.Join(seen, "\n")), 0o600)
}
