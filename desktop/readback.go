package desktop

import (
	"context"
	"errors"
	"strings"
	"time"

	"deskhand/internal/refusal"
	"deskhand/platform"
)

// readBackLimit is how long a field may take to show text that its application has read.
const readBackLimit = 1500 * time.Millisecond

// expectation is what a field should hold after typing.
type expectation struct {
	field  platform.Element
	before string
	typed  string
}

// prepareCheck reads a field before typing. It gives nil where nothing can be read back.
func (ty *typing) prepareCheck(ctx context.Context, s *scene, f focus, text string, replace bool) (*expectation, error) {
	if !isField(f.Element) || f.Role == platform.Terminal || f.Role == platform.Password {
		return nil, nil
	}
	want := &expectation{field: f.Element, typed: evenOut(text)}
	if replace {
		return want, nil
	}
	before, err := ty.content(ctx, s, f.Ref)
	if errors.Is(err, platform.ErrUnsupported) {
		return nil, nil
	}
	want.before = before
	return want, err
}

func (ty *typing) content(ctx context.Context, s *scene, ref platform.Ref) (string, error) {
	text, err := promptly(ctx, func(ctx context.Context) (string, error) { return ty.system.Tree.Text(ctx, s.window, ref, maxRead) })
	return evenOut(text), err
}

// evenOut undoes what editors do to spaces and line ends in storing them.
func evenOut(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n", "\u00a0", " ").Replace(text)
}

func (ty *typing) readBack(ctx context.Context, s *scene, want expectation) error {
	for deadline := time.Now().Add(readBackLimit); ; {
		after, err := ty.content(ctx, s, want.field.Ref)
		if errors.Is(err, platform.ErrGone) || errors.Is(err, platform.ErrUnsupported) {
			ty.remarks = append(ty.remarks, "the field could not be read back")
			return nil
		}
		if err != nil || want.metBy(after) {
			return err
		}
		if want.completedBy(after) {
			ty.remarks = append(ty.remarks, "the field completed it to "+quote(after, maxProse))
			return nil
		}
		if time.Now().After(deadline) {
			return refusal.New(refusal.TextMismatch, "after typing, %s holds %s. It may filter, reformat or limit its text; if that is wrong, type again with replace",
				ty.mention(s, want.field), quote(after, maxProse))
		}
		clear(ty.scenes)
		if err := sleep(ctx, pollInterval); err != nil {
			return err
		}
	}
}

// metBy reports whether after is the old content with the text put in once, at any place
// and in place of any selection.
func (want expectation) metBy(after string) bool {
	if after == want.before && after != want.typed {
		return false
	}
	// Rich editors keep a last, empty line of their own.
	for _, after := range []string{after, strings.TrimSuffix(after, "\n"), after + "\n"} {
		kept := len(after) - len(want.typed)
		if kept < 0 || kept > len(want.before) {
			continue
		}
		for i := 0; i <= kept && (i == 0 || after[i-1] == want.before[i-1]); i++ {
			if strings.HasPrefix(after[i:], want.typed) && strings.HasSuffix(want.before, after[i+len(want.typed):]) {
				return true
			}
		}
	}
	return false
}

// completedBy reports whether a one-line field has added a suggestion, as an address bar does.
func (want expectation) completedBy(after string) bool {
	return !want.field.State.Has(platform.Multiline|platform.Paragraph) && want.typed != "" && after != want.before &&
		(strings.HasPrefix(after, want.typed) || strings.HasPrefix(after, want.before+want.typed))
}
