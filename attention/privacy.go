package attention

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"deskhand/internal/agent"
	"deskhand/internal/list"
)

// Everything that comes from outside passes through this file before it is stored.

const (
	// maxName is the longest tool name that any host allows.
	maxName = 64
	// maxHandle leaves room for a prefixed UUID several times over.
	maxHandle = 128
	// maxNote is a sentence or two.
	maxNote = 200
	// maxMessage is all that ask_owner takes.
	maxMessage = 500
)

// ref is a reference that cannot be turned back into its parts.
func ref(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

func sessionRef(source Source, id string) string { return ref(string(source), id) }

// hashed is the event with references in place of its ids. A subagent's ID and its own
// Session stay equal.
func (e Event) hashed() Event {
	e.Session = sessionRef(e.Source, e.Session)
	if e.Parent != "" {
		e.Parent = sessionRef(e.Source, e.Parent)
	}
	if e.ID != "" {
		e.ID = sessionRef(e.Source, e.ID)
	}
	if e.Fingerprint != "" {
		e.Fingerprint = ref(e.Tool, e.Fingerprint)
	}
	return e
}

// isToken reports whether text is a plain identifier: no path, no sentence, no option.
func isToken(text string, longest int) bool {
	for i, r := range text {
		alphanumeric := r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
		if !alphanumeric && (i == 0 || !strings.ContainsRune("._:-", r)) {
			return false
		}
	}
	return text != "" && len(text) <= longest
}

// token gives text if it is a plain identifier that does not start as keys do, and else "".
func token(text string, longest int) string {
	for _, prefix := range []string{"sk-", "sk_", "ghp_", "gho_", "github_pat_", "xoxb-", "xoxp-", "AKIA", "AIza", "eyJ"} {
		if strings.HasPrefix(text, prefix) {
			return ""
		}
	}
	if !isToken(text, longest) {
		return ""
	}
	return text
}

// name keeps the name of a tool or a source, or else a reference to it.
func name(text string) string {
	if text == "" || token(text, maxName) != "" {
		return text
	}
	return ref(text)
}

// cleanAgent keeps a name to one line, and the last name of what was given as a path.
func cleanAgent(who agent.Identity) agent.Identity {
	lastName := func(text string) string {
		return agent.Clean(cmp.Or(text[strings.LastIndexAny(text, `/\`)+1:], text))
	}
	return agent.Identity{
		Host: lastName(who.Host), Project: lastName(who.Project), Folder: token(who.Folder, maxName), Server: token(who.Server, maxName),
	}
}

// rest runs to the end of a key or a path. Chinese has no spaces, so its punctuation ends one too.
const rest = `[^\s，。；、！？）]`

// private finds keys by their labels and prefixes, addresses, and paths. A slash alone makes no path.
// The first group is what stands before a path.
var private = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.Join([]string{
		`(^|[^\w/])(?:(?:~|\.\.?|[a-z]:|\\)[/\\]|/[\w.@-]+/)` + rest + `+`,
		`(^|\s)/[^\s/]+/` + rest + `+`,
		`[a-z]+://` + rest + `+`,
		`[\w.-]+(?:[/\\][\w.-]+)+\.[a-z]\w*`,
		`(?:key|token|secret|password|passwd|密码|密钥)\s*[:=：]\s*` + rest + `+`,
		`(?:password|passwd) is ` + rest + `+`,
		`(?:key|token|secret) is \S*\d` + rest + `*`,
		`bearer \S{8,}`,
		`\b(?:sk|ghp|gho|github_pat|xox.)[-_]` + rest + `+`,
	}, "|"))
})

var longWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w+=./-]{20,}`) })

// looksRandom tells a key from a long name, such as HUMAN_APPROVAL_REQUIRED: it has digits among
// its letters, or a good share of each case.
func looksRandom(word string) bool {
	share := func(is func(rune) bool) float64 {
		return float64(len(list.Filter([]rune(word), is))) / float64(len(word))
	}
	return min(share(unicode.IsDigit), share(unicode.IsLetter)) > 0 || min(share(unicode.IsUpper), share(unicode.IsLower)) > 0.25
}

// cleanNote makes a note one short line, without what looks like a key or a path.
func cleanNote(note string) string {
	const removed = "[removed]"
	words := strings.FieldsFunc(note, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	note = private().ReplaceAllString(strings.Join(words, " "), "${1}${2}"+removed)
	note = longWord().ReplaceAllStringFunc(note, func(word string) string {
		if looksRandom(word) {
			return removed
		}
		return word
	})
	return fmt.Sprintf("%.*s", maxNote, note)
}
