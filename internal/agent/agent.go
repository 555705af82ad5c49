// Package agent says who an agent is, so that the owner can tell several apart.
package agent

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// maxName is longer than any name that people give a folder, and fits a notification's title.
const maxName = 60

// Shell is the host of the calls that come from the command line.
const Shell = "shell"

// Identity names an agent. Any part may be unknown, as in what an older release stored.
type Identity struct {
	// Host is the program that runs the agent, such as claude-code.
	Host string `json:"host,omitempty"`
	// Project is the last name of the agent's folder, or the name of its session.
	Project string `json:"project,omitempty"`
	// Folder is a hash of the folder's path. It matches a host's hooks with the server that the host started.
	Folder string `json:"folder,omitempty"`
	// Server is the id of the registered server that has the agent's desktop.
	Server string `json:"server,omitempty"`
}

// In names a host's agent that works in a folder. The path itself is not kept.
func In(host, folder string) Identity {
	id := Identity{Host: Clean(host)}
	if folder == "" {
		return id
	}
	// One side may have reached the folder through a link.
	if target, err := filepath.EvalSymlinks(folder); err == nil {
		folder = target
	}
	folder = path.Clean(strings.ReplaceAll(folder, `\`, "/"))
	id.Project, id.Folder = Clean(path.Base(folder)), fmt.Sprintf("%.6x", sha256.Sum256([]byte(folder)))
	return id
}

// String gives "host · project", or as much of it as is known.
func (id Identity) String() string {
	if id.Host == "" || id.Project == "" {
		return id.Host + id.Project
	}
	return id.Host + " · " + id.Project
}

// clients gives, for the name that a host has in MCP, the one that its hooks and `deskhand setup` use.
var clients = map[string]string{
	"claude-code":        "claude-code",
	"claude-ai":          "claude-desktop",
	"codex-mcp-client":   "codex",
	"cursor-vscode":      "cursor",
	"dsh-mcp-client":     "dsh",
	"Visual Studio Code": "vscode",
}

// HostOf names the host that introduces itself to an MCP server as client.
func HostOf(client string) string {
	if host, known := clients[client]; known {
		return host
	}
	return Clean(client)
}

// KnownHost reports whether HostOf gives this name for one of the hosts that it knows.
func KnownHost(host string) bool { return slices.Contains(slices.Collect(maps.Values(clients)), host) }

// Clean makes a name from outside one short line, with no character that could steer a terminal
// or reorder its neighbours.
func Clean(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	return fmt.Sprintf("%.*s", maxName, strings.Join(words, " "))
}
