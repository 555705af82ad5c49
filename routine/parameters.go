package routine

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskhand/internal/list"
	"deskhand/safety/secret"
	"deskhand/trace"
)

const (
	// minEcho is the least length, in bytes, of a value that is taken for echoed inside a longer
	// text. A "1" there is as likely a count.
	minEcho = 3
	// maxPieces is a row or a short form. Text with more lines and tabs stays one parameter.
	maxPieces = 12
	// maxNameLength is in characters.
	maxNameLength = 24
)

// parameter is text that the agent typed or opened.
type parameter struct{ name, value string }

// parameters are those of the steps that have been exported so far.
type parameters []parameter

// add gives what stands for a value in the file. The name is made from a hint, such as its field's.
func (ps *parameters) add(hint, value string) string {
	// The same path is the same file. The same word in another field need not be the same thing.
	if known, ok := list.First(*ps, func(p parameter) bool { return p.value == value && len(partsOf(value)) > 0 }); ok {
		return "${" + known.name + "}"
	}
	words := strings.FieldsFunc(strings.ToLower(hint), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for len(words) > 1 && utf8.RuneCountInString(strings.Join(words, "_")) > maxNameLength {
		words = words[:len(words)-1]
	}
	base := cmp.Or(fmt.Sprintf("%.*s", maxNameLength, strings.Join(words, "_")), "text")
	name := base
	for n := 2; slices.ContainsFunc(*ps, func(p parameter) bool { return p.name == name }); n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	*ps = append(*ps, parameter{name, value})
	return "${" + name + "}"
}

// addTyped is add for keys. Unless they all went into one field, what lies between each Tab and
// Enter is a parameter of its own.
func (ps *parameters) addTyped(hint, text string, oneField bool) string {
	piece := regexp.MustCompile(`[^\t\r\n]+`)
	if oneField || secret.Masked(text) || len(piece.FindAllString(text, maxPieces+1)) > maxPieces {
		piece = regexp.MustCompile(`(?s)[^\t\r\n](.*[^\t\r\n])?`)
	}
	return piece.ReplaceAllStringFunc(text, func(value string) string {
		placeholder := ps.add(hint, value)
		hint = ""
		return placeholder
	})
}

// fileNameSuffix, after a parameter's name, asks for the last part of its path.
const fileNameSuffix = ".name"

func fileName(value string) string { return path.Base(strings.ReplaceAll(value, `\`, "/")) }

// partsOf gives the parts of a path or an address that a title or a dialog may show by themselves.
func partsOf(value string) []string {
	value = strings.ReplaceAll(value, `\`, "/")
	if _, address, ok := strings.Cut(value, "://"); ok {
		return []string{address, path.Base(address)}
	}
	if !strings.HasPrefix(value, "/") && !strings.HasPrefix(value, "~/") && !strings.HasPrefix(value[min(1, len(value)):], ":/") {
		return nil
	}
	name, folder := path.Base(value), path.Dir(value)
	// A title shows the home folder as a tilde.
	return []string{name, strings.TrimSuffix(name, path.Ext(name)), folder, "~/" + path.Base(folder), path.Base(folder)}
}

// span is a part of a text, and what stands for it in the file. It is still literal if that is empty.
type span struct{ text, placeholder string }

type spans []span

// replace puts a placeholder for each place that find gives in the literal spans.
func (all spans) replace(placeholder string, find func(text string) [][]int) (replaced spans) {
	for _, s := range all {
		at := 0
		if s.placeholder == "" {
			for _, place := range find(s.text) {
				replaced, at = append(replaced, span{text: s.text[at:place[0]]}, span{placeholder: placeholder}), place[1]
			}
		}
		replaced = append(replaced, span{s.text[at:], s.placeholder})
	}
	return replaced
}

func (all spans) String() string {
	var text strings.Builder
	for _, s := range all {
		text.WriteString(s.placeholder + literal(s.text))
	}
	return text.String()
}

// literal writes recorded text so that it reads back as itself.
func literal(text string) string { return trace.Spell(strings.ReplaceAll(text, "${", "$${")) }

// asWords finds a value wherever it is not part of a longer word. Chinese and Japanese have no spaces to go by.
func asWords(value string) func(string) [][]int {
	joins := func(r rune) bool {
		return unicode.IsDigit(r) || unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	}
	joined := func(left, right string) bool {
		a, _ := utf8.DecodeLastRuneInString(left)
		b, _ := utf8.DecodeRuneInString(right)
		return joins(a) && joins(b)
	}
	return func(text string) (places [][]int) {
		for at := 0; value != ""; {
			i := strings.Index(text[at:], value)
			if i < 0 {
				break
			}
			start := at + i
			if at = start + len(value); !joined(text[:start], value) && !joined(value, text[at:]) {
				places = append(places, []int{start, at})
			}
		}
		return places
	}
}

// echoes marks where a text repeats a parameter: the longest first, and of equal ones the latest.
func (ps parameters) echoes(text string) spans {
	ordered := slices.Clone(ps)
	slices.Reverse(ordered)
	slices.SortStableFunc(ordered, func(a, b parameter) int { return len(b.value) - len(a.value) })
	all := spans{{text: text}}
	for _, p := range ordered {
		if len(p.value) >= minEcho || p.isPlainlyIn(text) {
			all = all.replace("${"+p.name+"}", asWords(p.value))
		}
	}
	return all
}

// isPlainlyIn reports whether a text is a short value and no more, or has it once and names its field, as "3 nights" does.
func (p parameter) isPlainlyIn(text string) bool {
	named := p.name != "text" && strings.Contains(strings.ToLower(text), strings.ReplaceAll(p.name, "_", " "))
	return strings.Trim(text, trace.AnyText) == p.value || named && strings.Count(text, p.value) == 1
}

// follow writes a text that must match exactly, but for the parameters that it repeats.
func (ps parameters) follow(text string) string { return ps.echoes(text).String() }

// loosen writes a text that the application composes. Its numbers differ from run to run, and it may
// show a path in parts.
func (ps parameters) loosen(text string) string {
	all := ps.echoes(text)
	var parts spans
	for _, p := range slices.Backward(ps) {
		for i, part := range partsOf(p.value) {
			if parts = append(parts, span{part, "${*}"}); i == 0 && part == fileName(p.value) {
				parts[len(parts)-1].placeholder = "${" + p.name + fileNameSuffix + "}"
			}
		}
		for line := range strings.SplitSeq(p.value, "\n") {
			if line != p.value {
				parts = append(parts, span{line, "${*}"})
			}
		}
	}
	slices.SortStableFunc(parts, func(a, b span) int { return len(b.text) - len(a.text) })
	for _, part := range parts {
		if len(part.text) >= minEcho || part.text == text {
			all = all.replace(part.placeholder, asWords(part.text))
		}
	}
	number := regexp.MustCompile(`(?:\B-)?` + trace.Number)
	return all.replace("${#}", func(text string) [][]int { return number.FindAllStringIndex(text, -1) }).String()
}

// placeholder matches ${name}, a wildcard, a ${ that is not closed, or the $${ that stands for itself.
const placeholder = `\$\$\{|\$\{[^{}]*\}?`

// expand fills in a text's parameters. Its wildcards become those of a pattern.
func expand(text string, value func(name string) (string, error)) (expanded string, err error) {
	expanded = regexp.MustCompile(placeholder).ReplaceAllStringFunc(text, func(match string) string {
		name, closed := strings.CutSuffix(match[2:], "}")
		switch {
		case match == "$${":
			return "${"
		case !closed:
			err = cmp.Or(err, fmt.Errorf("%.40s is not closed. Write ${name}, or $${ for those characters themselves", match))
		case name == "*":
			return trace.AnyText
		case name == "#":
			return trace.AnyNumber
		}
		name, lastPart := strings.CutSuffix(name, fileNameSuffix)
		filled, missing := value(name)
		if err = cmp.Or(err, missing); lastPart {
			return fileName(filled)
		}
		return filled
	})
	return expanded, err
}
