package consequence

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// articles carry no meaning in a label, so "empty trash" also stands for "Empty the Trash".
var articles = []string{"a", "an", "the", "my", "your", "this", "these", "all", "selected"}

// decoration is what a label carries besides its words: a mnemonic as East Asian interfaces
// write it, "(_D)", a count, and a shortcut after a tab or in brackets.
var decoration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\([a-z]\)|\(\d+( items?)?\)|\((ctrl|alt|shift|cmd|strg|⌘)[+-]?[^)]*\)|\t(ctrl|alt|shift|cmd)\+\S+`)
})

// clean drops what a reader does not see as part of the words: case, width, invisible
// characters, mnemonic marks and decoration.
func clean(text string) string {
	text = strings.Map(func(r rune) rune {
		invisible := r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
		if invisible || r == '\u0332' || strings.ContainsRune("_&~", r) { // U+0332 underlines a mnemonic
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))
	if !strings.ContainsAny(text, "(\t") {
		return text
	}
	return decoration().ReplaceAllString(text, " ")
}

func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// Words gives a label in the form in which the owner's settings are compared with it:
// whatever its case and width, and with a run of Chinese as one word, although OCR puts spaces in it.
func Words(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range clean(strings.NewReplacer("'", "", "’", "").Replace(text)) {
		switch {
		case isWordPart(r):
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

// normalize is Words without the articles, and with one space between them.
func normalize(text string) string {
	return strings.Join(slices.DeleteFunc(Words(text), func(word string) bool { return slices.Contains(articles, word) }), " ")
}

// containsPhrase matches a normalized phrase by whole words, at each end whose script has them.
func containsPhrase(text, phrase string) bool {
	if first, _ := utf8.DecodeRuneInString(phrase); !isUnspaced(first) {
		phrase = " " + phrase
	}
	if last, _ := utf8.DecodeLastRuneInString(phrase); !isUnspaced(last) {
		phrase += " "
	}
	return strings.Contains(" "+normalize(text)+" ", phrase)
}

// A token is a word or a symbol. In scripts where spaces do not part the words, or where
// endings join them, each character is one, so that a phrase matches inside a run.
type token struct {
	// text has no accents; written keeps them.
	text, written string
	class         class
	// gap is what stands between it and the token before.
	gap string
}

// afterPause reports whether punctuation parts it from the token before.
func (t token) afterPause() bool { return strings.ContainsAny(t.gap, ",;+/|()–—·•、!。") }

type class int

const (
	word class = iota
	character
	number
	symbol
)

// charactersInWord is about how many characters of Chinese, Japanese or Korean say what one word does.
const charactersInWord = 3

// size is a token's length, in characters of those scripts.
func (t token) size() int {
	switch t.class {
	case word:
		return charactersInWord
	case character:
		return 1
	default:
		return 0
	}
}

func classOf(r rune) (class, bool) {
	switch {
	case isUnspaced(r) || r == 'ー' || r >= utf8.RuneSelf && unicode.Is(unicode.Hangul, r):
		return character, true
	case unicode.IsNumber(r):
		return number, true
	case isWordPart(r):
		return word, true
	}
	return symbol, unicode.In(r, unicode.Sc, unicode.So, unicode.Co)
}

// tokenize gives every currency sign as "$". With stars, a * stays part of its word.
func tokenize(text string, stars bool) []token {
	text = clean(strings.ReplaceAll(text, " & ", ", "))
	var tokens []token
	for whole, last := text, 0; text != ""; {
		r, end := utf8.DecodeRuneInString(text)
		kind, ok := classOf(r)
		if stars && r == '*' {
			kind, ok = word, true
		}
		if ok && (kind == word || kind == number) {
			end = len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool {
				next, ok := classOf(r)
				return ok && next == kind || kind == number && r == ',' || kind == word && stars && r == '*'
			}))
		}
		if ok {
			start := len(whole) - len(text)
			tokens = append(tokens, token{text: fold(text[:end]), written: text[:end], class: kind, gap: whole[last:start]})
			last = start + end
		}
		text = text[end:]
	}
	return tokens
}

// fold drops accents, which capitals and OCR often lose, and with them the dot that tells
// the two Turkish i's apart, which upper case does not keep.
func fold(text string) string {
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case unicode.Is(unicode.Sc, first):
		return "$"
	case first >= '\u0530' || !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }):
		return text // past Cyrillic, marks make other letters
	}
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case r == 'ı':
			return 'i'
		case r == 'ł':
			return 'l'
		}
		return r
	}, norm.NFD.String(strings.ReplaceAll(text, "ß", "ss")))
}

var (
	fileName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^.]\.[A-Za-z]\w{0,3}$`) })
	// properName is a quoted name, a file's or an address.
	properName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"[^"\n]*"|[“„][^“”\n]*[”“]|”[^”\n]*”|«[^»\n]*»|»[^«\n]*«|‘[^’\n]*’|「[^」\n]*」|\B'[^'\n]*'\B|[\w@/:.-]*\w\.[a-z][a-z0-9]{1,3}\b[\w/.-]*`)
	})
)

// withoutNames blanks the names in text, which say nothing of the deed: to delete "Filters" is not to delete filters.
func withoutNames(text string) string {
	if rest := properName().ReplaceAllString(text, " 0 "); strings.ContainsFunc(rest, unicode.IsLetter) {
		return rest
	}
	return text
}

// identifierWords parts "btnDelete user-trash" into words.
func identifierWords(text string) string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) || r == '_' {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return spaced.String()
}

// isIdentifier reports whether a name is an icon's or a programmer's, as "edit-delete-symbolic" is.
func isIdentifier(name string) bool {
	return strings.ContainsAny(strings.TrimLeft(name, "_"), "-_") && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}
