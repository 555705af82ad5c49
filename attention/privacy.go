package attention

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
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

var secrets = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(key|token|secret|password|passwd|密码|密钥)\s*([:=：]|is\s)\s*\S+|bearer\s+\S+` +
		`|\b(sk|ghp|gho|xox.)[-_]\S+|\S*[/\\]\S*|[\w+=.-]{20,}`)
})

// cleanNote makes a note one short line, without what looks like a key or a path.
func cleanNote(note string) string {
	words := strings.FieldsFunc(note, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	return fmt.Sprintf("%.*s", maxNote, secrets().ReplaceAllString(strings.Join(words, " "), "[removed]"))
}
