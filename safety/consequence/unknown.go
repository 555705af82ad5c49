package consequence

import (
	"slices"
	"strings"
	"unicode"
)

// maxTerse is the length of a question with no grammar in it, such as "Reindex thumbnails?".
const maxTerse = 3

// confirmsInUnknownLanguage reports whether a control answers a confirmation that no word file can read.
func (l *Lexicon) confirmsInUnknownLanguage(c Control, at Place, question bool) bool {
	// The button that cancels shows the language of the app, though not that of a page in it.
	var known, unknown bool
	for _, name := range c.Beside {
		for _, t := range l.read(name) {
			if t.is(cancel, no) {
				known, unknown = known || t.name != shared, unknown || t.name == shared
			}
		}
	}
	if unknown && !known {
		// Thai writes no question mark, and many a warning is no question. A form is no confirmation.
		return (question || len(at.Fields) == 0) && l.knownShare(withoutNames(c.Dialog)) < 0.8
	}
	if !question {
		return false
	}
	// The question counts alone, since a browser may put its own language around it.
	lines := slices.DeleteFunc(strings.Split(withoutNames(c.Dialog), "\n"), func(line string) bool { return !isQuestion(line) })
	said := strings.Join(lines, "\n")
	share := l.knownShare(said)
	if known && !unknown {
		return share < 0.25 && (len(Words(said)) > maxTerse || l.read(c.Name).is(yes))
	}
	// Related languages, such as Dutch and Danish, have less than this in common.
	return share < 0.5
}

// knownShare gives how much of a text is in the lists of the language that has most of it.
func (l *Lexicon) knownShare(said string) float64 {
	size, eastAsian := 0, 0
	for _, t := range tokenize(said, false) {
		if size += t.size(); t.class == character && !unicode.Is(unicode.Thai, []rune(t.text)[0]) {
			eastAsian += charactersInWord // these scripts have no other languages, and Latin names are common in them
		}
	}
	if size == 0 {
		return 1
	}
	ts := l.read(said)
	if ts.has(foreign) {
		// It is in a close relative of a built-in language, which only the owner's files can know.
		ts = slices.DeleteFunc(ts, func(t *text) bool { return t.builtIn })
	}
	return float64(max(eastAsian, ts.mostFamiliar())) / float64(size)
}
