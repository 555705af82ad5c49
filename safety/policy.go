package safety

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

// policy judges actions from plain values, with no state and no clock.
type policy struct {
	config.Settings
	host host
	home config.Home
}

// verdict is the judgement on an action, before approvals are taken into account.
type verdict struct {
	refused error
	// ask is why the action needs approval, if it does.
	ask string
	// terminal: it is input to a terminal, where an approval could be typed.
	terminal bool
}

func (p policy) judge(a Action) verdict {
	switch a.Verb {
	case RunPython:
		return verdict{}
	case WriteClipboard:
		// This reaches no app until a paste, which is judged as a key or a click.
		return verdict{}
	case ReadClipboard:
		if p.listsApps() {
			return p.doubt(verdict{}, p.ComputerUse.Approvals, "approvals", "the clipboard may hold text from an app that is not allowed")
		}
		return verdict{}
	}
	if err := p.mayTouch(a); err != nil {
		return verdict{refused: err}
	}
	if a.Into != nil {
		if err := p.mayTouch(Action{Verb: a.Verb, App: *a.Into}); err != nil {
			return verdict{refused: err}
		}
	}
	if entersPassword(a) {
		return verdict{refused: refusal.New(refusal.PasswordField, "text cannot be entered in a password field or copied from one. Ask the user to fill it in, then go on")}
	}
	var v verdict
	if a.reachesTerminal() && (a.Verb.operates() || a.Verb == Launch) {
		if pythonOnly(p.PythonOnly) {
			return verdict{refused: refusal.New(refusal.ToolDenied, "python-only mode is on, and %s is a terminal. %s", a.App.describe(), pythonAdvice(p.Settings))}
		}
		v.terminal = true
	}
	for _, found := range p.danger(a) {
		v = p.doubt(v, p.ComputerUse.Approvals, "approvals", found.reason)
	}
	if a.Unverified && a.Verb.operates() {
		v = p.doubt(v, p.ComputerUse.UnverifiedInput, "unverifiedInput", "the window has no accessibility tree, so the target cannot be checked")
	}
	if a.Reach.Certainty != Known && a.Verb.operates() && !a.Unverified || a.Reach.Why != "" {
		reason := "the target cannot be checked, since " + cmp.Or(a.Reach.Why, "nothing is known of it")
		v = p.doubt(v, p.ComputerUse.UnverifiedInput, "unverifiedInput", reason)
		v = p.doubt(v, p.ComputerUse.Approvals, "approvals", reason)
	}
	return v
}

// doubt adds a doubt to v, as its setting says. The strictest outcome, with its first reason, stands.
func (policy) doubt(v verdict, setting config.Policy, key, reason string) verdict {
	switch {
	case setting == config.Allow || v.refused != nil:
	case setting == config.Deny:
		v.refused = refusal.New(refusal.ApprovalDenied, "%s, and computerUse.%s is set to deny. Do not try another way; ask the user to do this step", reason, key)
	case v.ask == "":
		v.ask = reason
	}
	return v
}

// entersPassword reports whether the action could put text in a password field, or take it out.
func entersPassword(a Action) bool {
	if !slices.ContainsFunc(a.Controls, func(c Control) bool { return c.Password }) {
		return false
	}
	if slices.ContainsFunc(a.Controls, func(c Control) bool { return c.Acts && isOneOf(c.Name, clipboardLabels) }) {
		return true
	}
	switch a.Verb {
	case Type, Drag:
		return true
	case Click:
		// The middle button pastes on X11, and the right one opens a menu that does.
		return strings.Contains(a.Detail, "middle") || strings.Contains(a.Detail, "right")
	case Key:
		mnemonic := slices.ContainsFunc(a.Controls, func(c Control) bool { return c.Acts && !c.Password })
		return movesText(a.Chord, mnemonic)
	}
	return false
}

// movesText reports whether a chord types, pastes or copies in a text field.
func movesText(chord string, mnemonic bool) bool {
	key := chord
	held := func(modifier string) (found bool) {
		key, found = strings.CutPrefix(key, modifier+"+")
		return found
	}
	ctrl, alt, shift, super := held("ctrl"), held("alt"), held("shift"), held("super")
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
