package session

import (
	"cmp"
	"regexp"
	"strings"

	"deskhand/desktop/scene"
	"deskhand/platform"
	"deskhand/safety/secret"
)

// A picture of a card, and many a form, puts each group of the number in an element of its own.

// digitGroup is remembered, since the element may next be read without its neighbours.
type digitGroup struct {
	digits string
	// number matches all the groups in a text, whatever stands between them.
	number *regexp.Regexp
}

// longestGroup is the most digits that a card prints together, in a number of several groups.
const longestGroup = 13

// digitsOf gives what a label or a field shows, if that is only digits. A table's cells are numbers of their own.
func digitsOf(e platform.Element) string {
	if e.Role != platform.Label && e.Role != platform.Text {
		return ""
	}
	digits := strings.TrimSpace(cmp.Or(e.Value, e.Name))
	if len(digits) > longestGroup || strings.Trim(digits, "0123456789") != "" {
		return ""
	}
	return digits
}

// noteGroups finds the card numbers that are spread over neighbours on one line.
func (t *maskedTree) noteGroups(elements []platform.Element) {
	var run []platform.Element
	for _, e := range elements {
		if e.Role == platform.Label && strings.Trim(e.Name, " -–\u00a0") == "" {
			continue
		}
		digits := digitsOf(e)
		if len(run) > 0 && (digits == "" || !scene.SideBySide(run[len(run)-1].Bounds, e.Bounds)) {
			t.noteRun(run)
			run = nil
		}
		if digits != "" {
			run = append(run, e)
		}
	}
	t.noteRun(run)
}

func (t *maskedTree) noteRun(run []platform.Element) {
	if len(run) < 2 {
		return
	}
	var words, number []string
	for _, e := range run {
		words = append(words, digitsOf(e))
	}
	var parts []platform.Element
	for i, masked := range secret.MaskWords(words) {
		if masked != words[i] {
			parts, number = append(parts, run[i]), append(number, words[i])
		}
	}
	if parts == nil {
		return
	}
	whole := regexp.MustCompile(strings.Join(number, `\D{0,3}`))
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.groups) > maxRememberedFields {
		clear(t.groups)
	}
	for i, e := range parts {
		t.groups[e.Ref] = digitGroup{number[i], whole}
	}
}

// maskGroup masks an element that still shows its part of a card number.
func (t *maskedTree) maskGroup(e *platform.Element) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if group, known := t.groups[e.Ref]; known {
		e.Name, e.Value = strings.Replace(e.Name, group.digits, secret.Card.Mark(), 1), strings.Replace(e.Value, group.digits, secret.Card.Mark(), 1)
	}
}
