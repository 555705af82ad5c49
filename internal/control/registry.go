package control

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"deskhand/internal/config"
)

// maxSocketPath is the shortest limit among the three systems: macOS's 104 bytes, less a NUL.
const maxSocketPath = 103

// spareFolderPrefix names the folder that holds a socket when the home's path is too long.
const spareFolderPrefix = "deskhand-"

// Registration is a server's entry in the registry: ID.json, which counts only while the
// server holds ID.lock. The system drops a lock however its holder dies, and unlike a
// process id, it is never inherited by a stranger.
type Registration struct {
	Info
	Socket string `json:"socket"`
}

// registry is the folder of registrations.
type registry string

func registryOf(home config.Home) registry {
	return registry(filepath.Join(home.StateDir, "servers"))
}

func (r registry) file(id, extension string) string {
	return filepath.Join(string(r), id+extension)
}

// List gives the running servers, the oldest first, and clears away what killed ones left.
func List(home config.Home) ([]Registration, error) {
	r := registryOf(home)
	files, err := os.ReadDir(string(r))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list the running servers: %w", err)
	}
	var running []Registration
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), ".json"); ok {
			if entry, alive := r.check(id); alive {
				running = append(running, entry)
			}
		}
	}
	slices.SortFunc(running, func(a, b Registration) int { return a.Started.Compare(b.Started) })
	return running, nil
}

// check reads a registration, and removes it if its server is dead.
func (r registry) check(id string) (entry Registration, alive bool) {
	data, err := os.ReadFile(r.file(id, ".json"))
	readable := err == nil && json.Unmarshal(data, &entry) == nil

	// A shared lock, so that two readers do not take each other for the server.
	lock := flock.New(r.file(id, ".lock"))
	dead, err := lock.TryRLock()
	_ = lock.Close()
	if dead {
		r.remove(id, entry.Socket)
	}
	return entry, readable && err == nil && !dead
}

// remove clears a registration away. What cannot be removed now is met again by the next List.
func (r registry) remove(id, socket string) {
	if filepath.Base(socket) == id+".sock" {
		RemoveSocket(socket)
	}
	_ = os.Remove(r.file(id, ".json"))
	_ = os.Remove(r.file(id, ".lock"))
}

// RemoveSocket clears away a socket that SocketPath placed.
func RemoveSocket(socket string) {
	_ = os.Remove(socket)
	if folder := filepath.Dir(socket); strings.HasPrefix(filepath.Base(folder), spareFolderPrefix) {
		_ = os.Remove(folder)
	}
}

// SocketPath chooses a place in a folder that only this user can enter: the private one that is
// given, or a fresh temporary one when that path is more than a socket's address can hold.
func SocketPath(private, id string) (string, error) {
	if path := filepath.Join(private, id+".sock"); len(path) <= maxSocketPath {
		return path, nil
	}
	for _, parent := range []string{os.TempDir(), "/tmp"} {
		folder, err := os.MkdirTemp(parent, spareFolderPrefix)
		if err != nil {
			continue
		}
		if path := filepath.Join(folder, id+".sock"); len(path) <= maxSocketPath {
			return path, nil
		}
		_ = os.Remove(folder)
	}
	return "", fmt.Errorf("%s is too long a path for a socket, and no temporary folder will do; set DESKHAND_HOME to a shorter one", private)
}
