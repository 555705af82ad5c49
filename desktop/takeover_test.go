package desktop

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"deskhand/desktop/step"
	"deskhand/internal/control"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/platform/fake"
	"deskhand/safety/vault"
)

// takeOver is a page that has the desktop until its channel is closed.
func (r *rig) takeOver() chan<- control.Input {
	inputs, ready := make(chan control.Input), make(chan control.Notice, 1)
	go func() { _ = r.server.TakeOver(r.t.Context(), inputs, func(n control.Notice) { ready <- n }) }()
	<-ready
	return inputs
}

// ask calls ask_owner, with the time that a host gives it.
func (r *rig) ask(message string) (Answer, error) {
	ctx, cancel := context.WithTimeout(r.t.Context(), 55*time.Second)
	defer cancel()
	return r.server.AskOwner(ctx, message)
}

func (r *rig) askIsRefused(code refusal.Code, message, says string) {
	r.t.Helper()
	_, err := r.ask(message)
	if !refusal.Is(err, code) {
		r.t.Fatalf("want %s, got %v", code, err)
	}
	r.says(err.Error(), says)
}

func (r *rig) handBack(decline bool) {
	r.t.Helper()
	if err := r.server.HandBack(r.t.Context(), decline); err != nil {
		r.t.Fatal(err)
	}
}

func TestARequestOutlastsTheHostsTimeLimit(t *testing.T) {
	each(t, func(r *rig) {
		r.askIsRefused(refusal.Timeout, "Log in", "deskhand console")
		first := r.server.Handover().Request
		r.takeOver()
		r.askIsRefused(refusal.Timeout, "Log in", "still at work")
		if now := r.server.Handover(); now.Request != first || !now.Taken {
			r.t.Fatalf("asking again made %+v of %+v", now, first)
		}
		r.mail.Named("Subject").Value = "by the owner"
		r.world.Close(r.other)
		r.handBack(false)
		answer, err := r.ask("Log in")
		if err != nil {
			r.t.Fatal(err)
		}
		r.says(answer.Text, "handed the desktop back", "by the owner", `closed vault`)
		r.do(click("Save draft"))
	})
}

func TestARequestThatWasNotMetIsNoSuccess(t *testing.T) {
	each(t, func(r *rig) {
		time.AfterFunc(time.Second, func() { r.handBack(true) })
		r.askIsRefused(refusal.ApprovalDenied, "Log in", "declined")

		r.takeOver()
		r.handBack(false)
		r.askIsRefused(refusal.Interrupted, "Solve the puzzle", "before this message")

		r.askIsRefused(refusal.Timeout, "Solve the puzzle", "stays open")
		time.Sleep(requestLife - time.Minute)
		r.askIsRefused(refusal.Timeout, "Solve the puzzle", "lapsed")
	})
}

func TestTakingOverStopsACallAndAClosedPageGivesTheDesktopBackLater(t *testing.T) {
	each(t, func(r *rig) {
		page := make(chan chan<- control.Input, 1)
		time.AfterFunc(time.Second, func() { page <- r.takeOver() })
		r.says(r.refused(refusal.Interrupted, step.Wait{Duration: 20 * time.Second}, click("Save draft")), "taken over")
		first := <-page
		r.world.Clipboard = "the owner's password"
		close(first)
		time.Sleep(takeOverGrace / 2)
		close(r.takeOver()) // a reload starts the grace afresh
		time.Sleep(takeOverGrace - time.Second)
		if _, err := r.server.Observe(r.t.Context(), Observation{}); !refusal.Is(err, refusal.Interrupted) {
			r.t.Fatalf("the agent could look: %v", err)
		}
		time.Sleep(2 * time.Second)
		synctest.Wait()
		r.says(r.refused(refusal.Interrupted, click("Save draft")), "left without handing it back", "Nothing was sent")
		if r.pressed(); r.world.Clipboard != "" {
			r.t.Fatalf("the clipboard holds %q", r.world.Clipboard)
		}
	})
}

func TestASecretStopsWhenTheFocusMovesAndIsNotTypedTwiceAfterAHold(t *testing.T) {
	each(t, func(r *rig) {
		const value = "marmalade-77"
		if err := r.guard.Secrets().Set(vault.Entry{Name: "mail", Scope: vault.Scope{App: "mail"}}, value); err != nil {
			r.t.Fatal(err)
		}
		r.mail.Elements = append(r.mail.Elements, element(platform.Password, "Key", 4, 0))
		r.observe("mail")
		login := step.Type{Target: step.Target{Label: "Key"}, Secret: "mail", Submit: true}
		r.world.OnEvent = func(fake.Event) {
			if r.mail.Named("Key").Value == value[:8] {
				r.mail.Focus(r.mail.Named("Subject"))
			}
		}
		r.refused(refusal.Interrupted, login)
		r.subjectIs("")

		r.world.OnEvent = nil
		r.answer(true, login) // Enter presses Pay now
		events := len(r.world.Events)
		r.do(login)
		if r.pressed("Pay now"); r.mail.Named("Key").Value != value || len(r.world.Events) != events+2 {
			r.t.Fatalf("the field holds %q, after %v", r.mail.Named("Key").Value, r.world.Events[events:])
		}
	})
}
