package consequence

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"deskhand/internal/config"
)

// Control is something that an action activates or types in.
type Control struct {
	// Role is a platform.Role, or "ocr".
	Role, Name string
	// Hints are what its maker called it: an id, classes, an icon's name.
	Hints string
	// Link is the address that it leads to.
	Link string
	// Dialog is the title and text of the dialog that holds it.
	Dialog string
	// Beside is the names of the buttons next to it, or of the other items in its menu.
	Beside []string
	// AtPassword: it lies in or right beside a password field.
	AtPassword bool
	// InPage: it is part of a web page.
	InPage bool
	// Undo: the app, or the page if it is in one, offers Undo.
	Undo bool
	// Editing: the keyboard is in a text or a cell that can be edited.
	Editing bool
}

// Place is where an action happens.
type Place struct {
	FileManager, MailClient bool
	Title, Address, Heading string
	// Record is the control's row, or the text just before it.
	Record string
	// Fields are the names of the inputs of the form.
	Fields []string
}

// Finding is one consequence that an action may have. The kind is empty where it cannot be told.
type Finding struct {
	Kind   config.Kind
	Reason string
}

// findings holds each kind once, with its first reason.
type findings []Finding

func (fs *findings) add(kind config.Kind, format string, texts ...string) {
	if slices.ContainsFunc(*fs, func(f Finding) bool { return f.Kind == kind }) {
		return
	}
	quoted := make([]any, len(texts))
	for i, text := range texts {
		quoted[i] = fmt.Sprintf("%.160q", strings.Join(strings.Fields(text), " ")) // enough to read in a question
	}
	*fs = append(*fs, Finding{kind, fmt.Sprintf(format, quoted...)})
}

// Longer text that can be clicked is a title or a sentence, not a command. A button may say more, until it is a card.
const (
	maxCommand = 6 * charactersInWord
	maxButton  = 16 * charactersInWord
	// maxChinese is lower, since Chinese has no endings to spell out and no place for the verb to check.
	maxChinese = 8
)

func (c Control) isButton() bool {
	return c.Role == "button" || c.Role == "toggle" || c.Role == "menuitem"
}

// onlyChooses reports whether it holds text, or chooses or opens something, so that another control does the deed.
func (c Control) onlyChooses() bool {
	return slices.Contains([]string{"text", "password", "terminal", "document", "dialog", "tab", "header", "menu", "menubar", "checkbox", "radio", "combobox"}, c.Role)
}

// Judge gives every consequence that activating a control may have.
func (l *Lexicon) Judge(c Control, at Place) []Finding {
	var found findings
	label := l.read(withoutNames(c.Name))
	deeds, excused := l.labelDeeds(c, at, label)
	if c.AtPassword && (!hasWords(c.Name) || label.is(peek) || slices.Contains(l.hinted(c.Name), config.Reveal)) {
		found.add(config.Reveal, "it may show the password next to it")
	}
	if c.onlyChooses() {
		deeds = slices.DeleteFunc(deeds, func(d deed) bool { return d.kind != config.Reveal || c.Role != "checkbox" && c.Role != "radio" })
	}
	link := l.readLink(c, at)
	for _, d := range deeds {
		switch {
		case link.onlyNavigates(d):
		case d.kind == config.Reveal:
			found.add(d.kind, "%s would show a password or a key", c.Name)
		default:
			found.add(d.kind, "%s says %s", c.Name, d.phrase())
		}
	}
	if c.onlyChooses() {
		return found
	}
	if c.isButton() && label.is(bins) && !label.is(harmless) && !l.amongPlaces(c, at) {
		found.add(config.Destroy, "%s may move something there", c.Name)
	}
	if len(found) == 0 && !excused && c.isButton() && label.has(irreversible) && !label.declines() && !label.has(looks) && !label.has(save) && len(Words(c.Name)) > 1 {
		found.add(config.Destroy, "%s says that it is for good", c.Name)
	}
	if c.isButton() && c.InPage && !excused && label.buysAtAPrice() && slices.ContainsFunc([]string{at.Record, c.Dialog, at.Heading}, price().MatchString) {
		found.add(config.Pay, "%s stands by a price", c.Name)
	}
	if link.acts && !excused {
		for _, kind := range link.kinds {
			if kind == config.Destroy || kind == config.EndSession || link.signed {
				found.add(kind, "its address shows that the link does something")
			}
		}
	}
	if !link.isPage && (!excused || isIdentifier(c.Name)) {
		l.judgeHints(c, label, &found)
	}
	if !link.isPage && !excused {
		l.judgeAnswer(c, at, label, &found)
	}
	return found
}

var price = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\p{Sc}[\s\p{Zs}]?\d|\d[\s\p{Zs}]?(\p{Sc}|[元円원]|zł|руб|(USD|EUR|GBP|CHF|PLN|TL)\b)|\b(USD|EUR|GBP|CHF)[\s\p{Zs}]?\d`)
})

// buysAtAPrice reports whether a label's verb is one that spends money where a price is named, as Confirm is.
func (ts texts) buysAtAPrice() bool {
	return slices.ContainsFunc(ts, func(t *text) bool {
		return t.any(priced, func(m match) bool {
			return m.kind == config.Pay && t.commands(m) && !t.struck(m) && !t.negated(m) && !t.looksAt(m) && !t.beside(topics, m) && !t.beside(screens, m)
		})
	})
}

// labelDeeds gives what a label says that it will do, and whether it has a dangerous phrase that it does not mean.
func (l *Lexicon) labelDeeds(c Control, at Place, label texts) ([]deed, bool) {
	undoable := (c.Undo || c.Editing && !c.InPage && c.Role == "menuitem") && !at.FileManager
	deeds, excused := label.deeds(func(t *text, m match) bool {
		return t.looksAt(m) || undoable && (t.spares(m, edits) || !c.InPage && l.deletesText(c, t, m))
	})
	return slices.DeleteFunc(deeds, func(d deed) bool {
		if d.list == warnings || d.list == inPage && (!c.InPage || c.Dialog != "" && d.kind == config.EndSession) || d.list == ambiguous && !d.commands(d.match) {
			return true
		}
		if d.kind == config.Grant && d.rest == nil && l.read(c.Name+"\n"+c.Dialog+"\n"+at.Heading+"\n"+identifierWords(c.Hints)).has(cookies) {
			return true
		}
		isCaption := (c.isButton() || c.onlyChooses()) && d.length() <= maxButton
		return !isCaption && !c.readsAsCommand(d) || l.isFalseFriend(d, label, c, at)
	}), excused
}

// readsAsCommand tells "Delete account" from "delete-me.txt", "Transfer news" and a sentence.
// A link, a list item or plain text may be a command, but is more often content.
func (c Control) readsAsCommand(d deed) bool {
	if isQuestion(c.Name) || !c.isShort(d.length(), d.order == verbAnywhere) || !d.commands(d.match) {
		return false
	}
	// A list holds tasks and subjects, such as "Send the report".
	listed := slices.Contains([]string{"item", "row", "cell", "heading"}, c.Role) && (d.kind == config.Send || d.kind == config.Run || d.kind == config.Grant)
	if (d.list != ambiguous || d.aided(d.match) || d.order == verbLast) && !listed {
		return !fileName().MatchString(c.Name) || c.Role == "link" && d.kind == config.Destroy && strings.Contains(c.Name, " ")
	}
	return !fileName().MatchString(c.Name) && d.madeOf(d.whole(), func(m match) bool {
		return m.kind != "" && m.list != fields || slices.Contains([]list{yes, next, joiners, auxiliaries, harmless}, m.list)
	})
}

// isShort lets a long link be a command if it names its object: "Permanently delete my account and all of its data".
func (c Control) isShort(size int, chinese bool) bool {
	if chinese {
		return size <= maxChinese
	}
	return size <= maxCommand || c.Role == "link" && slices.ContainsFunc(Words(c.Name), func(word string) bool { return word == "my" || word == "this" })
}

// deletesText reports whether m is the bare Delete that stands with Cut and Paste in a text's menu.
func (l *Lexicon) deletesText(c Control, t *text, m match) bool {
	return m.kind == config.Destroy && m.rest == nil && c.Editing && c.Role == "menuitem" && t.size(0, m.start)+t.size(m.end, len(t.tokens)) == 0 &&
		!t.has(valuables) && !t.has(bins) && slices.ContainsFunc(c.Beside, l.MovesText)
}

// amongPlaces reports whether a control that is named after the trash only opens it, as in a file manager's Go menu and path bar.
func (l *Lexicon) amongPlaces(c Control, at Place) bool {
	return at.FileManager && (c.Role == "toggle" || c.Role == "menuitem" && !slices.ContainsFunc(c.Beside, l.MovesText))
}

// isFalseFriend reports whether the surroundings are in a language where the word is harmless,
// as "wissen" is in German and is not in Dutch.
func (l *Lexicon) isFalseFriend(d deed, label texts, c Control, at Place) bool {
	return slices.ContainsFunc(label, func(other *text) bool {
		if other.language == d.language || !other.any(falseFriends, func(m match) bool { return m.span == d.span }) {
			return false
		}
		lead := 0
		for _, t := range l.read(strings.Join(append([]string{c.Name, c.Dialog, at.Heading, at.Title}, slices.Concat(c.Beside, at.Fields)...), "\n")) {
			switch t.language {
			case other.language:
				lead += t.familiarity()
			case d.language:
				lead -= t.familiarity()
			}
		}
		// With nothing to go by, an interface is taken to be in English.
		return lead > 0 || lead == 0 && other.name == "en"
	})
}

func hasWords(name string) bool {
	return slices.ContainsFunc(tokenize(name, false), func(t token) bool { return t.class == character || t.class == word && len(t.text) > 1 })
}

// judgeHints goes by the icon, id and classes, where the label does not say what the control does.
// A label that does is believed, since a class such as "delete" is often there for its colour.
func (l *Lexicon) judgeHints(c Control, label texts, found *findings) {
	if c.Role == "item" || c.Role == "row" || c.Role == "heading" || c.Role == "cell" && hasWords(c.Name) {
		return // the icon says what the entry is
	}
	evidence := c.Hints
	switch {
	case !hasWords(c.Name), isIdentifier(c.Name) && (c.isButton() || c.Role == "image" || !fileName().MatchString(c.Name) && strings.Contains(c.Name, "_")):
		evidence += " " + c.Name
	case !c.isButton() || label.declines() || label.has(looks):
		return
	case label.is(yes, next, submit), !slices.ContainsFunc(label, func(t *text) bool { return t.familiarity() > 0 }):
		evidence += " " + strings.Map(func(r rune) rune {
			if isWordPart(r) {
				return -1
			}
			return r
		}, c.Name)
	default:
		return
	}
	for _, kind := range l.hinted(evidence) {
		// An eye or a play button is dangerous only at a password field, or by its label.
		if kind != config.Reveal || slices.Contains(l.read(identifierWords(evidence)).kindsIn(fields), kind) {
			found.add(kind, "its icon or id is %s", evidence)
		}
	}
}

// hinted gives the kinds that identifiers and symbols point to.
func (l *Lexicon) hinted(identifiers string) []config.Kind {
	return l.read(identifierWords(identifiers)).kindsIn(hints)
}

// Mentions gives a finding if a control's label, or the dialog that it agrees to, has one of the owner's words.
func (l *Lexicon) Mentions(c Control, words []string) []Finding {
	if c.onlyChooses() || len(words) == 0 {
		return nil
	}
	size, chinese := 0, 0
	for _, t := range tokenize(normalize(c.Name), false) {
		if t.class == character && isUnspaced([]rune(t.text)[0]) {
			chinese++
		} else {
			size += t.size()
		}
	}
	if !c.isButton() && (!c.isShort(size, false) || chinese > maxChinese || fileName().MatchString(c.Name)) {
		return nil
	}
	var found findings
	for _, word := range words {
		switch word = normalize(word); {
		case word == "":
		case containsPhrase(c.Name, word), containsPhrase(strings.ReplaceAll(c.Name, "_", " "), word):
			found.add("", "%s says %s", c.Name, word)
		case containsPhrase(c.Dialog, word) && l.read(c.Name).agrees():
			found.add("", "it agrees to %s", c.Dialog)
		}
	}
	return found
}

// IsBin reports whether a name is the trash's.
func (l *Lexicon) IsBin(name string) bool {
	return !fileName().MatchString(name) && l.read(name).is(bins)
}

// MovesText reports whether a name is Cut's, Copy's or Paste's.
func (l *Lexicon) MovesText(name string) bool { return l.read(name).is(clipboard) }

// IsUndo reports whether a name is Undo's, with or without what it would take back.
func (l *Lexicon) IsUndo(name string) bool {
	return slices.ContainsFunc(l.read(name), func(t *text) bool {
		return t.any(undo, func(m match) bool { return t.atEdge(m.span) || m.start == 0 })
	})
}

// NamesEdit reports whether a name has something that an editor removes, such as a row, so that Undo bears on it.
func (l *Lexicon) NamesEdit(name string) bool {
	ts := l.read(name)
	return ts.has(edits) && slices.Contains(ts.kindsIn(verbs), config.Destroy)
}

// Cancels reports whether a name is that of a button that backs out of a dialog.
func (l *Lexicon) Cancels(name string) bool { return l.read(name).is(cancel, no) }
