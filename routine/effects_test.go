package routine

import (
	"context"
	"image"
	"slices"
	"testing"
	"time"

	"deskhand/platform"
	"deskhand/trace"
)

// after changes the desktop once, when some time has passed.
func (r *rig) after(delay time.Duration, change func()) {
	due := time.Now().Add(delay)
	r.world.Before = func(context.Context, string) error {
		if time.Now().After(due) {
			r.world.Before = nil
			change()
		}
		return nil
	}
}

func TestAStepThatEndsWhileTheApplicationWorksKeepsItsEffect(t *testing.T) {
	for next, arguments := range map[string]string{"computer_click": `{"label":"Welcome"}`, "computer_wait": `{"text":"Saved"}`} {
		onClock(t, next, func(t *testing.T) {
			r := newRig(t, "")
			r.shop.OnPress = func(name string) { r.shop.Reading.Busy = name == "Add" }
			r.call("", "screen_observe", `{}`)
			r.call("", "computer_click", `{"label":"Add"}`)
			finish := func() {
				r.shop.Reading.Busy = false
				r.say("Saved")
			}
			if next == "computer_wait" {
				r.after(time.Second, finish)
			} else {
				finish()
			}
			r.call("", next, arguments)
			has(t, r.export(), "name: Add}\n", "- shows: {role: label, name: Saved}")
		})
	}
}

func TestAnEffectThatWasSoAlreadyProvesNothing(t *testing.T) {
	const welcome = "shows: {role: label, name: Welcome}"
	for name, c := range map[string]struct {
		effects string
		press   func(*rig)
		done    bool
	}{
		"a text":            {effects: welcome},
		"a title":           {effects: "title: shop"},
		"an absence":        {effects: "gone: {role: label, name: Draft}"},
		"one more of it":    {effects: welcome, press: func(r *rig) { r.say("Welcome") }, done: true},
		"made anew":         {effects: welcome, press: func(r *rig) { r.shop.Named("Welcome").Ref = "another" }, done: true},
		"with a new effect": {effects: welcome + ", shows: {name: Saved}", press: func(r *rig) { r.say("Saved") }, done: true},
		"a real absence":    {effects: "gone: {role: label, name: Ready}", press: func(r *rig) { r.say("Saved") }, done: true},
	} {
		onClock(t, name, func(t *testing.T) {
			r := newRig(t, "")
			if r.shop.OnPress = nil; c.press != nil {
				r.shop.OnPress = func(string) { c.press(r) }
			}
			out, done := r.replay("steps: [{do: click, window: shop, target: {name: Add}, expect: ["+c.effects+"]}]", nil)
			if done != c.done {
				t.Error(out)
			} else if !done {
				has(t, out, "before the step too")
			}
		})
	}
}

func TestAnEffectBelongsToItsRow(t *testing.T) {
	onClock(t, "guests", func(t *testing.T) {
		guests := func(arrives platform.Ref) *rig {
			r := newRig(t, "")
			r.shop.Elements = nil
			for i, guest := range []platform.Ref{"Ann", "Bob"} {
				r.shop.Elements = append(r.shop.Elements, platform.Element{Ref: guest, Role: platform.Row, Bounds: image.Rect(0, 40*i, 300, 40*i+30)})
				for j, name := range []string{string(guest), "Waiting", "Check in"} {
					r.shop.Elements = append(r.shop.Elements, platform.Element{
						Ref: guest + platform.Ref(name), Parent: guest, Name: name, Bounds: image.Rect(100*j, 40*i, 100*j+90, 40*i+30),
						Role: []platform.Role{platform.Cell, platform.Cell, platform.Button}[j],
					})
				}
			}
			r.shop.OnPress = func(string) {
				r.shop.Elements[slices.IndexFunc(r.shop.Elements, func(e platform.Element) bool { return e.Ref == arrives+"Waiting" })].Name = "Arrived"
			}
			return r
		}
		r := guests("Ann")
		r.call("", "screen_observe", `{}`)
		r.call("", "computer_click", `{"x":240,"y":15}`)
		for _, arrives := range []platform.Ref{"Ann", "Bob"} {
			if out, done := guests(arrives).replay(r.export(), nil); done != (arrives == "Ann") {
				t.Errorf("when %s arrives:\n%s\n%s", arrives, out, r.export())
			}
		}
	})
}

func TestAClickWaitsForWhatCoversItsTarget(t *testing.T) {
	for lasts, want := range map[time.Duration]int{5 * time.Second: 1, time.Hour: 0} {
		onClock(t, lasts.String(), func(t *testing.T) {
			r := newRig(t, "")
			cover := element(platform.Button, "Please wait", 2)
			r.shop.Elements = append(r.shop.Elements, cover)
			r.after(lasts, func() { r.shop.Elements = r.shop.Elements[:len(r.shop.Elements)-1] })
			if out, done := r.replay("steps: [{do: click, window: shop, target: {name: Add}}]", nil); done != (want == 1) || len(r.pressed()) != want {
				t.Errorf("pressed %q:\n%s", r.pressed(), out)
			}
		})
	}
}

func TestAStepWithNoEffect(t *testing.T) {
	const add, copyKey = "{do: click, window: shop, target: {name: Add}", "{do: key, key: ctrl+c}"
	for name, c := range map[string]struct {
		steps, says string
		dead, stops bool
	}{
		"a dead button":      {steps: add + "}", dead: true, stops: true, says: "it was sent, and nothing changed"},
		"a live button":      {steps: add + "}", says: "sent, unchecked\ndone: 1 of 1 steps, but step 1 is unchecked"},
		"said to have none":  {steps: add + ", expect: []}, " + copyKey + ", " + copyKey, dead: true, says: "but steps 1, 2 and 3 are unchecked"},
		"followed by a wait": {steps: add + "}, {do: wait, text: Ready}", dead: true, says: "done: 2 of 2 steps, but step 1 is"},
		"read back":          {steps: "{do: type, window: shop, target: {role: text, name: Customer}, text: Ada}", says: ": ok\ndone: 1 of 1 steps\n"},
	} {
		onClock(t, name, func(t *testing.T) {
			r := newRig(t, "")
			if c.dead {
				r.shop.OnPress = nil
			}
			out, done := r.replay("steps: ["+c.steps+"]", nil)
			if has(t, out, c.says); done == c.stops {
				t.Error(out)
			}
		})
	}
	onClock(t, "as it was recorded", func(t *testing.T) {
		r := newRig(t, "")
		r.shop.OnPress = nil
		r.call("", "screen_observe", `{}`)
		r.call("", "computer_click", `{"label":"Add"}`)
		has(t, r.export(), "expect: [] # No effect was recorded")
		out, _ := r.replay(r.export(), nil)
		has(t, out, "done: 1 of 1 steps, but step 1 is unchecked")
	})
}

func TestANumberInATableBelongsToItsRow(t *testing.T) {
	onClock(t, "stock", func(t *testing.T) {
		stock := func(part string) *rig {
			r := newRig(t, "")
			r.shop.Elements = []platform.Element{
				{Ref: "row", Role: platform.Row, Name: part + " 24", Bounds: image.Rect(0, 0, 200, 30)},
				{Ref: "part", Parent: "row", Role: platform.Cell, Name: part, Bounds: image.Rect(0, 0, 90, 30)},
				{Ref: "count", Parent: "row", Role: platform.Cell, Name: "24", Bounds: image.Rect(100, 0, 190, 30)},
			}
			return r
		}
		r := stock("Washer")
		r.call("", "screen_observe", `{}`)
		r.call("", "computer_click", `{"label":"24"}`)
		has(t, r.export(), "context: Washer}")
		for _, part := range []string{"Washer", "Rivet"} {
			if out, done := stock(part).replay(r.export(), nil); done != (part == "Washer") {
				t.Errorf("with 24 in the row of %s:\n%s\n%s", part, out, r.export())
			}
		}
	})
}

func TestATitleThatAnApplicationOnlyStartsWith(t *testing.T) {
	for title, want := range map[string]string{"Paint": "!- title", "cat.png - Paint": "- title: ${open.name} - Paint"} {
		launch := trace.Step{Tool: launchTool, Arguments: trace.Arguments{}, Window: trace.Window{ID: 1, App: "paint", Title: title}, Effects: []trace.Effect{{Title: &title}}}
		launch.Arguments.SetText("open", "/pictures/cat.png")
		file, err := Export("id", []trace.Step{launch, {Tool: "computer_key", Window: trace.Window{ID: 1, App: "paint", Title: "cat.png - Paint"}}})
		check(t, err)
		has(t, string(file), want, "window: {app: paint, title: '${open.name} - Paint'}")
	}
}

// Given "Gre" in place of "Red", the field rightly shows "Green".
func TestAValueThatIsSetIsLeftToItsReadBack(t *testing.T) {
	set := trace.Step{
		Tool: "computer_set", Arguments: trace.Arguments{}, Window: trace.Window{ID: 1, App: "paint"},
		Targets: trace.Targets{Target: &trace.Selector{Role: "combobox", Name: "Colour"}},
		Effects: []trace.Effect{{Shows: &trace.Selector{Role: "combobox", Name: "Colour", Value: "Red"}}},
	}
	set.Arguments.SetText("value", "Red")
	file, err := Export("id", []trace.Step{set})
	check(t, err)
	has(t, string(file), "value: ${colour}", "!expect")
}

func TestAStepWaitsForAnApplicationThatIsNotResponding(t *testing.T) {
	onClock(t, "starting", func(t *testing.T) {
		r := newRig(t, "")
		elements := r.shop.Elements
		r.shop.Elements, r.shop.Reading.Stalled = nil, true
		r.after(5*time.Second, func() { r.shop.Elements, r.shop.Reading.Stalled = elements, false })
		if out, done := r.replay("steps: [{do: key, window: shop, key: down}]", nil); !done {
			t.Error(out)
		}
	})
}
