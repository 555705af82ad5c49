package routine

import (
	"context"
	"encoding/json"
	"image"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"deskhand/desktop"
	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/platform/fake"
	"deskhand/safety"
	"deskhand/server"
	"deskhand/tools"
	"deskhand/trace"
)

// rig is the real tools, guard and traces on a fake desktop with a shop's window.
type rig struct {
	t     *testing.T
	world *fake.Desktop
	shop  *fake.Window
	box   server.Toolbox
	store trace.Store
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func element(role platform.Role, name string, row int) platform.Element {
	e := platform.Element{Ref: platform.Ref(name), Role: role, Name: name, Bounds: image.Rect(0, 40*row, 200, 40*row+30)}
	if role == platform.Text || role == platform.Password {
		e.State = platform.Editable
	}
	return e
}

// onClock runs a test on a simulated clock, so that a replay's patience takes no time.
func onClock(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func newRig(t *testing.T, settings string) *rig {
	home := config.HomeAt(t.TempDir())
	check(t, os.WriteFile(home.SettingsFile, []byte("computerUse:\n  motion: instant\n"+settings), 0o600))
	source, err := config.Open(home)
	check(t, err)
	r := &rig{t: t, world: &fake.Desktop{}, store: trace.Store{Home: home, Settings: source.Current}}
	r.shop = r.world.Open(1, 1<<30+1, "shop", image.Rect(50, 50, 450, 550),
		element(platform.Text, "Customer", 0), element(platform.Password, "PIN", 1), element(platform.Button, "Add", 2),
		element(platform.Label, "Ready", 3), element(platform.Button, "Delete all", 4), element(platform.Label, "Welcome", 5))
	r.shop.OnPress = func(name string) {
		if name == "Add" {
			r.say("Order 1041 for " + r.shop.Named("Customer").Value)
		}
	}
	guard := safety.New(home, source.Current, safety.Options{})
	d := desktop.New(desktop.Options{Open: func(context.Context) (platform.Backend, error) { return r.world.Backend(), nil }, Settings: source.Current, Guard: guard})
	r.box = server.Toolbox{
		Tools: tools.All(tools.Parts{Desktop: d, Guard: guard, Settings: source}), Unlisted: tools.ForReplay(d),
		Guard: guard, Settings: source, Traces: trace.NewWriter(r.store, guard),
	}
	t.Cleanup(func() {
		r.box.Traces.Close()
		check(t, guard.Close())
	})
	return r
}

func (r *rig) say(status string) { r.shop.Elements[3].Name = status }

// call makes a call that must be refused with code, or succeed if that is empty.
func (r *rig) call(code refusal.Code, tool, arguments string) {
	r.t.Helper()
	_, err := r.box.Call(r.t.Context(), tool, json.RawMessage(arguments))
	if code == "" && err != nil || code != "" && !refusal.Is(err, code) {
		r.t.Fatalf("%s %s: want %q, got %v", tool, arguments, code, err)
	}
	time.Sleep(time.Second) // The step's picture is taken after the answer.
	synctest.Wait()
}

func (r *rig) approveAll() {
	pending, err := r.box.Guard.Pending(r.t.Context())
	check(r.t, err)
	for _, p := range pending {
		check(r.t, r.box.Guard.Decide(r.t.Context(), p.ID, true, "test"))
	}
}

func (r *rig) export() string {
	r.t.Helper()
	all, err := r.store.List()
	check(r.t, err)
	whole, err := r.store.Read(all[0].ID)
	check(r.t, err)
	text, err := Export(whole.ID, whole.Steps)
	check(r.t, err)
	return string(text)
}

// replay gives what a replay prints, and whether it ran to its end.
func (r *rig) replay(file string, set map[string]string) (string, bool) {
	r.t.Helper()
	routine, err := Parse([]byte(file), set, r.box.Tools)
	if err != nil {
		r.t.Fatalf("%v in:\n%s", err, file)
	}
	var out strings.Builder
	player := Player{Tools: r.box, Out: &out, AwaitOwner: func(context.Context, error) bool { return false }}
	err = player.Play(r.t.Context(), routine, 1)
	return out.String(), err == nil
}

func (r *rig) pressed() (names []string) {
	for _, e := range r.world.Events {
		if e.Kind == fake.Pressed {
			names = append(names, e.Name)
		}
	}
	return names
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, lacks := strings.CutPrefix(part, "!"); strings.Contains(text, unwanted) == lacks {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}
