// Package named keeps a desktop in a process of its own, so that it outlives the commands that use
// it. Clients reach it over a socket that only the user can open. The socket carries tool calls,
// which pass every guard, and nothing by which a client could answer for the owner.
package named

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"deskhand/internal/config"
)

// Virtual is the Display of a session that has a desktop of its own.
const Virtual = "virtual"

// maxName is in characters, and keeps a name in any script within a file name's 255 bytes.
const maxName = 60

// saveTries is for Windows, which cannot replace a record at the instant that a client reads it.
const saveTries = 10

// CheckName refuses what could not be a folder's name, or one plain word in a shell, on every system.
func CheckName(name string) error {
	plain := regexp.MustCompile(`^[\pL\pN][\pL\pN\pM._-]*$`).MatchString(name)
	if !plain || len([]rune(name)) > maxName || strings.HasSuffix(name, ".") || !filepath.IsLocal(name) {
		return fmt.Errorf("%.80q cannot name a session. Start with a letter or digit, and use up to %d of those, with -, _ or . between them", name, maxName)
	}
	return nil
}

// Desktop says which desktop a session drives. In a client's wish, a zero field means any.
type Desktop struct {
	// Display is Virtual, or names a real desktop.
	Display string      `json:"display"`
	Size    image.Point `json:"size,omitzero"`
}

// Record is what a session says of itself, on disk and at the start of each connection.
// Other versions read it, so its fields keep their names and meanings.
type Record struct {
	Desktop
	// PID is 0 once the session has ended in good order.
	PID     int       `json:"pid"`
	Version string    `json:"version"`
	Started time.Time `json:"started"`
	Socket  string    `json:"socket"`
	// Settings is the file whose rules it keeps to.
	Settings string `json:"settings"`
	// Cause says why it ended, if that will be news to its next client.
	Cause string `json:"cause,omitempty"`
}

// Folder is the place of one name. It stays when the session ends.
type Folder struct {
	Name string
	home config.Home
}

// In gives the folder of a name that has passed CheckName.
func In(home config.Home, name string) Folder { return Folder{Name: name, home: home} }

func (f Folder) path(file string) string { return filepath.Join(f.home.SessionsDir(), f.Name, file) }

// Profiles is where the session's browsers keep their profiles.
func (f Folder) Profiles() string { return f.path("profiles") }

// Log is the file for the output of the session's process.
func (f Folder) Log() string { return f.path("log") }

// create also closes a folder that was restored from a backup with other permissions.
func (f Folder) create() error {
	if err := cmp.Or(os.MkdirAll(f.path(""), 0o700), os.Chmod(f.path(""), 0o700)); err != nil {
		return fmt.Errorf("cannot start session %s: %w. If this shell is in a sandbox, the session must be started outside it", f.Name, err)
	}
	return nil
}

// Last gives the record of the latest session of this name, or the zero Record.
func (f Folder) Last() (r Record) {
	if data, err := os.ReadFile(f.path("session.json")); err != nil || json.Unmarshal(data, &r) != nil {
		return Record{}
	}
	return r
}

func (f Folder) save(r Record) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	for tries := 1; ; tries++ {
		if err := config.WriteFile(f.path("session.json"), data, 0o600); err == nil || tries == saveTries {
			return err
		}
		time.Sleep(poll)
	}
}

// lifeLock is held by the session's process. The system drops it however that ends, and unlike
// a process id, it never passes to a stranger.
func (f Folder) lifeLock() *flock.Flock { return flock.New(f.path("life.lock")) }

func (f Folder) alive() bool {
	// A shared lock, so that two clients do not take each other for the session.
	lock := f.lifeLock()
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

func folders(home config.Home) ([]Folder, error) {
	entries, err := os.ReadDir(home.SessionsDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list the sessions: %w", err)
	}
	var all []Folder
	for _, entry := range entries {
		if entry.IsDir() {
			all = append(all, In(home, entry.Name()))
		}
	}
	return all, nil
}
