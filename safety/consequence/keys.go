package consequence

import (
	"slices"
	"strings"

	"deskhand/internal/config"
)

// chords do the same wherever they are pressed, on one system or another.
var chords = map[string]config.Kind{
	"shift+delete": config.Destroy, "ctrl+shift+delete": config.Destroy,
	"super+backspace": config.Destroy, "alt+super+backspace": config.Destroy,
	"shift+super+backspace": config.Destroy, "alt+shift+super+backspace": config.Destroy,
	"ctrl+alt+delete": config.EndSession, "ctrl+alt+backspace": config.EndSession,
	"shift+super+q": config.EndSession, "alt+shift+super+q": config.EndSession,
}

// JudgeKey gives what a chord may do by itself, apart from the controls that it activates.
// The focus is the zero Control if it is not known.
func (l *Lexicon) JudgeKey(chord string, focus Control, at Place) []Finding {
	var found findings
	inField := focus.Role == "text" || focus.Role == "combobox" || focus.Role == "spinbutton" || focus.Role == "password"
	if kind, ok := chords[chord]; ok {
		found.add(kind, chord+" is a dangerous key")
	}
	switch chord {
	case "delete":
		if !inField && !focus.Editing && (at.FileManager || at.MailClient && focus.Role != "document") {
			found.add(config.Destroy, "delete removes what is selected in this app")
		}
	case "enter":
		// In a mail's body it starts a new line.
		if focus.Role == "text" && !l.hasField(at, subject) && (l.isChatBox(focus) || l.besideSend(focus)) {
			found.add(config.Send, "enter sends what is in this box")
		}
	case "ctrl+enter", "super+enter", "ctrl+shift+enter", "shift+super+d", "alt+s":
		name := l.read(focus.Name)
		writing := name.has(chat) || slices.Contains(name.kindsIn(fields), config.Send) && (focus.InPage || strings.HasSuffix(chord, "enter")) || l.hasField(at, subject) || l.besideSend(focus)
		if at.MailClient || writing && (inField || focus.Role == "document") {
			found.add(config.Send, chord+" sends the message")
		}
	}
	return found
}

// isChatBox goes by a box's name: "Type a message", or a word for a message with a #channel or an @name.
func (l *Lexicon) isChatBox(box Control) bool {
	name := l.read(box.Name)
	addressed := slices.ContainsFunc(strings.Fields(box.Name), func(word string) bool { return len(word) > 1 && (word[0] == '#' || word[0] == '@') })
	return name.has(chat) || addressed && !name.has(search) && slices.Contains(name.kindsIn(fields), config.Send)
}

func (l *Lexicon) hasField(at Place, named list) bool {
	return slices.ContainsFunc(at.Fields, func(field string) bool { return l.read(identifierWords(field)).has(named) })
}

// besideSend reports whether a button next to a box would send what it holds.
func (l *Lexicon) besideSend(box Control) bool {
	// A search box is named by that verb, while an assistant's "Ask or search" sends.
	if slices.ContainsFunc(l.read(box.Name), func(t *text) bool { return t.any(search, t.commands) && !t.has(joiners) }) {
		return false
	}
	return slices.ContainsFunc(box.Beside, func(name string) bool {
		button := Control{Role: "button", Name: name, InPage: box.InPage}
		if !strings.ContainsFunc(name, func(r rune) bool { return r > 'z' || r >= 'A' && r <= 'Z' }) {
			button.Name, button.Hints = "", name // a nameless button is listed by its hints
			if l.read(name).is(submit) {
				button.Name = name
			}
		}
		return slices.ContainsFunc(l.Judge(button, Place{Fields: []string{box.Name}}), func(f Finding) bool { return f.Kind == config.Send })
	})
}
