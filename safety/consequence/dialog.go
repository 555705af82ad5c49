package consequence

import (
	"slices"
	"strings"
	"unicode"

	"deskhand/internal/config"
)

// A button such as OK says nothing of its own, so it is judged by what it answers.

// prompt is what the text of a dialog or a heading puts to the user.
type prompt struct {
	// asked is the kinds that it proposes, and warned those that it says will follow.
	asked, warned []config.Kind
	question      bool
	// pointed: the question itself is about the dangerous thing.
	pointed bool
	// final: it says that there is no way back.
	final bool
	// offersToSave: it asks whether to save changes, so the dangerous answer is No.
	offersToSave bool
	// exists and replaces together make it a question about overwriting.
	exists, replaces bool
	// closes: it asks whether to close or leave, so Close does not back out.
	closes bool
}

type sentence struct {
	texts
	question bool
}

// sentences are read one by one, so that a "cancel" or "not" that ends one does not undo the next.
func (l *Lexicon) sentences(text string) (all []sentence) {
	for text = withoutNames(text); text != ""; {
		end := strings.IndexAny(text, "\n.?!;。？！；؟")
		if end < 0 {
			end = len(text)
		}
		rest := strings.TrimLeft(text[end:], "\n.?!;。？！；؟ ")
		all = append(all, sentence{l.read(text[:end]), isQuestion(text[:len(text)-len(rest)])})
		text = rest
	}
	return all
}

func isQuestion(text string) bool {
	// Greek asks with a semicolon, and Armenian with a mark inside the word.
	return strings.ContainsAny(text, "?？؟\u037e՞") || strings.Contains(text, ";") && strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Greek, r) })
}

func (l *Lexicon) readPrompt(said string) prompt {
	var p prompt
	all := l.sentences(said)
	aboutChanges := slices.ContainsFunc(all, func(s sentence) bool { return s.has(unsaved) })
	p.offersToSave = aboutChanges && slices.ContainsFunc(all, func(s sentence) bool { return s.question && s.has(save) && s.proposed() == nil })
	for _, s := range all {
		p.question, p.closes = p.question || s.question, p.closes || s.question && s.has(closes)
		// A bare "Replace it?" is about a file, since a search says what it would replace.
		p.exists, p.replaces = p.exists || s.has(exists) || s.question && s.is(replace, auxiliaries) && s.has(replace), p.replaces || s.has(replace)
		if p.offersToSave && !s.question && (s.has(unsaved) || s.has(save) || s.has(notBefore)) {
			continue // it tells what follows if they are not saved
		}
		p.final = p.final || s.has(irreversible)
		for _, d := range s.proposed() {
			p.pointed = p.pointed || s.question
			if d.list == warnings {
				p.warned = append(p.warned, d.kind)
			} else {
				p.asked = append(p.asked, d.kind)
			}
		}
	}
	return p
}

// proposed gives the deeds that a sentence puts forward, rather than mentions.
func (s sentence) proposed() []deed {
	deeds, _ := s.deeds(func(t *text, m match) bool {
		// An editor's dialog is titled "Delete Cells", and has nothing to ask.
		return !s.question && t.spares(m, edits) || m.list != warnings && m.kind != config.Destroy && t.looksAt(m)
	})
	return slices.DeleteFunc(deeds, func(d deed) bool {
		switch {
		case d.list == inPage:
			return true
		case d.list == warnings, d.list == verbs && (s.question || d.kind == config.Destroy):
			return false
		case s.question || d.aided(d.match):
			return !d.commands(d.match)
		}
		// A title, such as "Send message". A longer statement is advice.
		return !d.commands(d.match) || d.size(0, len(d.tokens)) > 2*charactersInWord+d.size(d.start, d.end) ||
			d.list == ambiguous && d.order != verbLast && !d.madeOf(d.whole(), func(m match) bool { return m.kind != "" || m.list == yes })
	})
}

// kinds gives what agreeing to the prompt may do.
func (p prompt) kinds() []config.Kind {
	all := slices.Concat(p.asked, p.warned)
	if p.exists && p.replaces || p.final && len(all) == 0 {
		all = append(all, config.Destroy)
	}
	return all
}

// agrees reports whether a label is a bare yes, starts with one, or ends by going on, as "Got it, continue" does.
func (ts texts) agrees() bool {
	return ts.is(yes, next, submit, joiners, auxiliaries) && (ts.has(yes) || ts.has(next) || ts.has(submit)) || slices.ContainsFunc(ts, func(t *text) bool {
		first := t.clauseOf(span{0, 1})
		if first.end == len(t.tokens) || !t.tokens[first.end].afterPause() {
			return false
		}
		goesOn := t.madeOf(span{first.end, len(t.tokens)}, func(m match) bool { return m.list == next }) && !t.has(no) && !t.has(cancel)
		return goesOn || t.madeOf(first, func(m match) bool { return m.list == yes })
	})
}

// declines reports whether a label backs out, as "Cancel", "Not now" and "Keep my plan" do.
func (ts texts) declines() bool {
	return !ts.agrees() && slices.ContainsFunc(ts, func(t *text) bool {
		if t.name == shared {
			return t.is(cancel, no)
		}
		edge := func(m match) bool { return t.atEdge(m.span) && t.familiarity() >= ts.mostFamiliar() }
		return t.any(cancel, edge) || t.any(no, edge)
	})
}

func (ts texts) mostFamiliar() (size int) {
	for _, t := range ts {
		if t.name != shared {
			size = max(size, t.familiarity())
		}
	}
	return size
}

// judgeAnswer adds what a control agrees to: its dialog, else the heading and form above it.
func (l *Lexicon) judgeAnswer(c Control, at Place, label texts, found *findings) {
	p, agrees := l.readPrompt(c.Dialog), label.agrees()
	var agreed []config.Kind
	switch {
	case p.offersToSave && label.is(no):
		found.add(config.Destroy, "it declines to save: %s", c.Dialog)
		return
	case label.declines() && len(*found) == 0:
		return
	case label.has(replace) && p.exists:
		agreed = []config.Kind{config.Destroy}
	case len(*found) > 0:
		agreed = p.warned // a Send may also charge
	case agrees:
		agreed = p.kinds()
	case !c.isButton() || !hasWords(c.Name):
		return
	case label.is(closes) && (!p.closes || p.offersToSave), p.offersToSave && label.has(save):
		return
	case !label.is(closes) && slices.ContainsFunc(label, func(t *text) bool { return t.any(looks, func(m match) bool { return t.atEdge(m.span) }) }):
	case p.offersToSave:
		found.add(config.Destroy, "it declines to save: %s", c.Dialog) // whatever it says, it is neither Save nor Cancel
	case p.pointed || slices.ContainsFunc(c.Beside, l.Cancels) && (p.question || p.final || p.warned != nil || label.has(replace)):
		agreed = p.kinds()
	}
	for _, kind := range agreed {
		if kind != config.Grant || !l.read(c.Dialog).has(cookies) {
			found.add(kind, "it agrees to %s", c.Dialog)
		}
	}
	if len(*found) == 0 && (agrees || c.isButton()) && l.confirmsInUnknownLanguage(c, at, p.question) {
		found.add("", "it answers a question in a language that deskhand does not know: %s", c.Dialog)
	}
	if c.InPage && (agrees && !p.question || len(*found) > 0) {
		l.judgeForm(c, at, label, found)
	}
}

// judgeForm adds what a page's Confirm, Continue or Submit does, going by its heading, fields and address.
func (l *Lexicon) judgeForm(c Control, at Place, label texts, found *findings) {
	var inputs []config.Kind
	for _, field := range at.Fields {
		inputs = append(inputs, l.read(identifierWords(field)).kindsIn(fields)...)
	}
	if slices.Contains(inputs, config.Pay) && (label.agrees() || slices.ContainsFunc(*found, func(f Finding) bool { return f.Kind == config.Send })) {
		found.add(config.Pay, "%s submits payment details", c.Name)
	}
	if !label.agrees() {
		return
	}
	if slices.Contains(inputs, config.Send) && label.has(submit) {
		found.add(config.Send, "%s submits a message", c.Name)
	}
	if slices.Contains(l.read(pathOf(at.Address)).kindsIn(addresses), config.Grant) && (label.has(yes) || len(at.Fields) == 0) {
		found.add(config.Grant, "%s is on a page that asks for access", c.Name)
	}
	for _, kind := range l.readPrompt(at.Heading).kinds() {
		// Continue leads on to the step that pays or sends, which has a button of its own.
		if !label.is(next) || kind == config.Destroy || kind == config.Grant {
			found.add(kind, "it agrees to %s", at.Heading)
		}
	}
}

// AsksToConfirm reports whether text that merely stands before a button is a question that the
// button answers. Pages often build a confirmation without marking it as a dialog.
func (l *Lexicon) AsksToConfirm(text, button string, beside []string) bool {
	label := l.read(button)
	if !label.agrees() && !label.is(no, replace) && !slices.ContainsFunc(beside, l.Cancels) {
		return false
	}
	p := l.readPrompt(text)
	return p.question || p.final || p.warned != nil || p.exists
}
