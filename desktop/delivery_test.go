package desktop

import (
	"cmp"
	"context"
	"encoding/json"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"deskhand/desktop/plan"
	"deskhand/desktop/resolve"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/platform/fake"
)

func TestKeysStopWhenAnotherWindowTakesTheKeyboard(t *testing.T) {
	each(t, func(r *rig) {
		r.at("Key", 7, func() { r.world.Raise(r.other) })
		text := r.refused(refusal.Interrupted, step.Type{Text: "hello there you"})
		r.says(text, `"vault"`, "first 6 of 15 characters", `value="hello "`)
		r.pressed()
		r.subjectIs("hello ")
	})
}

func TestTheRestOfACallDoesNotFollowAWindowThatCameByItself(t *testing.T) {
	for name, steps := range map[string][]step.Step{
		"submit":        {step.Type{Text: "hi", Submit: true}},
		"a later step":  {step.Type{Text: "hi"}, enter},
		"after a click": {click("Save draft"), enter},
	} {
		t.Run(name, func(t *testing.T) {
			each(t, func(r *rig) {
				r.world.Close(r.other)
				r.world.OnEvent = func(e fake.Event) {
					if e.Text == "i" || e.Name == "Save draft" {
						r.world.Raise(r.other)
					}
				}
				r.says(r.refused(refusal.Interrupted, steps...), `"vault"`)
				if slices.ContainsFunc(r.world.Events, func(e fake.Event) bool { return e.Text == "enter" }) {
					r.t.Errorf("Enter was sent: %v", r.world.Events)
				}
			})
		})
	}
}

func TestNoKeyGoesWhileTheFocusIsOnItsWayToAPassword(t *testing.T) {
	each(t, func(r *rig) {
		r.mail.Elements = append(r.mail.Elements, element(platform.Password, "PIN", 4, 0))
		r.world.OnEvent = func(fake.Event) {
			r.mail.Named("Subject").State &^= platform.Focused
			r.at("Focused", 3, func() { r.mail.Named("PIN").State |= platform.Focused })
		}
		r.refused(refusal.PasswordField, step.Type{Text: "1234"})
		if len(r.world.Events) != 1 {
			r.t.Errorf("got %v", r.world.Events)
		}
	})
}

func TestKeysStopWhenAButtonTakesTheFocus(t *testing.T) {
	each(t, func(r *rig) {
		r.at("Key", 5, func() { r.mail.Focus(r.mail.Named("Save draft")) })
		r.refused(refusal.Interrupted, step.Type{Text: "hello there you"})
		r.pressed()
	})
}

func TestAPersonIsWaitedForAndThenGivenWayTo(t *testing.T) {
	each(t, func(r *rig) {
		r.world.MoveMouse(image.Pt(60, 140))
		r.do(click("Save draft"))
		r.world.Before = func(context.Context, string) error {
			r.world.MoveMouse(image.Pt(60, 140))
			return nil
		}
		r.says(r.refused(refusal.Interrupted, click("Save draft")), "a person", "Nothing was delivered")
		r.pressed("Save draft")
	})
}

func TestAPressIsNotSentOnceItsTargetHasChanged(t *testing.T) {
	each(t, func(r *rig) {
		r.at("Click", 1, func() { r.world.Raise(r.other) })
		r.says(r.refused(refusal.Interrupted, click("Save draft")), `"vault"`)
		r.at("Capture", 1, func() { r.mail.Named("Save draft").Name = "Erase" })
		r.refused(refusal.StaleElement, click("Save draft"))
		r.pressed()
	})
}

func TestAPressIsNotSentToAControlThatHasJustBeenDisabled(t *testing.T) {
	each(t, func(r *rig) {
		r.at("Capture", 1, func() { r.mail.Named("Save draft").State |= platform.Disabled })
		r.says(r.refused(refusal.Disabled, click("Save draft")), "just before the click")
		r.pressed()
	})
}

func TestAnApprovalOutlastsInputThatWasNotSent(t *testing.T) {
	each(t, func(r *rig) {
		r.answer(true, click("Delete all mail"))
		r.at("Click", 1, func() { r.world.Raise(r.other) })
		r.refused(refusal.Interrupted, click("Delete all mail"))
		r.do(click("Delete all mail"))
		r.refused(refusal.ApprovalRequired, click("Delete all mail"))
		r.pressed("Delete all mail")
	})
}

func TestALinkIsPressedThoughItsShadeComesLate(t *testing.T) {
	each(t, func(r *rig) {
		link := r.mail.Named("Save draft")
		link.Role = platform.Link
		shade := platform.Element{Ref: "shade", Parent: "page", Role: platform.Group, Bounds: link.Bounds}
		inPage(r.mail)
		r.observe("mail")
		r.at("Capture", 1, func() {
			r.mail.Elements = append(r.mail.Elements, shade)
			time.Sleep(time.Second) // so that the hit test is old enough to be made again
		})
		r.do(click("Save draft"))
		r.pressed("Save draft")
	})
}

func TestAnyCoverInAPageIsInTheWay(t *testing.T) {
	each(t, func(r *rig) {
		r.mail.Elements = append(r.mail.Elements, platform.Element{Ref: "banner", Role: platform.Group, Bounds: image.Rect(0, 35, 400, 75)})
		inPage(r.mail)
		r.refused(refusal.Covered, click("Save draft"))
		r.pressed()

		r.world.OnEvent = func(e fake.Event) {
			if save := r.mail.Named("Save draft"); e.Kind == fake.Scrolled {
				save.Bounds = save.Bounds.Add(image.Pt(0, 200))
			}
		}
		r.do(click("Save draft"))
		r.pressed("Save draft")
	})
}

func TestAToastIsInTheWay(t *testing.T) {
	each(t, func(r *rig) {
		r.mail.Elements = append(r.mail.Elements, element(platform.Label, "Saved", 1, 0))
		r.says(r.refused(refusal.Covered, click("Save draft")), `label "Saved"`)
		r.pressed()
	})
}

func TestAKeySaysWhatItPressed(t *testing.T) {
	each(t, func(r *rig) {
		r.mail.Focus(r.mail.Named("Save draft"))
		r.says(r.do(enter), `pressed enter in mail, on button "Save draft"`)
		r.pressed("Save draft")
	})
}

func TestASearchThatGivesUpIsNotHarmless(t *testing.T) {
	for name, prepare := range map[string]func(*rig) step.Step{
		"menus": func(r *rig) step.Step {
			r.mail.Elements = append(r.mail.Elements, element(platform.Menu, "File", 5, 0))
			r.freeze("Find")
			return step.Key{Chord: platform.Chord{Modifiers: platform.Ctrl, Key: "e"}}
		},
		"a form": func(r *rig) step.Step {
			inPage(r.mail)
			r.freeze("Form")
			return enter
		},
		"a drop-down": func(r *rig) step.Step {
			r.mail.Elements = append(r.mail.Elements, element(platform.Combobox, "Bulk", 5, 0))
			r.mail.Focus(r.mail.Named("Bulk"))
			r.freeze("Choices")
			return step.Key{Chord: platform.Chord{Key: platform.KeyDown}}
		},
		"a pop-up with no elements": func(r *rig) step.Step {
			r.mail.Popups = []platform.Popup{{ID: 9, Bounds: image.Rect(0, 30, 300, 300)}}
			return step.Click{Target: step.Target{Point: &step.Point{X: 50, Y: 50}}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			each(t, func(r *rig) {
				unsure := prepare(r)
				r.says(r.refused(refusal.ApprovalRequired, unsure), "cannot be checked")
				r.settings.ComputerUse.UnverifiedInput = config.Deny
				r.refused(refusal.ApprovalDenied, unsure)
				if len(r.world.Events) > 0 {
					r.t.Errorf("sent %v", r.world.Events)
				}
			})
		})
	}
}

func TestANewAppDoesNotInheritAClosedWindowsSnapshot(t *testing.T) {
	each(t, func(r *rig) {
		r.world.Close(r.mail)
		r.world.Open(r.mail.ID, r.mail.PID+7, "mail", r.mail.Bounds, r.mail.Elements...)
		r.refused(refusal.NoSnapshot, click("Save draft"))
		r.refused(refusal.NoSnapshot, step.Key{Window: "mail", Chord: platform.Chord{Key: "a"}})
		r.refused(refusal.StaleElement, step.Click{Target: step.Target{Element: 2}})
		r.pressed()
	})
}

func TestADragBetweenWindowsIsOneRecord(t *testing.T) {
	each(t, func(r *rig) {
		r.other.Bounds = r.other.Bounds.Add(image.Pt(500, 0))
		r.says(r.observe("vault"), `[6] text "Note"`)
		r.do(step.Drag{From: step.Target{Element: 1}, To: step.Target{Element: 6}})
		if want := []fake.Event{{Kind: fake.Dropped, Window: r.other.ID, Name: "Note"}}; !slices.Equal(r.world.Events, want) {
			r.t.Errorf("got %v", r.world.Events)
		}
		if log, err := r.guard.Log(r.t.Context(), 10); err != nil || len(log) != 1 || !log[0].Done {
			r.t.Errorf("the log is %+v, %v", log, err)
		}
	})
}

func TestAnAnswerIsSettledOrSaysThatItIsNot(t *testing.T) {
	each(t, func(r *rig) {
		var lit time.Time
		r.world.OnEvent = func(fake.Event) { lit = time.Now() }
		r.world.Before = func(context.Context, string) error {
			if r.mail.Named("Save draft").State = 0; time.Since(lit) < 100*time.Millisecond {
				r.mail.Named("Save draft").State = platform.Checked
			}
			return nil
		}
		if answer := r.do(step.Type{Text: "7"}); strings.Contains(answer, "checked") || strings.Contains(answer, "working") {
			r.t.Errorf("the flash was reported:\n%s", answer)
		}
		r.mail.OnPress = func(string) { r.mail.Reading.Busy = true }
		r.says(r.do(click("Save draft")), "still working")
	})
}

func TestAPlanSurvivesBeingStored(t *testing.T) {
	each(t, func(r *rig) {
		err := r.server.session.Use(r.t.Context(), func(v *session.View) error {
			scope := session.NewScope(v)
			resolver := resolve.New(scope, nil)
			target, err := resolver.Locate(r.t.Context(), step.Target{}, resolve.Approach{}, nil)
			if err != nil {
				return err
			}
			focus, _ := resolver.Focus(r.t.Context(), target.Scene, nil)
			made, _ := resolver.Text(r.t.Context(), target.Scene, focus, "stored", false, resolve.Approach{})
			text, err := json.Marshal(made)
			var stored plan.Plan
			if err = cmp.Or(err, json.Unmarshal(text, &stored)); err == nil {
				_, err = r.server.executor.Run(r.t.Context(), scope, stored)
			}
			return err
		})
		if err != nil {
			r.t.Fatal(err)
		}
		r.subjectIs("stored")
	})
}
