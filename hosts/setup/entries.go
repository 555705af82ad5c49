package setup

import (
	"regexp"
	"slices"
)

// jsonServer edits the server's entry in a host's JSON file. Keys that the user added to it stay.
func jsonServer(section string, typed bool, o Options) editor {
	return editJSON(func(top node, remove bool) error {
		if remove {
			if servers, i := top.find(section); i >= 0 {
				if _, i := servers.find(serverName); i >= 0 {
					servers.cut(i)
					if !slices.Contains(o.kept, section) {
						top.cutIfEmpty(section)
					}
				}
			}
			return nil
		}
		servers, err := top.open(section, "{}")
		if err != nil {
			return err
		}
		server, err := servers.open(serverName, "{}")
		if err != nil {
			return err
		}
		if typed {
			set(server, "type", "stdio")
		}
		set(server, "command", o.Command)
		set(server, "args", o.ServeArgs())
		return nil
	})
}

// hookFile describes a host's file of hooks: {"hooks": {EVENT: [entry, ...]}}.
type hookFile struct {
	host      string
	events    []string
	grouped   bool  // an entry is a group of handlers, not a handler
	shell     shell // that which runs the hooks on Windows
	versioned bool  // the file must say "version": 1
}

type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
}

// group has no matcher, so that it sees every tool.
type group struct {
	Hooks []handler `json:"hooks"`
}

func (f hookFile) editor(o Options) editor {
	program := f.shell.here().program(o.Command) + " hook"
	command := program + " --host " + f.host
	if o.Home != "" {
		command += " --home " + f.shell.here().word(o.Home)
	}
	// A hook from a deskhand that has moved since is ours too.
	ours := regexp.MustCompile(`(deskhand(\.exe)?['"]? hook|` + regexp.QuoteMeta(program) + `)( |$)`)
	return editJSON(func(top node, remove bool) error {
		if remove {
			removeHooks(top, ours, o.kept)
			return nil
		}
		if _, i := top.find("version"); f.versioned && i < 0 {
			set(top, "version", 1)
		}
		hooks, err := top.open("hooks", "{}")
		if err != nil {
			return err
		}
		for _, event := range f.events {
			entries, err := hooks.open(event, "[]")
			if err != nil {
				return err
			}
			f.register(entries, command, ours)
		}
		return nil
	})
}

// register leaves exactly one handler of ours among an event's entries.
func (f hookFile) register(entries node, command string, ours *regexp.Regexp) {
	found := false
	sift(entries, func(h node) bool {
		if !ours.MatchString(h.text("command")) {
			return false
		}
		if found {
			return true
		}
		found = true
		set(h, "command", command)
		return false
	})
	switch h := (handler{"command", command}); {
	case found:
	case f.grouped:
		push(entries, group{[]handler{h}})
	default:
		push(entries, h)
	}
}

func removeHooks(top node, ours *regexp.Regexp, kept []string) {
	hooks, i := top.find("hooks")
	if i < 0 {
		return
	}
	events, _ := hooks.items()
	for i, event := range slices.Backward(events) {
		emptied := sift(hooks.child(event.value), func(h node) bool { return ours.MatchString(h.text("command")) })
		if !emptied || slices.Contains(kept, "hooks/"+event.name()) {
			continue
		}
		hooks.cut(i)
		if !slices.Contains(kept, "hooks") {
			top.cutIfEmpty("hooks")
		}
	}
}

// sift cuts the handlers that unwanted picks, and any group that is left with none.
// It reports whether that emptied the list.
func sift(list node, unwanted func(handler node) bool) (emptied bool) {
	entries, _ := list.items()
	left := len(entries)
	for i, entry := range slices.Backward(entries) {
		entry := list.child(entry.value)
		handlers, isGroup := entry.find("hooks")
		if isGroup >= 0 && sift(handlers, unwanted) || isGroup < 0 && unwanted(entry) {
			list.cut(i)
			left--
		}
	}
	return left == 0 && len(entries) > 0
}
