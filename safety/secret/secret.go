// Package secret recognises what must stay out of answers, images and logs: private keys, access
// tokens and card numbers in text, and the files, fields and apps that hold them. It reads
// no file, and keeps nothing but the fingerprints of the owner's stored secrets.
package secret

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Kind is a sort of secret. In brackets, it stands in for one that was masked.
type Kind string

// The kinds.
const (
	Card       Kind = "card number"
	PrivateKey Kind = "private key"
	Token      Kind = "secret"
)

// Mark is what stands in a text where a secret of this kind was.
func (k Kind) Mark() string { return "[" + string(k) + " hidden]" }

// Span is a secret's place in a text, in bytes.
type Span struct {
	Start, End int
	Kind       Kind
}

// Find gives the secrets in a text, in order and without overlaps.
func Find(text string) []Span {
	return merge(slices.Concat(findKeys(text), findTokens(text), findCards(text), findKnown(text)))
}

func merge(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	var merged []Span
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start < merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// Has reports whether a text holds a secret of one kind.
func Has(text string, kind Kind) bool {
	return slices.ContainsFunc(Find(text), func(s Span) bool { return s.Kind == kind })
}

// Masked reports whether a text holds a mark.
func Masked(text string) bool {
	return strings.Contains(text, " hidden]") && slices.ContainsFunc([]Kind{Card, PrivateKey, Token}, func(k Kind) bool { return strings.Contains(text, k.Mark()) })
}

var fourByFour = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b\d{4}([ -]\d{4}){3}\b`) })

// MaskOCR is MaskLines for lines that were read from pixels. OCR breaks a key's lines up at random,
// so all of a line goes if any of it does, and so does every line between the key's markers.
func MaskOCR(lines []string) []string {
	masked, inKey := slices.Clone(MaskLines(lines)), false
	for i, line := range masked {
		// One misread digit fails the Luhn check, and leaves the number as good as told.
		if number := fourByFour().FindString(line); issued(strings.NewReplacer(" ", "", "-", "").Replace(number)) {
			masked[i] = strings.Replace(line, number, Card.Mark(), 1)
		}
		found := marker().FindString(line)
		if found != "" {
			inKey = strings.HasPrefix(found, "BEGIN") && strings.Contains(found, "PRIVATE")
		}
		// With its last marker misread, a key ends at the first line that is plain words.
		inKey = inKey && (found != "" || Masked(line) || looksRandom(line))
		// Without the markers, a broken line is known by the key's lines next to it.
		beside := i > 0 && masked[i-1] == PrivateKey.Mark() || i+1 < len(masked) && strings.Contains(masked[i+1], PrivateKey.Mark())
		if found == "" && (inKey || beside && len(line) >= shortestPiece && looksRandom(line)) || strings.Contains(line, PrivateKey.Mark()) {
			masked[i] = PrivateKey.Mark()
		}
	}
	return masked
}

// Mask replaces each secret in a text with its kind's mark.
func Mask(text string) string { return MaskLines([]string{text})[0] }

// MaskLines masks texts that follow one another on a screen, so that a key is also recognised
// when each of its lines is a text of its own.
func MaskLines(lines []string) []string { return maskJoined(lines, "\n") }

// MaskWords masks texts that stand side by side, so that a card number is also recognised when
// each of its groups is a text of its own.
func MaskWords(words []string) []string { return maskJoined(words, " ") }

func maskJoined(lines []string, gap string) []string {
	return maskSpans(lines, gap, Find(strings.Join(lines, gap)))
}

// maskSpans masks the spans of lines that are joined by gap.
func maskSpans(lines []string, gap string, spans []Span) []string {
	if len(spans) == 0 {
		return lines
	}
	whole := strings.Join(lines, gap)
	masked, start := make([]string, len(lines)), 0
	for i, line := range lines {
		var out strings.Builder
		at, end := start, start+len(line)
		for len(spans) > 0 && spans[0].Start < end && line != "" {
			if span := spans[0]; span.End > at {
				out.WriteString(whole[at:max(at, span.Start)] + span.Kind.Mark())
				at = min(span.End, end)
			}
			if spans[0].End > end {
				break
			}
			spans = spans[1:]
		}
		masked[i], start = out.String()+whole[at:end], end+len(gap)
	}
	return masked
}

var secretParameter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)([?&#](?:[\w.-]*(?:token|secret|password|passwd|signature|api_?key)|key|sig|code|pwd|cvc|cvv)=)[^&#]+`)
})

// MaskAddress is Mask for a URL, which can also carry a password or a sign-in token.
func MaskAddress(address string) string {
	if link, err := url.Parse(address); err == nil && link.User != nil {
		address = link.Redacted()
	}
	return Mask(secretParameter().ReplaceAllString(address, "${1}"+Token.Mark()))
}
