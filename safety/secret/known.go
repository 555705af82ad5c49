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
	quoted := strconv.Quote(value)
	for _, spelling := range []string{
		value, html.EscapeString(value), quoted[1 : len(quoted)-1], base64.RawStdEncoding.EncodeToString([]byte(value)),
		// These are as they read once unescaped, from an address and from an address within another.
		strings.ReplaceAll(value, "+", ""), strings.ReplaceAll(url.QueryEscape(value), "+", ""),
	} {
		sums := fold(spelling, utf8.DecodeRuneInString).sums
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

// folded is a text without case, spaces and invisible characters, which styles, wrapping and OCR change.
type folded struct {
	// sums has the hash of each start of it, from the empty one on.
	sums []uint64
	// starts and ends say where each of its characters was, in bytes.
	starts, ends []int32
	// joined says of each whether it came straight after a letter or digit.
	joined []bool
	decode decoder
}

func fold(text string, decode decoder) folded {
	f := folded{make([]uint64, 1, len(text)+1), make([]int32, 0, len(text)), make([]int32, 0, len(text)), make([]bool, 0, len(text)), decode}
	for i, before := 0, ' '; i < len(text); {
		r, size := decode(text[i:])
		if !unicode.IsSpace(r) && (r < utf8.RuneSelf || !unicode.Is(unicode.Cf, r)) {
			f.sums = append(f.sums, (f.sums[len(f.sums)-1]+uint64(unicode.ToLower(unicode.ToUpper(r))))*hashBase)
			f.starts, f.ends = append(f.starts, int32(i)), append(f.ends, int32(i+size))
			f.joined = append(f.joined, inWord(before))
		}
		i, before = i+size, r
	}
	return f
}

func findKnown(text string) []Span {
	known.RLock()
	defer known.RUnlock()
	if len(known.hashes) == 0 {
		return nil
	}
	spans := fold(text, utf8.DecodeRuneInString).find(text)
	for _, e := range escapings {
		if strings.ContainsAny(text, e.signs) {
			spans = append(spans, fold(text, e.decode).find(text)...)
		}
	}
	return spans
}

func (f folded) find(text string) (spans []Span) {
	for length, hashes := range known.hashes {
		shift := uint64(1)
		for range min(length, len(f.starts)) {
			shift *= hashBase
		}
		for i := 0; i+length <= len(f.starts); i++ {
			if !slices.Contains(hashes, (f.sums[i+length]-f.sums[i]*shift)>>(64-hashBits)) {
				continue
			}
			if span := (Span{int(f.starts[i]), int(f.ends[i+length-1]), Token}); length >= wordLength || !f.joined[i] && f.endsWord(text, span, length) {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

func (f folded) endsWord(text string, span Span, length int) bool {
	after, _ := f.decode(text[span.End:])
	return !inWord(after) && (length >= splitLength || !strings.Contains(text[span.Start:span.End], "\n"))
}

// inWord is false for scripts without spaces, which have no word's edge to ask for.
func inWord(r rune) bool { return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
