package macos

import (
	"path/filepath"
	"strings"
)

// NSWorkspace and NSRunningApplication may be read on any thread. The main run loop keeps them up to date.

func (*native) dockApps() (pids []int) {
	pooled(func() {
		for _, app := range itemsOf(class("NSWorkspace").send("sharedWorkspace").send("runningApplications")) {
			if ask[int](app, "activationPolicy") != nsApplicationActivationPolicyRegular {
				continue
			}
			if pid := ask[int32](app, "processIdentifier"); pid > 0 {
				pids = append(pids, int(pid))
			}
		}
	})
	return pids
}

func (*native) frontmostApp() (pid int) {
	pooled(func() {
		pid = int(ask[int32](class("NSWorkspace").send("sharedWorkspace").send("frontmostApplication"), "processIdentifier"))
	})
	return pid
}

func (*native) process(pid int) (b bundle) {
	pooled(func() {
		app := class("NSRunningApplication").send("runningApplicationWithProcessIdentifier:", int32(pid))
		b = bundle{
			id: stringOf(app.send("bundleIdentifier")), name: stringOf(app.send("localizedName")),
			program: stringOf(app.send("executableURL").send("lastPathComponent")),
		}
	})
	return b
}

func (*native) bundleAt(path string) (b bundle) {
	pooled(func() {
		found := class("NSBundle").send("bundleWithPath:", temporary(path))
		if program := stringOf(found.send("executablePath")); program != "" {
			shown := stringOf(class("NSFileManager").send("defaultManager").send("displayNameAtPath:", temporary(path)))
			b = bundle{id: stringOf(found.send("bundleIdentifier")), name: strings.TrimSuffix(shown, ".app"), program: filepath.Base(program)}
		}
	})
	return b
}
