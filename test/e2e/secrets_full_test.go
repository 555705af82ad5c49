//go:build linux && full

package e2e

import (
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

func TestKeePassXCIsClosed(t *testing.T) {
	a, vault := start(t, options{}), filepath.Join(t.TempDir(), "home.kdbx")
	cli := func(input string, args ...string) {
		command := exec.Command("keepassxc-cli", args...)
		command.Stdin, command.Env = strings.NewReader(input), a.env
		check(t, command.Run())
	}
	cli("master\nmaster\n", "db-create", "-p", "-t", "100", vault)
	cli("master\nplumtree99\n", "add", "-u", "ann", "-p", vault, "Mail")

	a.refused("app_not_allowed", "app_launch", `{"name":"KeePassXC"}`).has("allowPasswordManagers")
	app := a.desktop.Run(t, "env", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1", "keepassxc", "--pw-stdin", vault)
	must(io.WriteString(app.Stdin, "master\n"))
	desk.Eventually(t, "its window", func() bool {
		return strings.HasPrefix(a.try("screen_observe", `{"window":"keepassxc"}`).Text, "app_not_allowed")
	})
	pixelText(t, a.do("screen_observe", `{"window":"screen"}`).lacks("Mail").image()).lacks("Mail", "Database")

	// Opened by the owner, it still asks before it shows a password.
	a.configure(instant + "  allowPasswordManagers: true\n")
	a.observeWhen("keepassxc", `"Mail"`)
	a.do("computer_click", `{"label":"Mail"}`)
	eye := a.do("screen_observe", `{}`).element(`checkbox ""`)
	id := a.refused("approval_required", "computer_click", `{"element":%d}`, eye).has("Kind: reveal").approval()
	a.inTerminal("approve --yes --scope session "+id, "", false).has("only once")
	a.do("screen_read", `{}`).lacks("plumtree99")
	a.approve(id)
	a.do("computer_click", `{"element":%d}`, eye).has("plumtree99")
}

func TestABrowserOpensNoKeyAndShowsNoCard(t *testing.T) {
	key, body := sshKey(t)
	s, a := newSite(t), withBrowser(t)
	a.refused("app_not_allowed", "app_launch", `{"name":"browser","open":%s}`, js("file://"+key))
	a.browse(s.url+"/bank.html", "Send money")

	a.do("screen_observe", `{}`).has("[card number hidden]", `password "Code on the back"`).lacks("5555", `"737"`)
	a.do("screen_read", `{}`).has("Saved card").lacks("5555", "737\n")
	a.do("screen_zoom", `{}`).showsNoSecret().has("Saved card").lacks("737\n")
	a.refused("password_field", "computer_type", `{"label":"Code on the back","text":"1"}`)

	a.do("computer_key", `{"key":"ctrl+l"}`)
	for _, address := range []string{"file://" + key, key, "chrome://password-manager/passwords"} {
		a.refused("app_not_allowed", "computer_type", `{"text":%s,"submit":true,"replace":true}`, js(address)).lacks(body...)
	}
	a.do("computer_type", `{"text":%s,"replace":true}`, js("file://"+strings.TrimSuffix(key, "sh/id_rsa")))
	a.refused("app_not_allowed", "computer_type", `{"text":"sh/id_rsa","submit":true}`).lacks(body...)

	// The owner opens it.
	owner := exec.Command("xdotool", "key", "ctrl+l", "type", "file://"+key+"\n")
	owner.Env = a.env
	check(t, owner.Run())
	desk.Eventually(t, "the window closing to the agent", func() bool {
		return strings.HasPrefix(a.try("screen_read", `{}`).lacks(body...).Text, "app_not_allowed")
	})
}
