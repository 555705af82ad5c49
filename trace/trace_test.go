package trace

import (
	"context"
	"encoding/json"
	"image"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/safety"
)

type rig struct {
	Store
	t        *testing.T
	settings config.Settings
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, settings: config.Defaults()}
	r.Store = Store{Home: config.HomeAt(t.TempDir()), Settings: func() config.Settings { return r.settings }}
	return r
}

// writer is that of a new process in a session.
func (r *rig) writer(session string) *Writer {
	guard := safety.New(r.Home, r.Settings, safety.Options{})
	guard.JoinSession(session, time.Hour)
	return NewWriter(r.Store, guard)
}

// call records a call that ended with err, and waits for the writer.
func (r *rig) call(w *Writer, tool, arguments string, err error) {
	_, c := w.Begin(r.t.Context(), tool, json.RawMessage(arguments))
	c.End(err)
	w.background.Wait()
}

func (r *rig) list() []Summary {
	all, err := r.List()
	check(r.t, err)
	return all
}

func TestATraceHoldsNoSecret(t *testing.T) {
	r := newRig(t)
	w := r.writer("one")
	const token = "ghp_0123456789abcdefghijklmnopqrstuvwxyzAB"
	refused := refusal.New(refusal.PasswordField, "no")
	r.call(w, "computer_type", `{"text":"hunter2"}`, refused)
	r.call(w, "computer_set", `{"value":"hunter2"}`, refused)
	r.call(w, "computer_key", `{"key":"§"}`, refused)
	r.call(w, "computer_batch", `{"steps":[{"action":"type","text":"hunter2"}]}`, refusal.New(refusal.Stopped, "no"))
	r.call(w, "computer_type", `{"txt":"hunter2","submit":"hunter2"}`, refusal.New(refusal.InvalidArgument, `submit must be true or false, not "hunter2"`))
	r.call(w, "python", `{"code":"login('hunter2')"}`, nil)
	r.call(w, "app_launch", `{"name":"browser","open":"https://ada:hunter2@example.com/?token=hunter2"}`, nil)
	r.call(w, "computer_type", `{"text":"kept, but not `+token+`"}`, nil)
	r.call(w, "computer_type", `{"text":4111111111111111}`, nil)
	r.call(w, "screen_observe", `{}`, nil)
	all := r.list()
	text, err := os.ReadFile(r.path(all[0].ID, linesSuffix))
	check(t, err)
	for _, secret := range []string{"hunter2", "§", token, "41111111"} {
		if strings.Contains(string(text), secret) {
			t.Errorf("the trace holds %s:\n%s", secret, text)
		}
	}
	if !strings.Contains(string(text), "kept, but not") || all[0].Count != 9 || all[0].Stopped != 5 {
		t.Errorf("%+v:\n%s", all, text)
	}
}

func TestOneSessionWritesOneTrace(t *testing.T) {
	r := newRig(t)
	first := r.writer("calls")
	r.call(first, "computer_click", `{}`, nil)
	id := r.list()[0].ID
	file, err := os.OpenFile(r.path(id, linesSuffix), os.O_APPEND|os.O_WRONLY, 0)
	check(t, err)
	_, err = file.WriteString(`{"step":{"tool":"cut sh`)
	check(t, err)
	check(t, file.Close())
	r.call(r.writer("calls"), "computer_click", `{}`, nil)
	r.call(r.writer("other"), "computer_wait", `{}`, nil)
	if latest, err := r.Latest(); err != nil || latest.ID != id || latest.Count != 2 || len(r.list()) != 2 {
		t.Errorf("the latest with actions is %+v, %v, of %+v", latest.Summary, err, r.list())
	}

	check(t, r.Delete(id))
	r.call(first, "computer_key", `{}`, nil)
	if latest, err := r.Latest(); err != nil || latest.Count != 1 {
		t.Errorf("after its trace was deleted, a session wrote %+v, %v", latest.Summary, err)
	}
	_, err = r.DeleteAll()
	check(t, err)
	r.settings.Traces.Enabled = false
	r.call(first, "computer_key", `{}`, nil)
	if left, _ := os.ReadDir(r.Home.TracesDir()); len(left) > 0 {
		t.Errorf("switched off and deleted, there are %v", left)
	}
	if _, err := r.Read("../../config"); !refusal.Is(err, refusal.NotFound) {
		t.Errorf("a path for an id: %v", err)
	}
}

func TestTracesAreBounded(t *testing.T) {
	r := newRig(t)
	r.settings.Traces.MaxMB = 1
	noise := image.NewRGBA(image.Rect(0, 0, 400, 300))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix) // never fails
	w := r.writer("long")
	for range 40 {
		_, c := w.Begin(t.Context(), "computer_click", nil)
		c.Add(c.Step(0), nil)(func(context.Context) *image.RGBA { return noise })
		w.background.Wait()
	}
	kept, err := r.scan()
	check(t, err)
	var total int64
	for _, trace := range kept {
		total += trace.bytes
	}
	latest, err := r.Latest()
	check(t, err)
	if _, err := r.Picture(latest, latest.Steps[latest.Count-1].ID); err != nil || total > 1<<20 || total < 1<<19 {
		t.Errorf("%d bytes are kept, and the last picture: %v", total, err)
	}

	old := time.Now().AddDate(0, 0, -8)
	check(t, os.Chtimes(r.path(latest.ID, linesSuffix), old, old))
	if left := r.list(); len(left) != len(kept)-1 {
		t.Errorf("%d of %d traces are left after one has expired", len(left), len(kept))
	}
}

func TestScreenTextStaysText(t *testing.T) {
	const markup = `"></li></style><script>alert(1)</script>`
	step := Step{Tool: markup, Arguments: Arguments{}, Window: Window{App: markup, Title: markup}, Message: markup, Verdict: markup,
		Targets: Targets{Target: &Selector{Role: markup, Name: markup}}, Effects: []Effect{{Opens: new(markup)}}}
	step.Arguments.SetText(markup, markup)
	var page strings.Builder
	check(t, newRig(t).WriteHTML(&page, Trace{Steps: []Step{step}}, 1))
	if strings.Contains(page.String(), "<script") || strings.Count(page.String(), "&lt;script&gt;") < 9 {
		t.Errorf("the page is:\n%s", &page)
	}
}
