package consequence

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"deskhand/internal/config"
	"deskhand/internal/spelling"
)

// A list is the part that a phrase plays. docs/words.md describes each.
type list string

// The lists that each kind has. A word file names one as "pay" or "pay.labels".
const (
	verbs     list = ""
	ambiguous list = "ambiguous"
	labels    list = "labels"
	inPage    list = "inPage"
	priced    list = "priced"
	warnings  list = "warnings"
	fields    list = "fields"
	hints     list = "hints"
	addresses list = "addresses"
)

// The other lists.
const (
	harmless     list = "harmless"
	falseFriends list = "falseFriends"
	minor        list = "minor"
	edits        list = "edits"
	afterObject  list = "afterObject"
	valuables    list = "valuables"
	topics       list = "topics"
	screens      list = "screens"
	looks        list = "looks"
	notBefore    list = "notBefore"
	notAfter     list = "notAfter"
	auxiliaries  list = "auxiliaries"
	fillers      list = "fillers"
	joiners      list = "joiners"
	yes          list = "yes"
	next         list = "next"
	submit       list = "submit"
	no           list = "no"
	cancel       list = "cancel"
	closes       list = "close"
	save         list = "save"
	unsaved      list = "unsaved"
	replace      list = "replace"
	exists       list = "exists"
	irreversible list = "irreversible"
	bins         list = "bins"
	peek         list = "peek"
	clipboard    list = "clipboard"
	undo         list = "undo"
	chat         list = "chat"
	search       list = "search"
	subject      list = "subject"
	cookies      list = "cookies"
	reading      list = "articles"
	common       list = "common"
	foreign      list = "foreign"
)

var (
	kinds      = []config.Kind{config.Destroy, config.Pay, config.Send, config.Grant, config.EndSession, config.Reveal, config.Run}
	kindLists  = []list{verbs, ambiguous, labels, inPage, priced, warnings, fields, hints, addresses}
	otherLists = []list{
		harmless, falseFriends, minor, edits, afterObject, valuables, topics, screens, looks, notBefore, notAfter, auxiliaries, fillers, joiners, yes, next, submit, no, cancel,
		closes, save, unsaved, replace, exists, irreversible, bins, peek, clipboard, undo, chat, search, subject, cookies, reading, common, foreign,
	}
)

// order is where the verb of a command stands.
type order string

const (
	verbFirst    order = "first"
	verbLast     order = "last"
	verbEither   order = "either"
	verbAnywhere order = "anywhere"
)

// wordFile is what one file says about a language.
type wordFile struct {
	language string
	builtIn  bool
	order    order
	// letters are those that it writes besides a to z.
	letters string
	rules   []rule
}

// A rule matches where each of its parts does, in any order. The first part is the verb.
type rule struct {
	list list
	kind config.Kind
	// parts hold alternatives, and those hold tokens.
	parts [][][]string
}

// parseWordFile reads lines of the form "list: phrase, phrase". An error names the line.
func parseWordFile(language string, data []byte) (wordFile, error) {
	data, _, err := transform.Bytes(encoding.BOMOverride(transform.Nop), data)
	if err != nil {
		return wordFile{}, fmt.Errorf("%w; save the file as UTF-8", err)
	}
	file := wordFile{language: language}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n") {
		if err := file.addLine(line); err != nil {
			return wordFile{}, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return file, nil
}

func (f *wordFile) addLine(line string) error {
	line, _, _ = strings.Cut(line, "#")
	if strings.ContainsRune(line, utf8.RuneError) || strings.ContainsRune(line, 0) {
		return errors.New("this is not UTF-8 text; save the file as UTF-8")
	}
	if line = strings.TrimFunc(line, func(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Cc) }); line == "" {
		return nil
	}
	key, value, ok := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
	if !ok {
		return fmt.Errorf(`%.40q names no list; write it as "destroy: phrase, phrase"`, line)
	}
	switch key = strings.TrimSpace(key); strings.ToLower(key) {
	case "order":
		f.order = order(strings.ToLower(strings.TrimSpace(value)))
		if !slices.Contains([]order{verbFirst, verbLast, verbEither, verbAnywhere}, f.order) {
			return fmt.Errorf("order is %.40q; write first, last, either or anywhere", f.order)
		}
		return nil
	case "letters":
		f.letters += clean(value)
		return nil
	}
	named, err := listNamed(key)
	if err != nil {
		return err
	}
	for entry := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(",;，；、،", r) }) {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		if named.parts, err = parseEntry(entry); err != nil {
			return fmt.Errorf("%.40q %w", entry, err)
		}
		f.rules = append(f.rules, named)
	}
	return nil
}

func listNamed(key string) (rule, error) {
	var names []string
	for _, kind := range kinds {
		for _, l := range kindLists {
			name := strings.TrimSuffix(string(kind)+"."+string(l), ".")
			if names = append(names, name); strings.EqualFold(name, key) {
				return rule{list: l, kind: kind}, nil
			}
		}
	}
	for _, l := range otherLists {
		if names = append(names, string(l)); strings.EqualFold(string(l), key) {
			return rule{list: l}, nil
		}
	}
	if nearest := spelling.Nearest(key, names); nearest != "" {
		return rule{}, fmt.Errorf("there is no list %.40q; did you mean %q?", key, nearest)
	}
	return rule{}, fmt.Errorf("there is no list %.40q; docs/words.md names them", key)
}

// minStem keeps a wildcard from matching most of a language.
const minStem = 2

func parseEntry(entry string) (parts [][][]string, err error) {
	if strings.ContainsAny(entry, ":：") {
		return nil, errors.New("has a second colon; give each list a line of its own")
	}
	for part := range strings.SplitSeq(entry, "+") {
		var alternatives [][]string
		for alternative := range strings.SplitSeq(part, "/") {
			var phrase []string
			for _, t := range tokenize(alternative, true) {
				stem := strings.Trim(t.text, "*")
				if stars := strings.Count(t.text, "*"); stars > 1 || stars == 1 && (strings.Contains(stem, "*") || utf8.RuneCountInString(stem) < minStem) {
					return nil, fmt.Errorf("has a misplaced *; put one at the start or the end of a word of %d letters or more", minStem)
				}
				phrase = append(phrase, t.text)
			}
			if phrase == nil {
				return nil, errors.New("lacks a word; + and / need one on each side")
			}
			alternatives = append(alternatives, phrase)
		}
		parts = append(parts, alternatives)
	}
	return parts, nil
}
