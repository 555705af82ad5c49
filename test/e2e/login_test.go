//go:build linux

package e2e

import (
	"strings"
	"testing"

	"deskhand/test/desk"
)

func (a *agent) storeSecret(value string, args ...string) {
	a.t.Helper()
	command := a.command(append([]string{"secret", "set"}, args...)...)
	command.Stdin = strings.NewReader(value + "\r\n")
	a.ownerSays(command, true)
}

func TestASecretIsTypedIntoItsApp(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("mail")
	for _, bad := range []string{"a", "a --site x.test --app mail", "a --site https://me@x.test", "a --site *.x.test", "a --site ftp://x.test", "a --app firefox", "../a --app mail", "a value --app mail"} {
		command := a.command(append([]string{"secret", "set"}, strings.Fields(bad)...)...)
		command.Stdin = strings.NewReader("a fine value")
		a.ownerSays(command, false)
	}
	a.ownerReads("secret", "list").has("No secret")
	a.ownerSays(a.command("secret", "delete", "mail"), false).has("unknown command")
	a.storeSecret("an earlier one", "site", "--site", "localhost:3000")
	a.storeSecret("\ufeffdamson-密码 7", "mail", "--app", "Mail")
	a.storeSecret("", "other", "--app", "mail", "--command", "echo green$(echo gage)-12")
	a.inTerminal("secret set site --site Example.com/login", "from a prompt\n", true).has("https://example.com", "earlier site, which was for http://localhost:3000")
	a.ownerReads("secret", "list", "--json").has(`{"name":"mail","app":"Mail"}`, `"site":"https://example.com"`).lacks("echo")

	a.refused("password_field", "computer_type", `{"label":"Secret","secret":"site"}`)
	a.refused("password_field", "computer_type", `{"label":"User","secret":"mail"}`)
	a.refused("invalid_argument", "computer_type", `{"label":"Secret","secret":"mail","text":"x"}`)
	a.refused("invalid_argument", "computer_type", `{"label":"Secret","replace":true}`)
	p.never("text ")
	a.do("computer_type", `{"label":"Secret","secret":"mail"}`).lacks("damson", "not be read back")
	p.said(`text Secret "damson-密码 7"`, 1)
	a.do("computer_type", `{"secret":"other"}`)
	p.said(`text Secret "greengage-12"`, 1)

	// A process that never ran the command masks its value too.
	p.tell("relabel|Idle|It is greengage-12")
	a.ownerReads("call", "screen_observe", `{"window":"mail"}`).has("It is [secret hidden]").lacks("greengage")
	a.ownerReads("log").has(`type secret "mail"`)
	a.stateLacks("damson", "greengage")
	a.ownerReads("secret", "remove", "mail")
	a.refused("not_found", "computer_type", `{"secret":"mail"}`)
}

func TestTheOwnerAnswersFromATerminal(t *testing.T) {
	t.Parallel()
	a := start(t, options{Settings: instant + "attention: {desktopNotifications: false}\n"})
	p := a.probe("mail")
	t.Cleanup(func() { _ = a.command("session", "end", "work", "--force").Run() })
	a.ownerSays(a.command("hand-back"), false).has("no agent is waiting")
	for _, c := range []struct{ call, answer, want string }{
		{"call", "hand-back", "Unlocked"},
		{"call --session work", "hand-back --decline", "approval_denied"},
	} {
		var output syncBuffer
		call := a.command(append(strings.Fields(c.call), "screen_observe", `{"window":"mail"}`, "ask_owner", `{"message":"Unlock it, please"}`)...)
		call.Stdout = &output
		check(t, call.Start())
		desk.Eventually(t, "the alert", func() bool { return strings.Contains(a.owner("inbox"), `asks: "Unlock it, please"`) })
		a.ownerReads("inbox").has("C3")
		p.tell("relabel|Idle|Unlocked")
		// A lone call registers only once it has asked.
		desk.Eventually(t, "the answer", func() bool { return a.command(strings.Fields(c.answer)...).Run() == nil })
		if _ = call.Wait(); !strings.Contains(output.String(), c.want) {
			t.Errorf("%s answered:\n%s", c.call, output.String())
		}
		desk.Eventually(t, "the alert closing", func() bool { return !strings.Contains(a.owner("inbox"), "Unlock") })
	}
}
