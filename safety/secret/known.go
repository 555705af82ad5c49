package secret

import (
	"encoding/base64"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A password has no shape to know it by, so the owner's stored ones are remembered by this process,
// and then masked wherever a key or a card number would be.

const (
	// MinLength is the fewest characters that can be masked: a card's security code.
	MinLength = 3
	// A value shorter than wordLength counts only as a whole word, and one shorter than splitLength
	// only within a line. Otherwise chance would mask other text, and so give the value away.
	wordLength, splitLength = 7, 6
	// hashBase is any large odd number. The top hashBits of a hash make a false match rarer than one
	// in a million pages, and say little of a value that is not a guessable one.
	hashBase, hashBits = 0x9e3779b97f4a7c15, 40
)

// Fingerprint recognises one spelling of a value without holding it.
type Fingerprint struct {
	Length int    `json:"length"`
	Hash   uint64 `json:"hash"`
}

// known has the hashes of the remembered values, by length.
var known struct {
	sync.RWMutex
	hashes map[int][]uint64
}

// Fingerprints gives those of a value as a page may show it, or an address, a log or a header hold it.
func Fingerprints(value string) (prints []Fingerprint) {
	// Browsers and libraries differ in which signs they escape.
	form := strings.NewReplacer("%2A", "*", "~", "%7E").Replace(url.QueryEscape(value))
	component := strings.NewReplacer("+", "%20", "%2A", "*", "%21", "!", "%27", "'", "%28", "(", "%29", ")").Replace(url.QueryEscape(value))
	quoted := strconv.Quote(value)
	spellings := []string{
		value, url.QueryEscape(value), url.PathEscape(value), form, component, strings.ReplaceAll(component, "'", "%27"),
		html.EscapeString(value), quoted[1 : len(quoted)-1], base64.RawStdEncoding.EncodeToString([]byte(value)),
	}
	// An address bar shows the letters of other alphabets unescaped.
	var shown strings.Builder
	for _, r := range value {
		if r < utf8.RuneSelf {
			shown.WriteString(strings.NewReplacer("%2A", "*", "~", "%7E").Replace(url.QueryEscape(string(r))))
		} else {
			shown.WriteRune(r)
		}
	}
	for _, spelling := range append(spellings, shown.String()) {
		sums, _ := fold(spelling)
		if p := (Fingerprint{len(sums) - 1, sums[len(sums)-1] >> (64 - hashBits)}); !slices.Contains(prints, p) {
			prints = append(prints, p)
		}
	}
	if prints[0].Length < MinLength {
		return nil
	}
	return prints
}

// Remember has this process mask a value from now on.
func Remember(prints ...Fingerprint) {
	known.Lock()
	defer known.Unlock()
	if known.hashes == nil {
		known.hashes = map[int][]uint64{}
	}
	for _, p := range prints {
		if p.Length >= MinLength && !slices.Contains(known.hashes[p.Length], p.Hash) {
			known.hashes[p.Length] = append(known.hashes[p.Length], p.Hash)
		}
	}
}

// AnyKnown reports whether any value has been remembered.
func AnyKnown() bool {
	known.RLock()
	defer known.RUnlock()
	return len(known.hashes) > 0
}

// MaskKnown masks the remembered values alone, in a text that the guards still have to judge.
func MaskKnown(text string) string { return maskSpans([]string{text}, "", merge(findKnown(text)))[0] }

// fold leaves out case, spaces and invisible characters, which styles, wrapping and OCR change. It gives
// the hash of each start of what remains, from the empty one on, and where each character was.
func fold(text string) (sums []uint64, offsets []int) {
	sums, offsets = make([]uint64, 1, len(text)+1), make([]int, 0, len(text))
	for i, r := range text {
		if !unicode.IsSpace(r) && (r < utf8.RuneSelf || !unicode.Is(unicode.Cf, r)) {
			sums, offsets = append(sums, (sums[len(sums)-1]+uint64(unicode.ToLower(unicode.ToUpper(r))))*hashBase), append(offsets, i)
		}
	}
	return sums, offsets
}

func findKnown(text string) (spans []Span) {
	known.RLock()
	defer known.RUnlock()
	if len(known.hashes) == 0 {
		return nil
	}
	sums, offsets := fold(text)
	for length, hashes := range known.hashes {
		shift := uint64(1)
		for range min(length, len(offsets)) {
			shift *= hashBase
		}
		for i := 0; i+length <= len(offsets); i++ {
			if !slices.Contains(hashes, (sums[i+length]-sums[i]*shift)>>(64-hashBits)) {
				continue
			}
			_, size := utf8.DecodeRuneInString(text[offsets[i+length-1]:])
			if span := (Span{offsets[i], offsets[i+length-1] + size, Token}); length >= wordLength || isWholeWord(text, span, length) {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

func isWholeWord(text string, span Span, length int) bool {
	// Scripts without spaces have no word's edge to ask for.
	inWord := func(r rune) bool { return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	before, _ := utf8.DecodeLastRuneInString(text[:span.Start])
	after, _ := utf8.DecodeRuneInString(text[span.End:])
	return !inWord(before) && !inWord(after) && (length >= splitLength || !strings.Contains(text[span.Start:span.End], "\n"))
}
