package safety

import (
	"maps"
	"slices"
	"testing"
)

func TestTheHostsTerminalIsFoundThoughItIsNoAncestor(t *testing.T) {
	const shell, agent, chat, terminal = 20, 21, 30, 41
	desktop := map[int]process{
		10: {"explorer.exe", 0}, 11: {"svchost.exe", 0}, terminal: {"WindowsTerminal.exe", 11},
		shell: {"pwsh.exe", 10}, agent: {"node.exe", shell}, 22: {"conhost.exe", shell}, chat: {"Claude.exe", 10},
	}
	handedOver, ownTab := process{"OpenConsole.exe", 11}, process{"OpenConsole.exe", terminal}
	for name, c := range map[string]struct {
		parent  int
		console process
		consoles
		want []int
	}{
		"handed over":               {agent, handedOver, consoles{}, []int{22, terminal}},
		"a classic console":         {agent, ownTab, consoles{}, []int{22}},
		"another default terminal":  {agent, ownTab, consoles{shownBy: map[int]int{shell: 50, 99: 51}}, []int{22, 50}},
		"a host with no console":    {chat, handedOver, consoles{}, nil},
		"a parent that has exited":  {99, ownTab, consoles{inTerminal: true}, []int{terminal}},
		"a terminal that says, too": {agent, handedOver, consoles{shownBy: map[int]int{shell: terminal}}, []int{22, terminal}},
	} {
		c.processes = maps.Clone(desktop)
		c.processes[40] = c.console
		pids := ancestors(c.parent, func(pid int) (process, bool) { p, ok := c.processes[pid]; return p, ok })
		got := c.terminals(pids)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
		g, _ := hostGuard(t)
		g.host = func() host { return host{} }
		g.AddHost(Host{PIDs: append(pids, got...)}, "")
		if closed := g.MayLook(App{Name: "windowsterminal", PID: terminal}) != nil; closed != slices.Contains(c.want, terminal) {
			t.Errorf("%s: a named session has the terminal closed: %t", name, closed)
		}
	}
}
