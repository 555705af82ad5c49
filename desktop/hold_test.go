package desktop

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"deskhand/desktop/step"
	"deskhand/internal/refusal"
)

func TestAHeldCallResumesOnceInItsOwnWindow(t *testing.T) {
	for name, meanwhile := range map[string]func(*rig){
		"at once":                 func(*rig) {},
		"after another window":    func(r *rig) { r.world.Raise(r.other); r.observe("vault") },
		"in another process":      func(r *rig) { r.restart() },
		"once the focus has left": func(r *rig) { r.mail.Focus(r.mail.Named("Save draft")) },
		"long after":              func(*rig) { time.Sleep(2 * time.Minute) },
		"after a failed retry": func(r *rig) {
			r.freeze("Elements")
			r.refused(refusal.Unavailable, submit("hello"))
			r.world.Before = nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			each(t, func(r *rig) {
				r.answer(true, submit("hello"))
				meanwhile(r)
				r.says(r.do(submit("hello")), "not repeated")
				r.subjectIs("hello")
				r.pressed("Pay now")
			})
		})
	}
}

func TestNumbersKeepTheirMeaningInTheProcessThatResumes(t *testing.T) {
	each(t, func(r *rig) {
		number := func(n int) step.Step { return step.Click{Target: step.Target{Element: n}} }
		steps := []step.Step{number(2), number(3), number(2)}
		r.answer(true, steps...)
		r.restart()
		r.observe("vault")
		r.do(steps...)
		r.pressed("Save draft", "Delete all mail", "Save draft")
	})
}

func TestACallWhoseTextHasGoneIsANewOne(t *testing.T) {
	for _, allow := range []bool{true, false} {
		each(t, func(r *rig) {
			r.answer(allow, submit("hello"))
			r.mail.Named("Subject").Value = ""
			answer, err := r.server.Act(r.t.Context(), submit("hello"))
			if strings.Contains(answer.Text, "not repeated") || !allow && err == nil {
				r.t.Errorf("got %q, %v", answer.Text, err)
			}
			r.subjectIs("hello")
		})
	}
}

func TestADeniedCallNeverTypesTwice(t *testing.T) {
	each(t, func(r *rig) {
		r.answer(false, submit("hello"))
		r.refused(refusal.ApprovalDenied, submit("hello"))
		r.refused(refusal.ApprovalRequired, submit("hello"))
		r.subjectIs("hello")
		r.pressed()
	})
}

func TestABatchThatCannotGoOnDoesNotStartAgainUnasked(t *testing.T) {
	each(t, func(r *rig) {
		steps := []step.Step{click("Save draft"), submit("hello")}
		r.answer(true, steps...)
		r.mail.Named("Subject").Value = ""
		r.refused(refusal.StaleElement, steps...)
		r.pressed("Save draft")
	})
}

func TestAnApprovedKeyGoesNowhereElse(t *testing.T) {
	each(t, func(r *rig) {
		r.answer(true, enter)
		r.mail.Focus(r.mail.Named("Save draft"))
		r.observe("vault")
		r.refused(refusal.SnapshotExpired, enter)
		r.pressed()
	})
}

func TestAHoldStoresNoText(t *testing.T) {
	each(t, func(r *rig) {
		r.answer(true, submit("private-marker"))
		files, _ := filepath.Glob(filepath.Join(r.home.StateDir, "safety.db*"))
		for _, file := range files {
			if content, _ := os.ReadFile(file); bytes.Contains(content, []byte("private-marker")) {
				r.t.Errorf("%s holds the text", file)
			}
		}
		if len(files) == 0 {
			r.t.Error("there is no database")
		}
	})
}
