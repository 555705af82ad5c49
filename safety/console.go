package safety

import "slices"

// consoles is what Windows tells of its consoles. The terminal that shows one need not be an ancestor of
// the programs in it. As the default terminal, Windows Terminal is started by a service and handed the console:
//
//	explorer -> pwsh -> conhost
//	svchost  -> OpenConsole
//	svchost  -> WindowsTerminal
type consoles struct {
	processes map[int]process
	// shownBy gives the terminal's process for a console's first program, where the terminal has said so. It often has not.
	shownBy map[int]int
	// inTerminal: Windows Terminal's variable was inherited, as it also is through WSL and past a parent that has exited.
	inTerminal bool
}

// terminals gives the processes whose windows may show the console of one of the ancestors. Nothing says
// which handed-over console is whose, so in doubt Windows Terminal counts as the host's.
func (c consoles) terminals(ancestors []int) (pids []int) {
	var hasConsole, handedOver bool
	var windowsTerminals []int
	for pid, p := range c.processes {
		switch name := plainName(p.name); {
		case name == "conhost" && slices.Contains(ancestors, p.parent):
			hasConsole, pids = true, append(pids, pid)
		case name == "openconsole" && plainName(c.processes[p.parent].name) == "svchost":
			handedOver = true
		case name == "windowsterminal":
			windowsTerminals = append(windowsTerminals, pid)
		}
	}
	for _, pid := range ancestors {
		if terminal, ok := c.shownBy[pid]; ok {
			pids = append(pids, terminal)
		}
	}
	if c.inTerminal || hasConsole && handedOver {
		pids = append(pids, windowsTerminals...)
	}
	slices.Sort(pids)
	return slices.Compact(pids)
}
