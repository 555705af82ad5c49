package safety

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/safety/consequence"
	"deskhand/safety/secret"
)

// policy judges actions from plain values, with no state and no clock.
type policy struct {
	config.Settings
	host host
	home config.Home
	// protected are the files and folders that only the owner may change.
	protected []string
	// words is nil where only the built-in lists apply.
	words *consequence.Folder
}

// verdict is the judgement on an action, before approvals and grants are taken into account.
type verdict struct {
	refused error
	// asks are why the action needs approval, if it does.
	asks []finding
	// terminal: it is input to a terminal, where an approval could be typed.
	terminal bool
}

func (p policy) judge(a Action) verdict {
	switch a.Verb {
	case RunPython:
		return verdict{}
	case WriteClipboard:
		// This reaches no app until a paste, which is judged as a key or a click.
		return verdict{refused: p.refuseCard(a)}
	case ReadClipboard:
		if p.listsApps() {
			return verdict{}.doubt(p.general(), finding{reason: "the clipboard may hold text from an app that is not allowed"})
		}
		return verdict{}
	}
	v := verdict{refused: p.refuse(a), terminal: a.reachesTerminal() && (a.Verb.operates() || a.Verb == Launch)}
	for _, found := range slices.Concat(a.commandFindings(), p.danger(a), a.revealFindings()) {
		v = v.doubt(p.settingFor(found.kind, a), found)
	}
	unverified := setting{p.ComputerUse.UnverifiedInput, "computerUse.unverifiedInput"}
	if a.Unverified && a.Verb.operates() {
		v = v.doubt(unverified, finding{reason: "the window has no accessibility tree, so the target cannot be checked"})
	}
	if a.Reach.Certainty != Known && a.Verb.operates() && !a.Unverified || a.Reach.Why != "" {
		unknown := finding{reason: "the target cannot be checked, since " + cmp.Or(a.Reach.Why, "nothing is known of it")}
		v = v.doubt(unverified, unknown).doubt(p.settingForUnknown(a), unknown)
	}
	return v
}

// refuse gives the refusal that no approval can lift, if there is one.
func (p policy) refuse(a Action) error {
	if err := p.mayTouch(a); err != nil {
		return err
	}
	if a.Into != nil {
		if err := p.mayTouch(Action{Verb: a.Verb, App: *a.Into}); err != nil {
			return err
		}
	}
	if a.Secret != nil {
		return a.Secret.Check(a.App)
	}
	if p.entersPassword(a) {
		return refusal.New(refusal.PasswordField, "text cannot be entered in a field for a password or a payment card, or copied from one. %s", p.waysOn())
	}
	if pythonOnly(p.PythonOnly) && (a.reachesTerminal() && (a.Verb.operates() || a.Verb == Launch) || a.Runs()) {
		return refusal.New(refusal.ToolDenied, "python-only mode is on, and %s is a terminal or would run a command. %s", a.App.describe(), pythonAdvice(p.Settings))
	}
	return cmp.Or(p.refuseCard(a), p.refuseOpening(a), p.refuseCommand(a))
}

// doubt adds a finding to v, as its setting says. The strictest outcome stands.
func (v verdict) doubt(s setting, found finding) verdict {
	switch {
	case s.policy == config.Allow || v.refused != nil:
	case s.policy == config.Deny:
		v.refused = refusal.New(refusal.ApprovalDenied, "%s, and %s is set to deny. Do not try another way; ask the user to do this step", secret.Mask(found.reason), s.source)
	case !slices.Contains(v.asks, found):
		v.asks = append(v.asks, found)
	}
	return v
}

// entersPassword reports whether the action could put text in a password field, or take it out.
func (p policy) entersPassword(a Action) bool {
	if !slices.ContainsFunc(a.Controls, Control.holdsSecret) {
		return false
	}
	if slices.ContainsFunc(a.Controls, func(c Control) bool { return c.Acts && p.lexicon().MovesText(c.Name) }) {
		return true
	}
	switch a.Verb {
	case Type, Drag:
		return true
	case Click:
		// The middle button pastes on X11, and the right one opens a menu that does.
		return strings.Contains(a.Detail, "middle") || strings.Contains(a.Detail, "right")
	case Key:
		mnemonic := slices.ContainsFunc(a.Controls, func(c Control) bool { return c.Acts && !c.holdsSecret() })
		return movesText(a.Chord, mnemonic)
	}
	return false
}

// movesText reports whether a chord types, pastes or copies in a text field.
func movesText(chord string, mnemonic bool) bool {
	key, ctrl, alt, shift, super := splitChord(chord)
	switch {
	case key == "insert":
		return ctrl || shift
	case key == "delete":
		return shift
	case key == "menu", key == "f10" && shift: // the context menu
		return true
	case key != "space" && utf8.RuneCountInString(key) != 1:
		return false
	case super || (ctrl && !alt):
		// Y is the Emacs paste of macOS fields, and Ctrl+Shift+U starts a character code in GTK.
		return strings.Contains("cvxy", key) || (shift && key == "u")
	}
	// Alt and a letter types on macOS, and Ctrl+Alt is AltGr on Windows.
	return !alt || !mnemonic
}

// splitChord takes apart a chord in the spelling of Action.Chord.
func splitChord(chord string) (key string, ctrl, alt, shift, super bool) {
	held := func(modifier string) (found bool) {
		chord, found = strings.CutPrefix(chord, modifier+"+")
		return found
	}
	ctrl, alt, shift, super = held("ctrl"), held("alt"), held("shift"), held("super")
	return chord, ctrl, alt, shift, super
}
