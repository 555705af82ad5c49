package safety

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/safety/vault"
)

var (
	// readTools are the hosts' tools that read the file or the folder that they are given.
	readTools = []string{"read", "read_file", "read_image", "notebookread", "view", "view_image", "grep", "glob", "ls"}
	// gatherers read all that a folder holds.
	gatherers = []string{"7z", "compress-archive", "copy-item", "cp", "grep", "rg", "robocopy", "rsync", "scp", "tar", "xcopy", "zip"}
)

// closedPaths hold the owner's logins and traces, so a host's tools may not even read them.
func closedPaths(home config.Home) []string {
	return []string{home.SessionsDir(), string(vault.In(home)), home.TracesDir()}
}

// checkReading refuses a program or a tool that is given a closed path, or that would gather one up
// with the rest of deskhand's folder.
func (f ownFiles) checkReading(program string, paths []string) error {
	for _, path := range paths {
		if path == "" {
			continue
		}
		matches, _ := filepath.Glob(f.absolute(path))
		for _, match := range append(matches, f.absolute(path), filepath.Clean(f.absolute(path))) {
			target := config.RealPath(match)
			if slices.ContainsFunc(f.closed, func(closed string) bool {
				closed = config.RealPath(closed)
				return within(target, closed) || slices.Contains(gatherers, program) && within(closed, target) && (f.include(target) || f.isFolder(target))
			}) {
				return closedRefusal(path)
			}
		}
	}
	return nil
}

// checkMention refuses arguments that spell out a closed path where no reading of them would look for one: in
// a script for another language, or for a tool of some other server.
func checkMention(home config.Home, input json.RawMessage) error {
	user, _ := os.UserHomeDir()
	for _, closed := range closedPaths(home) {
		// What follows the user's folder is the same after ~ and $HOME.
		spelt, _ := json.Marshal(strings.TrimPrefix(closed, user))
		if home.StateDir != "" && bytes.Contains(input, bytes.Trim(spelt, `"`)) {
			return closedRefusal(closed)
		}
	}
	return nil
}

func closedRefusal(path string) error {
	return refusal.New(refusal.ToolDenied, "%s holds the owner's logins or traces, which are closed to your tools. Do not try another way; tell the user what you need", quote(path))
}

// namedPaths gives what each word of a command could name, as in --user-data-dir=PATH or file://PATH.
func namedPaths(words []string) (paths []string) {
	for _, word := range words {
		_, value, _ := strings.Cut(word, "=")
		paths = append(paths, expand(strings.TrimPrefix(word, "file://")), expand(value))
	}
	return paths
}

// checkSessionCommand refuses the uses of a named session that would go round the owner.
func checkSessionCommand(args []string) error {
	has := func(name string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return arg == name || strings.HasPrefix(arg, name+"=") })
	}
	switch {
	case has("-h") || has("--help"):
	case has("session") && has("end") && has("--force"):
		return refusal.New(refusal.ToolDenied, "only the owner may end a session whose windows are open, since unsaved work would be lost. Close them with window_manage and leave --force out, or ask the user")
	case has("serve") && has("--session") && args[0] != "call":
		return refusal.New(refusal.ToolDenied, "a server's client answers for the owner, so only the host may attach one to a session. Use `deskhand call --session NAME`")
	}
	return nil
}
