package session

import (
	"context"
	"strings"
	"unicode/utf8"

	"deskhand/desktop/scene"
	"deskhand/internal/config"
	"deskhand/platform"
	"deskhand/safety"
	"deskhand/safety/secret"
)

// SecretField describes a field to the guard as it is this instant, for a stored secret.
func (v *View) SecretField(ctx context.Context, s *scene.Scene, e platform.Element) (safety.SecretField, platform.Details, error) {
	f := safety.SecretField{Control: safety.Control{
		ID: string(e.Ref), Role: string(e.Role), Name: e.Name, Password: e.Role == platform.Password, InPage: s.InPage(e),
		OneLine: scene.IsField(e) && !e.State.Has(platform.Multiline|platform.Paragraph),
	}}
	if e.Ref == "" || scene.IsOCR(e.Ref) {
		return f, platform.Details{}, nil
	}
	details, err := v.Details(ctx, s.Window, e.Ref)
	if f.Hints = details.Hints; !f.OneLine && !f.Password {
		f.Name, f.Hints = "", "" // an editor takes no secret, whatever it is called
	}
	if listed, ok := s.Element(e.Ref); ok {
		f.Before = s.HeadingBefore(listed) + "\n" + s.TextBefore(listed)
	}
	if origin, ok := config.OriginOf(details.Address); ok {
		f.Origin = origin.String()
	}
	return f, details, err
}

// Conceal makes a field a password field from now on, whatever it shows. stored: it is to hold a stored secret.
func (v *View) Conceal(ref platform.Ref, stored bool) {
	t := v.session.tree
	t.mu.Lock()
	defer t.mu.Unlock()
	t.fields[ref] = secretField{isSecret: true, stored: stored}
}

// HoldsStored reports whether a stored secret has been typed into a field.
func (v *View) HoldsStored(ref platform.Ref) bool {
	f, _ := v.session.tree.field(ref)
	return f.stored
}

// Details masks stored secrets, which a form may have put in an address. The origin stays, as the guards go by it.
func (t *maskedTree) Details(ctx context.Context, w platform.Window, ref platform.Ref) (platform.Details, error) {
	details, err := t.Tree.Details(ctx, w, ref)
	details.Address, details.Link, details.Hints = maskPath(details.Address), maskPath(details.Link), secret.MaskKnown(details.Hints)
	return details, err
}

func maskPath(address string) string {
	start := 0
	if _, rest, found := strings.Cut(address, "://"); found {
		start = len(address) - len(rest) + strings.IndexAny(rest+"/", `/\?#`)
	}
	return address[:start] + secret.MaskKnown(address[start:])
}

// uncut masks a field's value again from a longer reading, where the end of the value may have cut through a stored secret.
func (t *maskedTree) uncut(ctx context.Context, w platform.Window, raw platform.Element, masked string) string {
	if raw.Role != platform.Text || len(raw.Value) < platform.MaxValue || utf8.RuneCountInString(raw.Value) < platform.MaxValue || !secret.AnyKnown() {
		return masked
	}
	if text, err := t.Text(ctx, w, raw.Ref, platform.MaxValue); err == nil {
		return text
	}
	runes := []rune(masked)
	return string(runes[:max(len(runes)-cutMargin, 0)])
}

// minStoredValue keeps a quantity that happens to equal a stored PIN from locking its field.
const minStoredValue = 7

// isStoredValue reports whether a field holds just a stored secret. An edit there would leave a part that is not masked.
func isStoredValue(value string) bool {
	return len(value) >= minStoredValue && value != secret.Token.Mark() && secret.MaskKnown(value) == secret.Token.Mark()
}

// piece is the name of an element that is masked only along with its neighbours.
type piece struct{ raw, masked string }

// maskPiece remembers such a name, and gives it masked when the element is read alone.
func (t *maskedTree) maskPiece(ref platform.Ref, raw, masked string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if masked != raw && secret.AnyKnown() && secret.Mask(raw) != masked {
		if len(t.pieces) > maxRememberedFields {
			clear(t.pieces)
		}
		t.pieces[ref] = piece{raw, masked}
	} else if p, ok := t.pieces[ref]; ok && p.raw == raw {
		return p.masked
	}
	return masked
}

func (t *maskedTree) withoutPiece(ref platform.Ref, text string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if p, ok := t.pieces[ref]; ok {
		return strings.ReplaceAll(text, p.raw, p.masked)
	}
	return text
}
