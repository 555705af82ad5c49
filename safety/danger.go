package safety

import (
	"slices"
	"strings"

	"deskhand/internal/config"
	"deskhand/safety/consequence"
)

// finding is one consequence that an action may have. The kind is empty where it cannot be
// told, as for the owner's own words and keys; only the approvals setting governs those.
type finding struct {
	kind   config.Kind
	reason string
}

// lexicon gives the word lists in force. A broken file of the owner's is reported by WordsProblem.
func (p policy) lexicon() *consequence.Lexicon {
	if p.words == nil {
		return consequence.BuiltIn()
	}
	lexicon, _ := p.words.Lexicon()
	return lexicon
}

// WordsProblem says which of the owner's word files are not in force, or is nil.
func (g *Guard) WordsProblem() error {
	_, err := g.words.Lexicon()
	return err
}

// danger gives every consequence that an action may have, so that allowing one kind does not
// let another through.
func (p policy) danger(a Action) []finding {
	if !a.Verb.operates() && !slices.ContainsFunc(a.Controls, func(c Control) bool { return c.Chosen }) {
		return nil
	}
	var safe []string
	for app, labels := range p.ComputerUse.SafeControls {
		if app == "*" || a.App.isIn([]string{app}) {
			safe = append(safe, labels...)
		}
	}
	lexicon, place := p.lexicon(), a.place()
	found := p.keyDanger(a, place, safe)
	for _, c := range a.Controls {
		if slices.ContainsFunc(safe, func(label string) bool { return slices.Equal(consequence.Words(label), consequence.Words(c.Name)) }) {
			continue
		}
		if a.Verb == Drag && lexicon.IsBin(c.Name) {
			found = append(found, consequence.Finding{Kind: config.Destroy, Reason: "it drags to or from " + quote(c.Name)})
		}
		if c.Acts || c.Chosen {
			found = slices.Concat(found, lexicon.Judge(c.inContext(), place), lexicon.Mentions(c.inContext(), p.ComputerUse.DangerousWords))
		}
	}
	var findings []finding
	for _, f := range found {
		if !slices.ContainsFunc(findings, func(earlier finding) bool { return earlier.kind == f.Kind }) {
			findings = append(findings, finding{f.Kind, f.Reason})
		}
	}
	return findings
}

// keyDanger gives what a key does by itself, apart from the controls that it activates.
func (p policy) keyDanger(a Action, place consequence.Place, safe []string) (found []consequence.Finding) {
	chord := a.Chord
	if a.Verb == Type && strings.ContainsAny(a.Text, "\r\n") {
		chord = "enter"
	}
	if chord == "" || slices.ContainsFunc(safe, func(entry string) bool {
		var excused config.Chord
		return excused.UnmarshalText([]byte(entry)) == nil && string(excused) == chord
	}) {
		return nil
	}
	var focus Control
	if i := slices.IndexFunc(a.Controls, func(c Control) bool { return !c.Acts && !c.Chosen }); i >= 0 {
		focus = a.Controls[i]
	}
	found = p.lexicon().JudgeKey(chord, focus.inContext(), place)
	if a.Verb == Key && slices.Contains(p.ComputerUse.DangerousKeys, config.Chord(chord)) {
		found = append(found, consequence.Finding{Reason: chord + " is a dangerous key"})
	}
	return found
}

func (c Control) inContext() consequence.Control {
	return consequence.Control{
		Role: c.Role, Name: c.Name, Hints: c.Hints, Link: c.Link, Dialog: c.Dialog, Beside: strings.FieldsFunc(c.Beside, func(r rune) bool { return r == '\n' }),
		AtPassword: c.AtPassword, InPage: c.InPage, Undo: c.Undo, Editing: c.Editing,
	}
}

func (a Action) place() consequence.Place {
	place := consequence.Place{
		FileManager: a.App.isIn(fileManagers), MailClient: a.App.isIn(mailClients),
		Title: a.App.Title, Address: a.Context.Address.Text, Heading: a.Context.Heading.Text, Record: a.Context.Row.Text,
	}
	for _, field := range a.Context.Form.Fields {
		if field.Value != "checked" { // a check box's name is a sentence, such as "Send me a message"
			place.Fields = append(place.Fields, field.Name)
		}
	}
	return place
}

var mailClients = []string{
	"betterbird", "claws-mail", "com.apple.mail", "com.microsoft.outlook", "evolution", "foxmail", "geary", "kmail", "mailspring", "olk", "outlook", "sylpheed", "thunderbird", "thunderbird-*",
}

// AsksToConfirm reports whether text that merely stands before a button is a question that the
// button answers. Pages often build a confirmation without marking it as a dialog.
func AsksToConfirm(text, button string, beside ...string) bool {
	return text != "" && consequence.BuiltIn().AsksToConfirm(text, button, beside)
}
