package session

import (
	"cmp"
	"context"
	"image"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"deskhand/desktop/scene"
	"deskhand/internal/list"
	"deskhand/platform"
	"deskhand/safety/secret"
)

const (
	// cutMargin is read past the end of a text, in characters, so that a secret which the end cuts through is still recognised.
	cutMargin = 256
	// maxRememberedFields is many pages' worth of forms. Past it they are learnt afresh.
	maxRememberedFields = 5000
)

// maskedTree is the only way in which the core reads a tree, so nothing above it sees a secret.
// It also gives a field for a card's number or code, or for a password in plain view, the role of a password field.
type maskedTree struct {
	Tree

	mu sync.Mutex
	// fields are the secret fields, and the others whose markup has been asked about.
	fields map[platform.Ref]secretField
	// groups are the elements that each show a part of one card number.
	groups map[platform.Ref]digitGroup
	// pieces are the elements that each show a part of one stored secret.
	pieces map[platform.Ref]piece
}

type secretField struct {
	isSecret bool
	value    string
	// stored: a stored secret was typed into it.
	stored bool
}

func newMaskedTree(tree Tree) *maskedTree {
	return &maskedTree{Tree: tree, fields: map[platform.Ref]secretField{}, groups: map[platform.Ref]digitGroup{}, pieces: map[platform.Ref]piece{}}
}

func (t *maskedTree) field(ref platform.Ref) (secretField, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	f, known := t.fields[ref]
	return f, known
}

func (t *maskedTree) isSecretField(ctx context.Context, w platform.Window, e platform.Element, around []platform.Element) bool {
	if !scene.HasRole(platform.Text, platform.Spinner, platform.Combobox)(e) || !scene.IsField(e) || e.State.Has(platform.Multiline|platform.Paragraph) {
		return false
	}
	f, known := t.field(e.Ref)
	switch caption := captionOf(e, around); {
	case isStoredValue(e.Value):
		f = secretField{isSecret: true, value: e.Value, stored: true}
	case f.isSecret || secret.CardField(caption, "") || secret.PasswordField(caption):
		f.isSecret, f.value = true, e.Value
	case known || len(e.Value) < 3 || strings.Trim(e.Value, "0123456789 ") != "":
		return false // asking for the markup takes a round trip, so it waits until there is something to hide
	default:
		details, err := t.Details(ctx, w, e.Ref)
		if err != nil {
			return false
		}
		if secret.CardField("", details.Hints) {
			f.isSecret, f.value = true, e.Value
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.fields) > maxRememberedFields {
		clear(t.fields)
	}
	t.fields[e.Ref] = f
	return f.isSecret
}

// captionOf gives a field's name or, if it has none, the label just before it or above it.
func captionOf(field platform.Element, around []platform.Element) string {
	if field.Name != "" && field.Name != field.Value {
		return field.Name
	}
	labels := list.Filter(around, func(e platform.Element) bool {
		return e.Role == platform.Label && !e.State.Has(platform.Offscreen) && scene.GapAfter(e.Bounds, field.Bounds) >= 0
	})
	if len(labels) == 0 || field.State.Has(platform.Offscreen) {
		return ""
	}
	return slices.MinFunc(labels, func(a, b platform.Element) int {
		return cmp.Compare(scene.GapAfter(a.Bounds, field.Bounds), scene.GapAfter(b.Bounds, field.Bounds))
	}).Name
}

// mask gives a copy, since the back end may keep what it returned.
func (t *maskedTree) mask(ctx context.Context, w platform.Window, elements []platform.Element) []platform.Element {
	texts := make([]string, 0, 2*len(elements))
	for _, e := range elements {
		texts = append(texts, e.Name, e.Value)
	}
	texts = secret.MaskLines(texts)
	t.noteGroups(elements)
	masked := append(elements[:0:0], elements...)
	for i, e := range elements {
		masked[i].Name, masked[i].Value = texts[2*i], t.uncut(ctx, w, e, texts[2*i+1])
		t.maskGroup(&masked[i])
		masked[i].Name = t.maskPiece(e.Ref, e.Name, masked[i].Name)
		if e.Row != "" {
			masked[i].Row = t.withoutRemembered(strings.Join(secret.MaskWords(strings.Split(e.Row, "\t")), "\t"))
		}
		if t.isSecretField(ctx, w, e, elements) {
			masked[i].Role, masked[i].Value = platform.Password, ""
		}
	}
	return masked
}

func (t *maskedTree) Elements(ctx context.Context, w platform.Window) (platform.Reading, error) {
	reading, err := t.Tree.Elements(ctx, w)
	reading.Elements = t.mask(ctx, w, reading.Elements)
	return reading, err
}

// Find leaves out what matched only in a secret, or the secret could be guessed a character at a time.
func (t *maskedTree) Find(ctx context.Context, w platform.Window, text string, limit int) (platform.Reading, error) {
	for room := limit; ; room *= 2 {
		reading, err := t.Tree.Find(ctx, w, text, room)
		full := len(reading.Elements) >= max(room, 1)
		reading.Elements = list.Filter(t.mask(ctx, w, reading.Elements), func(e platform.Element) bool { return !t.hides(e) || scene.Mentions(e, text) })
		// Nor may such matches show by using up the limit.
		if found := len(reading.Elements); err != nil || !full || found > limit || found == room {
			if found > limit {
				reading.Elements, reading.Incomplete = reading.Elements[:limit], cmp.Or(reading.Incomplete, "more elements match than were asked for")
			}
			return reading, err
		}
	}
}

func (t *maskedTree) Form(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Reading, error) {
	reading, err := t.Tree.Form(ctx, w, ref)
	reading.Elements = t.mask(ctx, w, reading.Elements)
	return reading, err
}

func (t *maskedTree) Choices(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Reading, error) {
	reading, err := t.Tree.Choices(ctx, w, ref)
	reading.Elements = t.mask(ctx, w, reading.Elements)
	return reading, err
}

func (t *maskedTree) ElementAt(ctx context.Context, w platform.Window, p image.Point) ([]platform.Element, error) {
	chain, err := t.Tree.ElementAt(ctx, w, p)
	return t.mask(ctx, w, chain), err
}

func (t *maskedTree) Element(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Element, error) {
	e, err := t.Tree.Element(ctx, w, ref)
	return t.mask(ctx, w, []platform.Element{e})[0], err
}

func (t *maskedTree) Focused(ctx context.Context, w platform.Window) (platform.Element, error) {
	e, err := t.Tree.Focused(ctx, w)
	return t.mask(ctx, w, []platform.Element{e})[0], err
}

func (t *maskedTree) Text(ctx context.Context, w platform.Window, ref platform.Ref, limit int) (string, error) {
	return t.maskedText(ref, limit, func(length int) (string, error) { return t.Tree.Text(ctx, w, ref, length) })
}

func (t *maskedTree) FullText(ctx context.Context, w platform.Window, ref platform.Ref, limit int) (string, error) {
	return t.maskedText(ref, limit, func(length int) (string, error) { return t.Tree.FullText(ctx, w, ref, length) })
}

func (t *maskedTree) maskedText(ref platform.Ref, limit int, read func(length int) (string, error)) (string, error) {
	// Masking shortens a text, so more may have to be read to fill the limit.
	for length := limit + cutMargin; ; length *= 2 {
		raw, err := read(length)
		text := t.withoutPiece(ref, t.withoutRemembered(secret.Mask(raw)))
		count := utf8.RuneCountInString(text)
		if err == nil && count < limit+cutMargin && utf8.RuneCountInString(raw) >= length {
			continue
		}
		if count > limit {
			text = string([]rune(text)[:limit])
		}
		return text, err
	}
}

// withoutRemembered masks what secret fields and groups of digits hold, which a page's text includes.
func (t *maskedTree) withoutRemembered(text string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, f := range t.fields {
		if len(f.value) >= 3 && strings.Contains(text, f.value) {
			text = wholeWord(f.value).ReplaceAllLiteralString(text, secret.Token.Mark())
		}
	}
	for _, group := range t.groups {
		text = group.number.ReplaceAllLiteralString(text, secret.Card.Mark())
	}
	return text
}

// wholeWord matches a value unless it is part of a longer word. A password may start or end with a sign, where no word does.
func wholeWord(value string) *regexp.Regexp {
	edge := func(c byte) string {
		if c < utf8.RuneSelf && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))) {
			return `\b`
		}
		return ""
	}
	return regexp.MustCompile(edge(value[0]) + regexp.QuoteMeta(value) + edge(value[len(value)-1]))
}

// hides reports whether a masked element shows a secret on the screen.
func (t *maskedTree) hides(e platform.Element) bool {
	if e.Role == platform.Password {
		f, _ := t.field(e.Ref)
		return f.value != ""
	}
	return secret.Masked(e.Name) || secret.Masked(e.Value)
}

// page is the document that a window last showed under one title.
type page struct {
	title    string
	document platform.Ref
	address  string
}

// notePage learns the address of a window's page, which may close the window to the model.
func (v *View) notePage(ctx context.Context, s *scene.Scene) error {
	document, ok := list.First(s.Elements, scene.HasRole(platform.Document))
	if last := v.session.pages[s.Key()]; !ok || last.title == s.Window.Title && last.document == document.Ref {
		return nil
	}
	if details, err := v.Details(ctx, s.Window, document.Ref); err == nil {
		v.session.pages[s.Key()] = page{s.Window.Title, document.Ref, details.Address}
	}
	return v.MayLook(s.Window)
}
