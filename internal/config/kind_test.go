package config

import (
	"reflect"
	"strings"
	"testing"
)

func TestMistakesInKindsAndRules(t *testing.T) {
	const rule = "rules:\n    - {kind: send, app: a, policy: ask}\n    - "
	for text, want := range map[string]string{
		"approvals: ask\n  kinds:\n    sned: allow":                       `did you mean "send"`,
		"approvals: ask\n  kinds:\n    send: yes":                         "one of ask, deny, allow, default",
		rule + "{kind: delete, app: a, policy: ask}":                      "one of destroy, pay",
		rule + "{kind: send, app: a}":                                     "needs a kind and a policy",
		rule + "{kind: send, policy: allow}":                              "needs an app or a site",
		rule + "{kind: send, app: a, site: b, policy: allow}":             "not both",
		rule + "{kind: send, app: 'a, b', policy: deny}":                  "a rule for each",
		rule + "{kind: send, site: example.com/mail, policy: allow}":      "write example.com",
		rule + "{kind: send, site: 'ann@example.com', policy: allow}":     "write example.com",
		rule + "{kind: send, site: '*.example.com', policy: deny}":        "write example.com, which covers",
		rule + "{kind: send, site: 'a.com, b.com', policy: deny}":         "not one site",
		rule + "{kind: send, site: 'a.com,b.com', policy: deny}":          "not one site",
		rule + "{kind: send, site: [a.com, b.com], policy: deny}":         "site",
		rule + "{kind: send, site: 'ftp://example.com', policy: deny}":    "not one site",
		rule + "{kind: send, site: 'example.com:99999', policy: deny}":    "not one site",
		rule + "{kind: send, app: 'https://example.com/', policy: allow}": "in place of app",
	} {
		_, err := Parse([]byte("computerUse:\n  " + text))
		if err == nil || !strings.HasPrefix(err.Error(), "line 4: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %q on line 4", text, err, want)
		}
	}
}

func TestKindsAndRulesAreSaved(t *testing.T) {
	rules := []Rule{{Kind: Send, Site: "https://example.com:8443", Policy: Allow}, {Kind: EndSession, App: "xfce4-session", Policy: Deny}, {Kind: Run, Site: "[::1]:3000", Policy: Ask}}
	text, err := rewrite([]byte("{}"), func(s *Settings) { s.ComputerUse.Kinds.Pay, s.ComputerUse.Rules = Deny, rules })
	if err != nil {
		t.Fatal(err)
	}
	saved, err := Parse(text)
	if err != nil || !reflect.DeepEqual(saved.ComputerUse.Rules, rules) || saved.ComputerUse.Kinds.Of(Pay) != Deny || saved.ComputerUse.Kinds.Of(Send) != Default {
		t.Errorf("%v\n%s", err, text)
	}
}
