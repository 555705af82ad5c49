package desktop

import (
	"context"
	"image"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"deskhand/desktop/step"
	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/platform/fake"
	"deskhand/safety"
)

// rig is a server on a fake desktop, with the real guard, on synctest's clock.
type rig struct {
	t        *testing.T
	world    *fake.Desktop
	home     config.Home
	settings config.Settings
	guard    *safety.Guard
	server   *Desktop
	// mail is the window that the agent works in, and other is the one that gets in its way.
	mail, other *fake.Window
}

// element gives a control of 200 by 30 pixels in some row.
func element(role platform.Role, name string, row int, state platform.State) platform.Element {
	if role == platform.Text || role == platform.Password {
		state |= platform.Editable
	}
	return platform.Element{Ref: platform.Ref(name), Role: role, Name: name, State: state, Bounds: image.Rect(0, 40*row, 200, 40*row+30)}
}

func newRig(t *testing.T, placeless bool) *rig {
	folder := t.TempDir()
	r := &rig{t: t, world: &fake.Desktop{Placeless: placeless}, settings: config.Defaults(),
		home: config.Home{SettingsFile: filepath.Join(folder, "config.yaml"), StateDir: filepath.Join(folder, "state")}}
	r.other = r.world.Open(2, 1<<30+2, "vault", image.Rect(100, 60, 500, 460),
		element(platform.Button, "Keep", 0, platform.Focused), element(platform.Text, "Note", 1, 0))
	r.mail = r.world.Open(1, 1<<30+1, "mail", image.Rect(50, 50, 450, 450),
		element(platform.Text, "Subject", 0, platform.Focused), element(platform.Button, "Save draft", 1, 0),
		element(platform.Button, "Delete all mail", 2, 0), element(platform.Button, "Pay now", 3, platform.Default))
	r.restart()
	t.Cleanup(func() { _ = r.guard.Close() })
	r.observe("mail")
	return r
}

// each runs a test on a desktop with global coordinates, and on one without.
func each(t *testing.T, test func(*rig)) {
	for name, placeless := range map[string]bool{"global": false, "placeless": true} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { test(newRig(t, placeless)) })
		})
	}
}

// restart puts another process in the server's place, as a second `deskhand call` is.
func (r *rig) restart() {
	if r.guard != nil {
		_ = r.guard.Close()
	}
	settings := func() config.Settings { return r.settings }
	r.guard = safety.New(r.home, settings, safety.Options{})
	r.guard.JoinSession("calls", time.Hour)
	r.server = New(Options{Open: func(context.Context) (platform.Backend, error) { return r.world.Backend(), nil }, Settings: settings, Guard: r.guard})
}

func (r *rig) observe(window string) string {
	r.t.Helper()
	answer, err := r.server.Observe(r.t.Context(), Observation{Window: window})
	if err != nil {
		r.t.Fatal(err)
	}
	return answer.Text
}

// do runs steps that must succeed, and gives the answer.
func (r *rig) do(steps ...step.Step) string {
	r.t.Helper()
	answer, err := r.server.Act(r.t.Context(), steps...)
	if err != nil {
		r.t.Fatalf("%v: %v", steps, err)
	}
	return answer.Text
}

// refused runs steps that must be refused with code, and gives the refusal.
func (r *rig) refused(code refusal.Code, steps ...step.Step) string {
	r.t.Helper()
	answer, err := r.server.Act(r.t.Context(), steps...)
	if !refusal.Is(err, code) {
		r.t.Fatalf("%v: want %s, got %q, %v", steps, code, answer.Text, err)
	}
	return err.Error()
}

// answer runs steps that must be held, and answers as the owner.
func (r *rig) answer(allow bool, steps ...step.Step) {
	r.t.Helper()
	id := regexp.MustCompile(`id=(\w+)`).FindStringSubmatch(r.refused(refusal.ApprovalRequired, steps...))[1]
	if err := r.guard.Decide(r.t.Context(), id, allow, "test"); err != nil {
		r.t.Fatal(err)
	}
}

// pressed checks the names of all that has been pressed.
func (r *rig) pressed(want ...string) {
	r.t.Helper()
	var got []string
	for _, e := range r.world.Events {
		if e.Kind == fake.Pressed {
			got = append(got, e.Name)
		}
	}
	if !slices.Equal(got, want) {
		r.t.Fatalf("pressed %q, want %q", got, want)
	}
}

func (r *rig) subjectIs(want string) {
	r.t.Helper()
	if got := r.mail.Named("Subject").Value; got != want {
		r.t.Fatalf("the field holds %q, want %q", got, want)
	}
}

func (r *rig) says(text string, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

// at makes something happen just before the nth request of a method from now on.
func (r *rig) at(method string, n int, happen func()) {
	r.world.Before = func(_ context.Context, called string) error {
		if called == method {
			if n--; n == 0 {
				happen()
			}
		}
		return nil
	}
}

// freeze makes a method time out.
func (r *rig) freeze(method string) {
	r.world.Before = func(ctx context.Context, called string) error {
		if called == method {
			<-ctx.Done()
		}
		return ctx.Err()
	}
}

// inPage puts all the window's elements in a web page.
func inPage(w *fake.Window) {
	for i := range w.Elements {
		w.Elements[i].Parent = "page"
	}
	w.Elements = slices.Insert(w.Elements, 0, platform.Element{Ref: "page", Role: platform.Document, Name: "Page", Bounds: w.Content()})
}

func click(label string) step.Click { return step.Click{Target: step.Target{Label: label}} }

func submit(text string) step.Type {
	return step.Type{Target: step.Target{Label: "Subject"}, Text: text, Submit: true}
}

var enter = step.Key{Chord: platform.Chord{Key: platform.KeyEnter}}
