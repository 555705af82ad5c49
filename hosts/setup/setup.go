// Package setup registers deskhand with agent hosts, by editing their own settings files.
package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"deskhand/internal/config"
)

// serverName is what every host calls the server, so its tools are mcp__deskhand__*.
const serverName = "deskhand"

// BackupSuffix ends the name of the copy that keeps a file as it was before the last change.
const BackupSuffix = ".deskhand-backup"

// Options say what to register. An empty Home, Display or Session stays as an earlier set-up left it.
type Options struct {
	Command string // the absolute path of deskhand
	Home    string // deskhand's home, if it is not the usual one
	Display string // serve's --display
	Session string // serve's --session
	Remove  bool

	otherArgs []string // those that the user has added to serve's
	kept      []string // the members of a JSON file that stay even when empty
}

// Plan is everything that a set-up would do. Making one writes nothing.
type Plan struct {
	Changes []Change
	Advice  []string // what is left for the owner to do
}

// Change is what is to become of one file.
type Change struct {
	Path string
	// Name is what a report calls it: its path, or the folder for a file of the dsh plugin.
	Name string
	// Entry is deskhand's part of the file, to show: the rest may hold the user's keys.
	// It is empty for a file of the dsh plugin.
	Entry string
	// Incidental marks a note of set-up's own, which is not worth reporting.
	Incidental bool

	before, after []byte // nil: no such file
	shared        bool   // the file is the user's, and deskhand has only a part of it
	problem       error
}

// Names lists the hosts.
func Names() []string {
	names := make([]string, len(hosts))
	for i, host := range hosts {
		names[i] = host.name
	}
	return names
}

// New plans the set-up of a host.
func New(name string, o Options) (Plan, error) {
	for _, host := range hosts {
		if host.name != name {
			continue
		}
		userHome, err := os.UserHomeDir()
		if err != nil {
			return Plan{}, err
		}
		folder, err := host.folder(userHome)
		if err != nil {
			return Plan{}, err
		}
		return host.plan(userHome, folder, o)
	}
	return Plan{}, fmt.Errorf("unknown host %q; name one of %s", name, strings.Join(Names(), ", "))
}

// Problem tells of the first file that could not be understood.
func (p Plan) Problem() error {
	for _, c := range p.Changes {
		if c.problem != nil {
			return fmt.Errorf("%s: %w. Nothing was changed; mend the file, or edit it by hand (--print shows deskhand's entries)", c.Path, c.problem)
		}
	}
	return nil
}

// Apply makes the changes, or none of them if there is a Problem.
func (p Plan) Apply() error {
	if err := p.Problem(); err != nil {
		return err
	}
	for _, c := range p.Changes {
		if err := c.apply(); err != nil {
			return err
		}
	}
	return nil
}

// Needed reports whether the file is not yet as it should be.
func (c Change) Needed() bool { return !bytes.Equal(c.before, c.after) }

// Deletes reports whether the file is to go.
func (c Change) Deletes() bool { return c.Needed() && c.after == nil }

// BacksUp reports whether the change leaves a backup.
func (c Change) BacksUp() bool { return c.Needed() && c.shared && c.before != nil }

func (c Change) apply() error {
	if !c.Needed() {
		return nil
	}
	if c.BacksUp() {
		if err := config.WriteFile(c.Path+BackupSuffix, c.before, 0o600); err != nil {
			return err
		}
	}
	if c.Deletes() {
		if err := os.Remove(c.Path); err != nil {
			return err
		}
		_ = os.Remove(filepath.Dir(c.Path)) // only goes when it is empty
		return nil
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(c.Path); err == nil {
		mode = info.Mode().Perm()
	}
	return config.WriteFile(c.Path, c.after, mode)
}

// An editor puts deskhand into the text of a file, or takes it out. The text has no BOM.
type editor func(text string, remove bool) (string, error)

// edit plans a change to a file of the user's, keeping its BOM and its line ends.
func edit(path string, remove bool, change editor) Change {
	c := read(path)
	c.shared = true
	var err error
	if c.Entry, err = change("", false); err != nil {
		c.problem = err
	}
	if c.problem != nil {
		return c
	}
	text, marked := strings.CutPrefix(string(c.before), "\ufeff")
	crlf := 2*strings.Count(text, "\r\n") > strings.Count(text, "\n")
	if crlf {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	edited, err := change(text, remove)
	if err != nil || edited == text {
		c.after, c.problem = c.before, err
		return c
	}
	if crlf {
		edited = strings.ReplaceAll(edited, "\n", "\r\n")
	}
	if marked {
		edited = "\ufeff" + edited
	}
	c.after = append([]byte{}, edited...)
	return c
}

// own plans a file that is all deskhand's.
func own(path string, remove bool, content []byte) Change {
	c := read(path)
	if !remove {
		c.after = content
	}
	return c
}

func read(path string) Change {
	before, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return Change{Path: path, Name: path, before: before, problem: err}
}
