package vision

import (
	"context"
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Confidences, of 100.
const (
	// Below doubtful, a reading is of an icon or a picture. One of up to three bytes needs to be likely.
	doubtful = 20
	likely   = 60
	// Below sure, Chinese may have been read as letters.
	sure = 93
)

// smallestWide is the height at which Chinese can first be legible.
const smallestWide = 10

// reading is one language's opinion of a line.
type reading struct {
	text       string
	confidence float64
}

// spellLines gives the text of each line, or "" where there seems to be none.
//
// Given both at once, tesseract is confident of "RE" for 保存 and of 十 for a plus. So the
// alphabets go first, and Chinese, Japanese and Korean then get the lines that are in doubt.
func spellLines(ctx context.Context, languages string, lines []*image.Gray) ([]string, error) {
	var alphabets, wide []string
	for language := range strings.SplitSeq(languages, "+") {
		if script, _, _ := strings.Cut(language, "_"); slices.Contains([]string{"chi", "jpn", "kor"}, script) {
			wide = append(wide, language)
		} else {
			alphabets = append(alphabets, language)
		}
	}
	if len(alphabets) == 0 {
		alphabets, wide = wide, nil
	}
	best, err := readLines(ctx, alphabets, lines)
	if err != nil {
		return nil, err
	}

	var doubted []*image.Gray
	var places []int
	for i, line := range lines {
		if len(wide) > 0 && best[i].confidence < sure && min(line.Rect.Dx(), line.Rect.Dy()) >= smallestWide {
			doubted, places = append(doubted, line), append(places, i)
		}
	}
	second, err := readLines(ctx, wide, doubted)
	if err != nil {
		return nil, err
	}
	for i, other := range second {
		if other.beats(best[places[i]]) {
			best[places[i]] = other
		}
	}

	texts := make([]string, len(lines))
	for i, r := range best {
		if r.confidence >= likely || r.confidence >= doubtful && len(r.text) > 3 {
			texts[i] = r.text
		}
	}
	return texts, nil
}

// beats reports whether a reading in a wide script is better than one in letters.
func (r reading) beats(letters reading) bool {
	const lookalikes = "一二三十丨丁了厂卜口人" // of signs, digits and icons
	telling := 0
	for _, c := range r.text {
		if isWide(c) && unicode.IsLetter(c) && !strings.ContainsRune(lookalikes, c) {
			telling++
		}
	}
	switch telling {
	case 0:
		return r.confidence >= sure && letters.confidence < likely && strings.ContainsFunc(r.text, isWide)
	case 1:
		return r.confidence > letters.confidence
	}
	const benefit = 15 // several such characters are seldom made up
	return r.confidence > min(letters.confidence, max(likely, letters.confidence-benefit))
}

func readLines(ctx context.Context, languages []string, lines []*image.Gray) ([]reading, error) {
	if len(lines) == 0 {
		return nil, nil
	}
	sheets := make([]*image.Gray, len(lines))
	for i, line := range lines {
		sheets[i] = enlarge(line)
	}
	words, err := runTesseract(ctx, strings.Join(languages, "+"), sheets)
	readings := make([]reading, len(words))
	for i := range words {
		if readings[i] = joinWords(words[i]); isLone(lines[i].Rect.Size()) {
			readings[i] = withoutCompany(words[i], lines[i].Rect.Size())
		}
	}
	return readings, err
}

func joinWords(words []word) reading {
	var text strings.Builder
	total, characters := 0.0, 0
	for i, w := range words {
		if i == 0 && len(words) > 1 && strings.Trim(w.text, "@©®¢|") == "" {
			continue // a bullet or radio button no larger than the letters
		}
		last, _ := utf8.DecodeLastRuneInString(text.String())
		first, _ := utf8.DecodeRuneInString(w.text)
		if text.Len() > 0 && (!isWide(last) && !isWide(first) || isSpaced(last) || isSpaced(first)) {
			text.WriteByte(' ')
		}
		text.WriteString(w.text)
		n := utf8.RuneCountInString(w.text)
		total, characters = total+w.confidence*float64(n), characters+n
	}
	return reading{text.String(), total / float64(max(1, characters))}
}

// withoutCompany gives the reading of a lone character.
func withoutCompany(words []word, size image.Point) reading {
	r := joinWords(slices.DeleteFunc(words, func(w word) bool { return w.text == company }))
	r.text = strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(r.text, company), company), ".")
	// Among digits, an icon also passes for one, or for a sign such as ©. But it is square.
	square := 10*size.X > 9*size.Y
	odd := func(c rune) bool { return square && unicode.IsDigit(c) || c > unicode.MaxASCII && !unicode.IsLetter(c) }
	if r.text == "" || utf8.RuneCountInString(r.text) > 2 || strings.ContainsFunc(r.text, odd) {
		return reading{}
	}
	return r
}

// isWide reports whether r is of the scripts whose characters each fill a square.
func isWide(r rune) bool { return r >= 0x2e80 }

// isSpaced reports whether a space beside r is real. Tesseract also puts them between Chinese characters.
func isSpaced(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Digit, unicode.Hangul) }
