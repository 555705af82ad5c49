package config

import (
	"cmp"
	"errors"
	"strings"
)

// Kind is a consequence that cannot be taken back. The guards ask about each by default.
type Kind string

// The kinds.
const (
	// Destroy deletes, discards or overwrites.
	Destroy Kind = "destroy"
	// Pay spends money or commits to something, as booking and signing do.
	Pay Kind = "pay"
	// Send lets something out to other people: a message, a post, a merge, a release.
	Send Kind = "send"
	// Grant gives an app or a person access.
	Grant Kind = "grant"
	// EndSession signs out, shuts down or restarts.
	EndSession Kind = "endSession"
	// Reveal shows, copies or exports a secret.
	Reveal Kind = "reveal"
	// Run runs a command.
	Run Kind = "run"
)

// AllKinds lists the kinds in the order in which they are shown.
var AllKinds = []Kind{Destroy, Pay, Send, Grant, EndSession, Reveal, Run}

// Kinds gives each kind a policy of its own, or Default to follow ComputerUse.Approvals.
type Kinds struct {
	Destroy    Policy `yaml:"destroy" json:"destroy" enum:"ask,deny,allow,default"`
	Pay        Policy `yaml:"pay" json:"pay" enum:"ask,deny,allow,default"`
	Send       Policy `yaml:"send" json:"send" enum:"ask,deny,allow,default"`
	Grant      Policy `yaml:"grant" json:"grant" enum:"ask,deny,allow,default"`
	EndSession Policy `yaml:"endSession" json:"endSession" enum:"ask,deny,allow,default"`
	Reveal     Policy `yaml:"reveal" json:"reveal" enum:"ask,deny,allow,default"`
	Run        Policy `yaml:"run" json:"run" enum:"ask,deny,allow,default"`
}

// Of gives a kind's policy. It is Default for the empty kind.
func (k Kinds) Of(kind Kind) Policy {
	policies := map[Kind]Policy{Destroy: k.Destroy, Pay: k.Pay, Send: k.Send, Grant: k.Grant, EndSession: k.EndSession, Reveal: k.Reveal, Run: k.Run}
	return cmp.Or(policies[kind], Default)
}

// Rule is the policy for one kind in one app, or on one site.
type Rule struct {
	Kind   Kind   `yaml:"kind" json:"kind" enum:"destroy,pay,send,grant,endSession,reveal,run"`
	App    string `yaml:"app,omitempty" json:"app"`
	Site   Site   `yaml:"site,omitempty" json:"site"`
	Policy Policy `yaml:"policy" json:"policy" enum:"ask,deny,allow"`
}

func (r Rule) validate() error {
	const example = "as in {kind: send, site: mail.example.com, policy: allow}"
	switch {
	case r.Kind == "" || r.Policy == "":
		return errors.New("a rule needs a kind and a policy, " + example)
	case r.App == "" && r.Site == "":
		return errors.New("a rule needs an app or a site, " + example + "; a policy for everywhere goes under computerUse.kinds")
	case r.App != "" && r.Site != "":
		return errors.New("a rule is for an app or for a site, not both; remove one")
	case strings.Contains(r.App, "://"):
		return badValue("app", r.App, "%.80q is no app; write site: in place of app", r.App)
	case strings.ContainsAny(r.App, ",，、;；"):
		return badValue("app", r.App, "%.80q is several apps; write a rule for each", r.App)
	}
	return nil
}
