//go:build unix

package macos

import (
	"context"
	"fmt"
	"testing"

	core "deskhand/desktop"
	"deskhand/desktop/step"
	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
)

// guarded puts the real loop and guards, with the default settings, on top of the fake.
func (n *notes) guarded() *core.Desktop {
	guard := safety.New(config.HomeAt(n.t.TempDir()), config.Defaults, safety.Options{})
	n.t.Cleanup(func() { must(n.t, guard.Close()) })
	return core.New(core.Options{Open: func(context.Context) (platform.Backend, error) { return n.Backend, nil }, Settings: config.Defaults, Guard: guard})
}

func TestGuardsOnFake(t *testing.T) {
	click := func(label string) step.Click { return step.Click{Target: step.Target{Label: label}} }
	key := func(m platform.Modifiers, k platform.Key) step.Key {
		return step.Key{Chord: platform.Chord{Modifiers: m, Key: k}, Repeat: 1}
	}
	inPassword := func(n *notes) { n.app.focus(n.password) }
	// With the menu bar's titles, this has more elements than a question would.
	question := func(n *notes) {
		ok := n.button("OK", box(350, 440, 80, 20))
		n.sheet(el("AXImage", box(160, 305, 20, 20)).with("AXDescription", "alert"),
			el("AXStaticText", box(160, 330, 280, 20)).with("AXValue", "This will permanently delete 3 notes."),
			el("AXStaticText", box(160, 360, 280, 20)).with("AXValue", "They are on all your devices."),
			el("AXCheckBox", box(160, 400, 200, 20)).titled("Remember"),
			n.button("Help", box(160, 440, 20, 20)), n.button("Cancel", box(260, 440, 80, 20)), ok).link("AXDefaultButton", ok)
		n.app.focus(ok.parent)
	}
	for name, c := range map[string]struct {
		prepare func(*notes)
		step    step.Step
		refused refusal.Code
		pressed string
	}{
		"a plain button":              {step: click("Save"), pressed: "Save"},
		"a plain menu item":           {step: step.Menu{Path: []string{"File", "Export"}}, pressed: "Export"},
		"a dangerous button":          {step: click("Delete"), refused: refusal.ApprovalRequired},
		"it, by its place":            {step: step.Click{Target: step.Target{Point: &step.Point{X: 280, Y: 220}}}, refused: refusal.ApprovalRequired},
		"a dangerous menu item":       {step: step.Menu{Path: []string{"File", "Delete Note"}}, refused: refusal.ApprovalRequired},
		"its shortcut":                {step: key(platform.Super, "d"), refused: refusal.ApprovalRequired},
		"OK in a warning sheet":       {prepare: question, step: click("OK"), refused: refusal.ApprovalRequired},
		"Enter there":                 {prepare: question, step: key(0, platform.KeyEnter), refused: refusal.ApprovalRequired},
		"Cancel there":                {prepare: question, step: click("Cancel"), pressed: "Cancel"},
		"typing a password":           {prepare: inPassword, step: step.Type{Text: "abc"}, refused: refusal.PasswordField},
		"pasting one":                 {prepare: inPassword, step: key(platform.Super, "v"), refused: refusal.PasswordField},
		"pasting one by the menu bar": {prepare: inPassword, step: step.Menu{Path: []string{"Edit", "Paste"}}, refused: refusal.PasswordField},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNotes(t)
			if c.prepare != nil {
				c.prepare(n)
			}
			d := n.guarded()
			_, err := d.Observe(t.Context(), core.Observation{})
			must(t, err)
			answer, err := d.Act(t.Context(), c.step)
			if c.refused == "" && err != nil || c.refused != "" && !refusal.Is(err, c.refused) {
				t.Errorf("it gave %v, want %q\n%s", err, c.refused, answer.Text)
			}
			n.do(func() {
				same(t, "what was pressed", fmt.Sprint(n.pressed), "["+c.pressed+"]")
				for _, e := range n.sent(kCGEventKeyDown) {
					same(t, "a key that was sent", e.key, namedKeys[platform.KeyEscape].code)
				}
			})
		})
	}
}
