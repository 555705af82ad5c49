package control

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"deskhand/internal/agent"
	"deskhand/internal/config"
	"deskhand/internal/list"
)

// maxPorts is more consoles than one home has at once: one in a terminal, and one for each dsh.
const maxPorts = 4

func portsFile(home config.Home) string { return filepath.Join(home.StateDir, "console-ports.json") }

// ConsolePorts gives the ports on which this home's consoles have listened, the latest first.
func ConsolePorts(home config.Home) (ports []uint16) {
	if text, err := os.ReadFile(portsFile(home)); err != nil || json.Unmarshal(text, &ports) != nil {
		return nil
	}
	return ports
}

// RememberConsolePort lets the next console take the same port, and alerts link to this one.
func RememberConsolePort(home config.Home, port uint16) error {
	others := slices.DeleteFunc(ConsolePorts(home), func(old uint16) bool { return old == port })
	text, err := json.Marshal(append([]uint16{port}, others[:min(len(others), maxPorts-1)]...))
	if err != nil {
		return err
	}
	return config.WriteFile(portsFile(home), text, 0o600)
}

// ConsoleLink gives the address of a view, such as "live/ID", or "" if no console has run yet.
// It holds no token, so only a browser that is signed in can follow it.
func ConsoleLink(home config.Home, view string) string {
	ports := ConsolePorts(home)
	if len(ports) == 0 {
		return ""
	}
	return fmt.Sprintf("http://127.0.0.1:%d/#%s", ports[0], view)
}

// ServerOf gives the id of the server that has an agent's desktop. A host's hooks do not know it, so
// it is the one that the same host started in the same folder. Where several could be, it gives "".
func ServerOf(who agent.Identity, running []Registration) string {
	if who.Server != "" {
		return who.Server
	}
	nearby := func(r Registration) bool { return who.Folder != "" && r.Agent.Folder == who.Folder }
	for _, fits := range []func(Registration) bool{
		func(r Registration) bool { return nearby(r) && r.Agent.Host == who.Host },
		// A host may go by one name in its hooks and by another in MCP.
		func(r Registration) bool { return nearby(r) && !agent.KnownHost(r.Agent.Host) },
		// dsh has one server for the sessions of all folders.
		func(r Registration) bool { return who.Host == "dsh" && r.Agent.Host == who.Host },
	} {
		if found := list.Filter(running, fits); len(found) == 1 {
			return found[0].ID
		} else if len(found) > 1 {
			break
		}
	}
	return ""
}
