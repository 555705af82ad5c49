package resolve

import (
	"context"
	"strings"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// Secret plans typing a stored secret at the focus. The plan has its name, and never its value.
func (r *Resolver) Secret(ctx context.Context, s *scene.Scene, f Focus, name string, how Approach) (plan.Plan, error) {
	entry, err := r.view.Guard.Secrets().Find(name)
	if err != nil {
		return plan.Plan{}, err
	}
	if err := r.checkKeyboard(s.Window, how, platform.Chord{}); err != nil {
		return plan.Plan{}, err
	}
	use := &safety.SecretUse{Name: entry.Name, Scope: entry.Scope}
	if use.Field, _, err = r.view.SecretField(ctx, s, f.Element); err != nil {
		return plan.Plan{}, err
	}
	return r.keyPlan(ctx, s, f, nil, safety.Action{Verb: safety.Type, Secret: use, Reach: known}, plan.Input{Secret: &plan.Secret{Field: f.Element}}), ctx.Err()
}

// keepSecretWhole refuses a key that would leave a part of a stored secret, since only the whole is masked.
func (r *Resolver) keepSecretWhole(f Focus, chord platform.Chord) error {
	control := chord.Modifiers&(platform.Ctrl|platform.Super) != 0
	// With Ctrl, these letters undo, or delete as in Emacs.
	edits := chord.Key == platform.KeyBackspace || chord.Key == platform.KeyDelete || control && len(chord.Key) == 1 && strings.Contains("zdhk", string(chord.Key))
	if edits && r.view.HoldsStored(f.Ref) {
		return refusal.New(refusal.PasswordField, "this field holds a stored secret, which cannot be edited. Typing a secret again replaces it")
	}
	return nil
}
