package execute

import (
	"cmp"
	"context"
	"errors"
	"image"
	"strings"
	"time"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/safety"
	"deskhand/safety/secret"
)

const (
	// loadSign is how soon after a key a browser shows that the key has started it loading: three frames.
	loadSign = 50 * time.Millisecond
	// loadLimit is the most that one secret waits for such signs to end. A page may be loading for good.
	loadLimit = 4 * time.Second
)

// secretTyping is a stored secret on its way to a field. Its value is fetched after the verdict, and
// leaves this file only as keys. Neither an outcome nor an error says how long it is.
type secretTyping struct {
	*sender
	scene *scene.Scene
	use   safety.SecretUse
	field platform.Element
	// counted: the field says how many characters it holds, which is length.
	counted bool
	length  int
	// repaints are the window's, if the field is in a page, and patience is what is left of loadLimit.
	repaints <-chan platform.Change
	patience time.Duration
}

func (s *sender) secret(ctx context.Context, before *scene.Scene, p plan.Plan, o *plan.Outcome) error {
	t := &secretTyping{sender: s, scene: before, use: *p.Evidence.Secret, field: p.Input.Secret.Field, patience: loadLimit}
	value, err := s.view.Guard.Secrets().Value(ctx, t.use.Name, t.use.Scope)
	if err != nil {
		return err
	}
	if err := t.check(ctx, false); err != nil {
		return err
	}
	if err := t.clear(ctx, o); err != nil {
		return err
	}
	if t.use.Field.InPage {
		watching, stop := context.WithCancel(ctx)
		defer stop()
		if t.repaints, _, err = s.view.Watch(watching, before); err != nil {
			return err
		}
	}
	// A code may be spread over a row of boxes, each of which passes the focus on.
	digits, first := strings.Trim(value, "0123456789") == "", t.field.Ref
	keys := strings.Split(value, "")
	for i, key := range keys {
		t.awaitLoading(ctx)
		err := t.check(ctx, digits && i > 0)
		if err == nil {
			err = noteSent(o, t.press(ctx, key))
		}
		if last := i == len(keys)-1; last && errors.Is(err, platform.ErrGone) {
			o.ReadBack = plan.Unreadable // the field went when it was full
			return nil
		}
		if err != nil {
			// A page that shows what is typed now shows a part.
			secret.Remember(secret.Fingerprints(strings.Join(keys[:i], ""))...)
			secret.Remember(secret.Fingerprints(strings.Join(keys[:i+1], ""))...)
			return t.explain(ctx, err)
		}
	}
	switch o.ReadBack = plan.Exact; {
	case !t.counted || t.length == 0:
		o.ReadBack = plan.Unreadable
	case t.field.Ref == first && t.length < len(keys)-strings.Count(value, " "):
		return errSecretNotTaken
	}
	return nil
}

var (
	errSecretNotTaken = refusal.New(refusal.TextMismatch, "the field did not take all of the secret; it may limit or filter its text. Do not submit it; tell the user, or use ask_owner")
	errSecretAstray   = refusal.New(refusal.Interrupted, "the page changed or the focus moved, so the secret was not typed in full. Look at what is there; typing it again replaces the field's content")
)

// awaitLoading holds a key back while a browser may be on its way to another page, which could arrive
// between the check and the key. The tree says nothing of that, but the tab's spinner turns.
func (t *secretTyping) awaitLoading(ctx context.Context) {
	if t.repaints == nil {
		return
	}
	var page image.Rectangle
	field, _ := t.scene.Element(t.field.Ref)
	for _, e := range list.Filter(t.scene.Ancestors(field), scene.HasRole(platform.Document)) {
		page = page.Union(e.Bounds)
	}
	began, quiet := time.Now(), time.NewTimer(loadSign)
	defer quiet.Stop()
	for {
		select {
		case change, open := <-t.repaints:
			if !open {
				return
			}
			if change.Kind == platform.PixelsChanged && !change.Area.Overlaps(page) && time.Since(began) < t.patience {
				quiet.Reset(t.scene.Lag)
			}
		case <-quiet.C:
			t.patience -= max(time.Since(began)-loadSign, 0)
			return
		case <-ctx.Done():
			return
		}
	}
}

// check makes sure, before each key, that the judged field still has the focus and may still have the secret.
func (t *secretTyping) check(ctx context.Context, mayPassOn bool) error {
	now, err := t.view.Focused(ctx, t.scene)
	if err != nil {
		return err
	}
	moved := now.Ref != t.field.Ref
	if moved && (!mayPassOn || !t.use.Field.ForCode()) {
		return errSecretAstray
	}
	use := t.use
	var details platform.Details
	if use.Field, details, err = t.view.SecretField(ctx, t.scene, now); err != nil {
		return t.explain(ctx, err)
	}
	if use.Check(session.AppOf(t.window)) != nil || moved && !use.Field.ForCode() {
		return errSecretAstray
	}
	t.view.Conceal(now.Ref, true)
	t.use, t.field, t.length = use, now, details.Length
	t.counted = t.counted || details.Counted && !mayPassOn && t.length == 0
	return nil
}

// clear empties the field. A secret is never added to other text, which would make a wrong password, or split another.
func (t *secretTyping) clear(ctx context.Context, o *plan.Outcome) error {
	if t.counted {
		return nil // it is known to be empty
	}
	for _, chord := range t.clearingKeys(t.scene, plan.Text{Replace: true, Field: t.field}) {
		if err := noteSent(o, t.input.Press(ctx, t.window, chord)); err != nil {
			return err
		}
	}
	// A field that shows a pattern to fill in never gets empty, and so is not counted.
	_, err := t.awaitLength(ctx, func(length int) bool { return length == 0 })
	return err
}

// press types one character, and returns once the tree shows what came of it, so that the next check is not too early.
func (t *secretTyping) press(ctx context.Context, key string) error {
	if _, err := t.input.Type(ctx, t.window, key); err != nil {
		return err
	}
	if !t.counted || key == " " { // a field for a card may drop a space
		if err := cmp.Or(t.view.Sync(ctx, t.window), wait.Sleep(ctx, t.scene.Lag)); err != nil || !t.counted {
			return err
		}
	}
	was := t.length
	took, err := t.awaitLength(ctx, func(length int) bool { return length > was || key == " " || t.scene.Lag == 0 })
	if err == nil && !took {
		if err = t.check(ctx, false); err == nil {
			err = errSecretNotTaken
		}
	}
	return err
}

func (t *secretTyping) awaitLength(ctx context.Context, wanted func(int) bool) (bool, error) {
	if err := t.view.Sync(ctx, t.window); err != nil {
		return false, err
	}
	for deadline := time.Now().Add(focusLimit); time.Now().Before(deadline); {
		details, err := t.view.Details(ctx, t.window, t.field.Ref)
		if t.length = details.Length; err != nil || wanted(t.length) {
			return true, err
		}
		if err := wait.Sleep(ctx, echoPoll); err != nil {
			return false, err
		}
	}
	return false, nil
}

func (t *secretTyping) explain(ctx context.Context, err error) error {
	if errors.Is(err, platform.ErrGone) || errors.Is(err, platform.ErrInterrupted) {
		err = errSecretAstray
	}
	// The answer shows what is there now.
	return cmp.Or(t.view.Refresh(ctx), err)
}
