package routine

import (
	"context"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/trace"
)

// recordOrder does a task with some slips in it, and gives its routine.
func recordOrder(t *testing.T) string {
	r := newRig(t, "")
	r.shop.Focus(r.shop.Named("Welcome")) // a click that moves the focus has had an effect
	r.call("", "screen_observe", `{}`)
	r.call(refusal.NotFound, "computer_click", `{"label":"Append"}`)
	r.call("", "computer_click", `{"label":"Welcome"}`)
	r.call(refusal.PasswordField, "computer_type", `{"label":"PIN","text":"hunter2"}`)
	r.call(refusal.ApprovalRequired, "computer_click", `{"label":"Delete all"}`)
	r.call("", "computer_batch", `{"steps":[{"action":"type","element":1,"text":"Ada"},{"action":"click","x":20,"y":90}]}`)
	return r.export()
}

func TestARoutineHoldsWhatWorked(t *testing.T) {
	onClock(t, "order", func(t *testing.T) {
		_, file, _ := strings.Cut(recordOrder(t), "\n")
		const want = `parameters:
  customer: Ada
steps:
  # Left out here: a click on some text, which changed nothing.
  - do: type
    window: {app: shop, title: shop}
    target: {role: text, name: Customer}
    text: ${customer}
    expect:
      - shows: {role: text, name: Customer, value: '${customer}'}
  - do: click
    target: {role: button, name: Add}
    expect:
      - shows: {role: label, name: 'Order ${#} for ${customer}'}
`
		if file != want {
			t.Errorf("the routine is:\n%s", file)
		}
	})
	onClock(t, "typing that was held at its Enter", func(t *testing.T) {
		r := newRig(t, "")
		r.shop.Named("Delete all").State |= platform.Default
		const typing = `{"label":"Customer","text":"Ada","submit":true}`
		r.call("", "screen_observe", `{}`)
		r.call(refusal.ApprovalRequired, "computer_type", typing)
		r.approveAll()
		r.call("", "computer_type", typing)
		if file := r.export(); strings.Count(file, "do: type") != 1 {
			t.Errorf("the routine is:\n%s", file)
		}
		has(t, r.export(), "target: {role: text, name: Customer}", "customer: Ada", "!label", "!focus")
	})
}

func TestAReplayStopsAtTheFirstDifference(t *testing.T) {
	for name, c := range map[string]struct {
		settings string
		change   func(*rig)
		stop     string
		pressed  bool
	}{
		"nothing differs": {change: func(*rig) {}, pressed: true},
		"the button comes late, and elsewhere": {pressed: true, change: func(r *rig) {
			add, due := r.shop.Named("Add"), time.Now().Add(5*time.Second)
			add.Name = "Loading"
			r.world.Before = func(context.Context, string) error {
				if time.Now().After(due) {
					add.Name, add.Bounds = "Add", image.Rect(50, 300, 250, 330)
				}
				return nil
			}
		}},
		"a renamed button":  {change: func(r *rig) { r.shop.Named("Add").Name = "Add all" }, stop: `2. click button "Add": STOPPED`},
		"a longer name":     {change: func(r *rig) { r.shop.Named("Add").Name, r.shop.Elements[4].Name = "Add to cart", "Back" }, stop: `The nearest name is "Add to cart"`},
		"a second button":   {change: func(r *rig) { r.shop.Elements[4].Name = "Add" }, stop: "ambiguous"},
		"a disabled button": {change: func(r *rig) { r.shop.Named("Add").State = platform.Disabled }, stop: "disabled"},
		"another window":    {change: func(r *rig) { r.shop.Title = "bank" }, stop: "1. type"},
		"no effect":         {change: func(r *rig) { r.shop.OnPress = nil }, stop: `expected that label "Order ${#} for Bo (2)" shows`, pressed: true},
		"another effect":    {change: func(r *rig) { r.shop.OnPress = func(string) { r.say("Order 7 for Ada") } }, stop: "expected", pressed: true},
		"a dialog too": {stop: "which the step does not expect", pressed: true, change: func(r *rig) {
			r.shop.OnPress = func(string) {
				r.say("Order 7 for Bo (2)")
				r.world.Open(2, r.shop.PID, "Error", image.Rect(0, 0, 200, 100), element(platform.Button, "OK", 0)).Kind = platform.DialogWindow
			}
		}},
		"a denied tool":   {settings: "toolGuard: {denyTools: [computer_click]}\n", change: func(*rig) {}, stop: "tool_denied"},
		"a denied app":    {settings: "  deniedApps: [shop]\n", change: func(*rig) {}, stop: "app_not_allowed"},
		"a held button":   {settings: "  dangerousWords: [add]\n", change: func(*rig) {}, stop: "approval_required"},
		"the stop switch": {change: func(r *rig) { check(r.t, r.box.Guard.Stop(r.t.Context())) }, stop: "stopped: "},
	} {
		onClock(t, name, func(t *testing.T) {
			file, r := recordOrder(t), newRig(t, c.settings)
			c.change(r)
			out, done := r.replay(file, map[string]string{"customer": "Bo (2)"})
			if has(t, out, c.stop); done != (c.stop == "") || slices.Contains(r.pressed(), "Add") != c.pressed {
				t.Errorf("pressed %q:\n%s", r.pressed(), out)
			}
		})
	}
}

func TestAnEffectThatComesLate(t *testing.T) {
	onClock(t, "saving", func(t *testing.T) {
		saving := func(ending string) *rig {
			r := newRig(t, "")
			r.shop.OnPress = func(string) {
				r.say("Saving")
				due := time.Now().Add(12 * time.Second)
				r.world.Before = func(context.Context, string) error {
					if time.Now().After(due) {
						r.say(ending)
					}
					return nil
				}
			}
			return r
		}
		r := saving("Saved")
		r.call("", "screen_observe", `{}`)
		r.call("", "computer_click", `{"label":"Add"}`)
		time.Sleep(13 * time.Second)
		r.call("", "screen_observe", `{}`)
		for ending, want := range map[string]bool{"Saved": true, "Failed": false} {
			if out, done := saving(ending).replay(r.export(), nil); done != want {
				t.Errorf("ending with %s:\n%s\n%s", ending, out, r.export())
			}
		}
	})
}

func TestACounterMustChange(t *testing.T) {
	onClock(t, "counter", func(t *testing.T) {
		counting := func(from, to string) *rig {
			r := newRig(t, "")
			r.say(from)
			r.shop.OnPress = func(string) { r.say(to) }
			return r
		}
		r := counting("Items: 1", "Items: 2")
		r.call("", "screen_observe", `{}`)
		r.call("", "computer_click", `{"label":"Add"}`)
		has(t, r.export(), `changes: {role: label, name: 'Items: ${#}'}`)
		for to, want := range map[string]bool{"Items: 9": true, "Items: 8": false, "Items: none": false} {
			if out, done := counting("Items: 8", to).replay(r.export(), nil); done != want {
				t.Errorf("from 8 to %q:\n%s", to, out)
			}
		}
	})
}

func TestRecordedTextReadsBackAsItself(t *testing.T) {
	all := allTools(t)
	for _, text := range []string{"007", "no", "null", "~", " a: b #c", "${x} $${y} ${", `C:\U0001F600 😀 "q"`, "a\n\tb\n", "1\t2\r\n3", "\n", "é\u2028"} {
		step := trace.Step{Tool: "computer_type", Arguments: trace.Arguments{}, Window: trace.Window{ID: 1, App: "app"}}
		step.Arguments.SetText("text", text)
		step.Target = &trace.Selector{Role: "text", Name: text}
		file, err := Export("id", []trace.Step{step})
		check(t, err)
		r, err := Parse(file, nil, all)
		if err != nil || r.Steps[0].Arguments.Text("text") != text || r.Steps[0].Target.Name != text {
			t.Errorf("%q came back as %+v, %v, from:\n%s", text, r, err, file)
		}
	}
}

func TestWhatFollowsAParameter(t *testing.T) {
	ps := parameters{{"pet", "cat"}, {"nights", "3"}, {"file", "/home/ada/notes/pets.txt"}, {"fruit", "苹果"}}
	for text, want := range map[string]string{
		"one cat, no concatenation":   "one ${pet}, no concatenation",
		"3":                           "${nights}",
		"Book 3 nights?":              "Book ${nights} nights?",
		"3 of 13 at 10:42, -5":        "${#} of ${#} at ${#}, ${#}",
		"pets.txt (~/notes) - Editor": "${file.name} (${*}) - Editor",
		"苹果汁":                         "${fruit}汁",
		"${pet}":                      "$${pet}",
	} {
		if got := ps.loosen(text); got != want {
			t.Errorf("%q is written %q, want %q", text, got, want)
		}
	}
}
