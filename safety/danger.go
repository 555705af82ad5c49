package safety

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"deskhand/internal/config"
)

// Longer text that can be clicked is a title or a sentence, not a command.
const (
	maxCommandWords = 6
	maxCommandHan   = 8
)

// finding is one consequence that an action may have. The kind is empty where it cannot be
// told, as for the owner's own words and keys; only the approvals setting governs those.
type finding struct {
	kind   config.Kind
	reason string
}

// danger gives every consequence that an action may have, so that allowing one kind does not
// let another through.
func (p policy) danger(a Action) []finding {
	reason := p.reason(a)
	if reason == "" {
		return nil
	}
	found := finding{config.Destroy, reason}
	switch {
	case slices.Contains(p.ComputerUse.DangerousKeys, config.Chord(a.Chord)),
		slices.ContainsFunc(p.ComputerUse.DangerousWords, func(word string) bool { return hasPhrase(reason, normalize(word)) }):
		found.kind = ""
	case hasPhrase(reason, "password"):
		found.kind = config.Reveal
	case hasPhrase(reason, "pay|payment|buy|purchase|checkout|order|transfer|money|withdraw|donate|charged|支付|付款|购买|下单|结账|转账|汇款|订单|交易"):
		found.kind = config.Pay
	case hasPhrase(reason, "out|logout|off|shut|shutdown|reboot|restart|退出登录|注销|登出|关机"):
		found.kind = config.EndSession
	}
	return []finding{found}
}

func (p policy) reason(a Action) string {
	if !a.Verb.operates() && !slices.ContainsFunc(a.Controls, func(c Control) bool { return c.Chosen }) {
		return ""
	}
	var safe []string
	for app, labels := range p.ComputerUse.SafeControls {
		if app == "*" || a.App.isIn([]string{app}) {
			safe = append(safe, labels...)
		}
	}
	if a.Verb == Key && p.dangerousChord(a.Chord) && !slices.ContainsFunc(safe, func(entry string) bool {
		var chord config.Chord
		return chord.UnmarshalText([]byte(entry)) == nil && string(chord) == a.Chord
	}) {
		return a.Chord + " is a dangerous key"
	}
	for _, c := range a.Controls {
		if slices.ContainsFunc(safe, func(label string) bool { return slices.Equal(wordsOf(label), wordsOf(c.Name)) }) {
			continue
		}
		if a.Verb == Drag && isOneOf(c.Name, trashCans) {
			return "it drags to or from " + quote(c.Name)
		}
		if reason := p.dangerOf(c); reason != "" {
			return reason
		}
	}
	return ""
}

func (p policy) dangerousChord(chord string) bool {
	return slices.Contains(strings.Split(dangerousKeys, "|"), chord) || slices.Contains(p.ComputerUse.DangerousKeys, config.Chord(chord))
}

func (p policy) dangerOf(c Control) string {
	if !c.Acts && !c.Chosen {
		return ""
	}
	if readsAsCommand(c.Name) && hasPhrase(c.Name, secretPhrases) {
		return quote(c.Name) + " would show a password"
	}
	if c.AtPassword && isOneOf(c.Name, peekLabels) {
		return "it may show the password next to it"
	}
	command := true
	switch c.Role {
	case "button", "toggle", "menuitem":
	case "text", "password", "terminal", "document", "dialog", "tab", "header", "menu", "menubar", "checkbox", "radio", "combobox":
		// These hold text, choose or open something; another control then does the deed.
		return ""
	default:
		// A link, a list item or OCR's text may be a command, but is more often content.
		if command = false; !readsAsCommand(c.Name) && !namesItsObject(c) {
			return ""
		}
	}
	// An underscore marks a mnemonic, or parts the words of an icon's name.
	for _, name := range []string{c.Name, strings.ReplaceAll(c.Name, "_", " ")} {
		if phrase := p.findDanger(name, dangerousPhrases, !command); phrase != "" {
			return fmt.Sprintf("%s says %s", quote(c.Name), quote(phrase))
		}
	}
	if isOneOf(c.Name, dangerousLabels) {
		return fmt.Sprintf("%s says %s", quote(c.Name), quote(normalize(c.Name)))
	}
	if isOneOf(c.Name, assents) && p.warns(c.Dialog) {
		return "it agrees to " + quote(strings.Join(strings.Fields(c.Dialog), " "))
	}
	return ""
}

// warns reads a dialog by sentences, so that a "cancel" or "not" that ends one does not undo the next.
func (p policy) warns(dialog string) bool {
	sentences := strings.FieldsFunc(dialog, func(r rune) bool { return strings.ContainsRune("\n.?!;。？！；", r) })
	return slices.ContainsFunc(sentences, func(sentence string) bool {
		return p.findDanger(sentence, dangerousPhrases+"|"+dangerousWarnings, false) != ""
	})
}

// findDanger gives the first of the owner's words, or else of the listed phrases, that text
// has. With leading, an English phrase counts only where the verb of a command would stand.
func (p policy) findDanger(text, list string, leading bool) string {
	text = " " + normalize(text) + " "
	for _, word := range p.ComputerUse.DangerousWords {
		if word = normalize(word); word != "" && strings.Contains(text, bounded(word)) {
			return word
		}
	}
	if isOneOf(text, harmlessLabels) {
		return ""
	}
	for phrase := range strings.SplitSeq(harmlessPhrases, "|") {
		text = strings.ReplaceAll(text, bounded(phrase), " | ")
	}
	for phrase := range strings.SplitSeq(list, "|") {
		pieces := strings.Split(text, bounded(phrase))
		for i, before := range pieces[:len(pieces)-1] {
			english := phrase[0] < utf8.RuneSelf
			if leading && english && (i > 0 || !slices.Contains(strings.Split(leadIns, "|"), strings.TrimSpace(before))) {
				break
			}
			if !endsInNegation(before) {
				return phrase
			}
		}
	}
	return ""
}

func endsInNegation(text string) bool {
	for word := range strings.SplitSeq(negations, "|") {
		if strings.HasSuffix(" "+text, strings.TrimSuffix(bounded(word), " ")) {
			return true
		}
	}
	return false
}

// bounded makes a phrase match only whole words, at each end whose script has them.
func bounded(phrase string) string {
	if first, _ := utf8.DecodeRuneInString(phrase); !isUnspaced(first) {
		phrase = " " + phrase
	}
	if last, _ := utf8.DecodeLastRuneInString(phrase); !isUnspaced(last) {
		phrase += " "
	}
	return phrase
}

func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func hasPhrase(label, list string) bool {
	label = " " + normalize(label) + " "
	return slices.ContainsFunc(strings.Split(list, "|"), func(phrase string) bool { return strings.Contains(label, bounded(phrase)) })
}

func isOneOf(label, list string) bool {
	return slices.Contains(strings.Split(list, "|"), normalize(label))
}

var fileName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^.]\.[A-Za-z]\w{0,3}$`) })

// readsAsCommand tells "Delete account" from "delete-me.txt" and from a sentence.
func readsAsCommand(name string) bool {
	text, han := normalize(name), 0
	for _, r := range text {
		if isUnspaced(r) {
			han++
		}
	}
	return len(strings.Fields(text)) <= maxCommandWords && han <= maxCommandHan && !fileName().MatchString(name)
}

// namesItsObject lets a long link, or one that ends in a file's name, be a command all the same:
// "Permanently delete my account and all its data", "Delete report.pdf".
func namesItsObject(c Control) bool {
	words := wordsOf(c.Name)
	return c.Role == "link" && (slices.Contains(words, "my") || slices.Contains(words, "this") ||
		strings.HasPrefix(c.Name, "Delete ") && len(words) <= maxCommandWords)
}

// AsksToConfirm reports whether text that merely stands before a button is a question that the
// button answers. Pages often build a confirmation without marking it as a dialog.
func AsksToConfirm(text, button string) bool {
	return isOneOf(button, assents) && (strings.ContainsAny(text, "?？") || hasPhrase(text, dangerousWarnings))
}

// decoration is what a label carries besides its words: a mnemonic as Chinese interfaces
// write it, "(_D)", a count, and a shortcut after a tab or in brackets.
var decoration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\([a-z]\)|\(\d+( items?)?\)|\((ctrl|alt|shift|cmd)\+[^)]*\)|\t(ctrl|alt|shift|cmd)\+\S+`)
})

// normalize gives the words of text that carry its meaning, with one space between them.
func normalize(text string) string {
	return strings.Join(slices.DeleteFunc(wordsOf(text), func(word string) bool {
		return slices.Contains([]string{"a", "an", "the", "my", "your", "this", "these", "all", "selected"}, word)
	}), " ")
}

// wordsOf reads a label as a person would: whatever its case and width, and with a run of
// Chinese as one word, although OCR puts spaces in it.
func wordsOf(text string) []string {
	text = strings.Map(func(r rune) rune {
		invisible := unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
		if invisible || r == '\u0332' || strings.ContainsRune("_&~'’", r) { // U+0332 underlines a mnemonic
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))

	var spaced strings.Builder
	previous := ' '
	for _, r := range decoration().ReplaceAllString(text, " ") {
		switch {
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			if isUnspaced(r) != isUnspaced(previous) {
				spaced.WriteByte(' ')
			}
			spaced.WriteRune(r)
			previous = r
		case r == ' ' && isUnspaced(previous):
		default:
			spaced.WriteByte(' ')
			previous = ' '
		}
	}
	return strings.Fields(spaced.String())
}
