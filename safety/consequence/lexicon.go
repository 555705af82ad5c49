// Package consequence tells what activating a control would do, from its label and what is
// around it. Its knowledge of each language is in the word files; the code holds only the
// grammar that they share. It reads no screen and no settings.
package consequence

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"deskhand/internal/config"
)

//go:embed words/*.txt
var builtInFiles embed.FS

// Lexicon is the word files, indexed. It does not change, and is safe for concurrent use.
type Lexicon struct {
	languages []*language
	// starts gives the phrases by their first token, with its * if it has one.
	starts map[string][]phrase
}

type language struct {
	name    string
	builtIn bool
	order   order
	letters string
	// headLast: a noun comes after the nouns that qualify it, so a "link campaign" is no link.
	headLast bool
}

// shared is the file of what belongs to no language: icons, addresses, and "Cancel" in
// the languages that have no file.
const shared = "shared"

// phrase is one alternative of one part of a rule.
type phrase struct {
	language *language
	rule     *rule
	part     int
	tokens   []string
}

var builtInWords = sync.OnceValue(readBuiltIn)

func readBuiltIn() []wordFile {
	var files []wordFile
	entries, _ := builtInFiles.ReadDir("words") // embedded, as is each file
	for _, entry := range entries {
		data, _ := builtInFiles.ReadFile("words/" + entry.Name())
		file, err := parseWordFile(strings.TrimSuffix(entry.Name(), ".txt"), data)
		if err != nil {
			panic(fmt.Sprintf("words/%s: %v", entry.Name(), err))
		}
		file.builtIn = true
		files = append(files, file)
	}
	return files
}

var builtIn = sync.OnceValue(func() *Lexicon { return index(builtInWords()) })

// BuiltIn gives the languages that deskhand comes with. They are read at the first call.
func BuiltIn() *Lexicon { return builtIn() }

func index(files []wordFile) *Lexicon {
	l := &Lexicon{starts: map[string][]phrase{}}
	for _, file := range files {
		i := slices.IndexFunc(l.languages, func(known *language) bool { return known.name == file.language })
		if i < 0 {
			i, l.languages = len(l.languages), append(l.languages, &language{name: file.language, builtIn: file.builtIn, order: verbEither})
		}
		lang := l.languages[i]
		lang.order, lang.letters = cmp.Or(file.order, lang.order), lang.letters+file.letters
		for r := range file.rules {
			lang.headLast = lang.headLast || file.rules[r].list == afterObject
			for part, alternatives := range file.rules[r].parts {
				for _, tokens := range alternatives {
					l.starts[tokens[0]] = append(l.starts[tokens[0]], phrase{lang, &file.rules[r], part, tokens})
				}
			}
		}
	}
	return l
}

// span is the tokens from start up to end.
type span struct{ start, end int }

func (s span) holds(other span) bool    { return s.start <= other.start && other.end <= s.end }
func (s span) overlaps(other span) bool { return s.start < other.end && other.start < s.end }

// match is a rule that some text meets. The span is its first part's.
type match struct {
	span
	list list
	kind config.Kind
	// rest is where its other parts are.
	rest []span
}

func (m match) spans() []span { return append([]span{m.span}, m.rest...) }

func (m match) touches(s span) bool { return slices.ContainsFunc(m.spans(), s.overlaps) }

// maxTokens bounds the work on a text that a page has made huge. A long dialog has two hundred.
const maxTokens = 1000

// found is a phrase and where it is.
type found struct {
	span
	*phrase
}

// read gives text as each language that has a phrase in it sees it.
func (l *Lexicon) read(text string) texts {
	tokens := tokenize(text, false)
	tokens = tokens[:min(len(tokens), maxTokens)]
	all := map[*language][]found{}
	for i, t := range tokens {
		try := func(key string) {
			phrases := l.starts[key]
			for p := range phrases {
				if end, ok := phraseEnd(phrases[p].tokens[1:], tokens, i+1); ok {
					all[phrases[p].language] = append(all[phrases[p].language], found{span{i, end}, &phrases[p]})
				}
			}
		}
		try(t.text)
		if t.class == word && len(t.text) <= maxWordBytes {
			for cut := minStem; cut <= len(t.text); cut++ {
				try(t.text[:cut] + "*")
				try("*" + t.text[len(t.text)-cut:])
			}
		}
	}
	var views texts
	for _, lang := range l.languages {
		if all[lang] != nil {
			views = append(views, newText(lang, tokens, all[lang]))
		}
	}
	return views
}

// maxWordBytes is more than a German compound or a Russian participle takes.
const maxWordBytes = 64

// phraseEnd matches the rest of a phrase from tokens[at] on, passing over articles.
func phraseEnd(rest []string, tokens []token, at int) (int, bool) {
	for ; len(rest) > 0; at++ {
		switch {
		case at == len(tokens):
			return 0, false
		case fits(rest[0], tokens[at].text):
			rest = rest[1:]
		case !slices.Contains(articles, tokens[at].text):
			return 0, false
		}
	}
	return at, true
}

func fits(pattern, text string) bool {
	if stem, ok := strings.CutSuffix(pattern, "*"); ok {
		return strings.HasPrefix(text, stem)
	}
	if ending, ok := strings.CutPrefix(pattern, "*"); ok {
		return strings.HasSuffix(text, ending)
	}
	return pattern == text
}
