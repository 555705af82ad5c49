package desktop

import (
	"testing"
	"time"

	"deskhand/desktop/step"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

func set(label, value string) step.Set {
	return step.Set{Target: step.Target{Label: label}, Value: value}
}

// withBox adds a check box, which a press turns over.
func (r *rig) withBox(name string) {
	r.mail.Elements = append(r.mail.Elements, element(platform.Checkbox, name, 5, 0))
	r.mail.OnPress = func(pressed string) {
		if pressed == name {
			r.mail.Named(name).State ^= platform.Checked
		}
	}
	r.observe("mail")
}

func TestSettingIsJudgedAsItsClickIs(t *testing.T) {
	each(t, func(r *rig) {
		r.withBox("Show password")
		steps := []step.Step{set("Subject", "Hello"), set("Show password", "true")}
		r.answer(true, steps...)
		r.pressed()
		r.restart()
		r.do(steps...)
		r.says(r.do(steps[1]), "already")
		r.pressed("Show password")
		r.subjectIs("Hello")
	})
}

func TestSettingIsNoWayRoundADeniedTool(t *testing.T) {
	each(t, func(r *rig) {
		r.withBox("Urgent")
		r.settings.ToolGuard.DenyTools = []string{"computer_type", "computer_click"}
		r.refused(refusal.ToolDenied, set("Subject", "Hello"))
		r.refused(refusal.ToolDenied, set("Urgent", "true"))
		r.refused(refusal.ToolDenied, set("Save draft", "true"))
		r.pressed()
		r.subjectIs("")
	})
}

func TestAValueThatDoesNotStickIsNoSuccess(t *testing.T) {
	each(t, func(r *rig) {
		r.withBox("Urgent")
		r.mail.OnPress = nil
		r.refused(refusal.TextMismatch, set("Urgent", "true"))
		r.refused(refusal.InvalidArgument, set("Save draft", "true"))
		r.refused(refusal.InvalidArgument, set("Subject", "Hello\n"))
		r.pressed("Urgent")
	})
}

func TestAHeldKeyIsLetGoWhenAnotherWindowComesUp(t *testing.T) {
	each(t, func(r *rig) {
		hold := step.Key{Chord: platform.Chord{Key: platform.KeyDown}, Hold: 10 * time.Second}
		r.at("Focused", 5, func() { r.world.Raise(r.other) })
		began := time.Now()
		r.says(r.refused(refusal.Interrupted, hold), "let go after")
		if r.world.Down != nil || time.Since(began) > time.Second {
			r.t.Fatalf("after %v, %v is down", time.Since(began), r.world.Down)
		}
	})
}
