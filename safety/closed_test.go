package safety

import (
	"os"
	"path/filepath"
	"testing"
)

func TestProfilesAreClosedToTheHostsTools(t *testing.T) {
	g, user := hostGuard(t)
	work := filepath.Join(user, "work")
	must(t, os.MkdirAll(filepath.Join(g.home.SessionsDir(), "shop", "profiles"), 0o700))
	const cookies = "~/dh/state/desktops/shop/profiles/chromium/Default/Cookies"
	for path, refused := range map[string]bool{cookies: true, "../dh/state/desktops": true, "~/dh/config.yaml": false, "desktops/a": false} {
		checkCall(t, g, work, "Read", "file_path", path, refused)
		checkCall(t, g, work, "Grep", "path", path, refused)
		checkCall(t, g, work, "Bash", "command", "strings "+path, refused)
	}
	checkCall(t, g, work, "Write", "file_path", cookies, true)
	checkCall(t, g, work, "Grep", "path", "~/dh/state", true)
	if g.CheckHostCall("str_replace_editor", []byte(`{"command":"view","path":"`+cookies+`"}`), work) == nil {
		t.Error("an editor can view a profile")
	}
	for script, refused := range map[string]bool{
		"chromium --user-data-dir=$DESKHAND_HOME/state/desktops/shop/profiles/chromium": true,
		"cd ~/dh/state && ls desktops/shop":                                             true, "sudo cat < " + cookies: true, "ls ~/dh/*/*/shop": true, "tar cf x.tar ~/dh": true, "cp -r ~/dh/state /tmp": true,
		"ls ~/dh/state": false, "grep -r TODO ~": false, "grep motion ~/dh/config.yaml": false,
	} {
		checkCall(t, g, work, "Bash", "command", script, refused)
	}
}

func TestAShellUsesASessionButDoesNotAnswerForTheOwner(t *testing.T) {
	g, user := hostGuard(t)
	for script, refused := range map[string]bool{
		"deskhand session end shop --force": true, "deskhand --home ~/dh session end --force=true shop": true,
		"cat forms.jsonl | deskhand serve --session shop": true, "sh -c 'deskhand serve --session=shop'": true,
		"deskhand session end shop": false, "deskhand session list --json": false, "deskhand session end --force --help": false,
		"deskhand call --session shop --home ~/dh app_list": false, "deskhand call --session console app_list": false, "deskhand session end setup": false,
	} {
		checkCall(t, g, user, "Bash", "command", script, refused)
	}
}

func TestTracesAreClosedToTheHostsTools(t *testing.T) {
	g, user := hostGuard(t)
	must(t, os.MkdirAll(g.home.TracesDir(), 0o700))
	for _, tool := range []string{"Read", "Write"} {
		checkCall(t, g, user, tool, "file_path", "~/dh/state/traces/one.deskhand-trace", true)
	}
	for script, refused := range map[string]bool{
		"cat ~/dh/state/traces/*": true, "rm -r ~/dh/state/traces": true, "deskhand trace export": true, "deskhand --home ~/dh trace delete --all": true,
		"deskhand replay routine.yaml --session trace": false, "cat trace.html": false,
	} {
		checkCall(t, g, user, "Bash", "command", script, refused)
	}
}
