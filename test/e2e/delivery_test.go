//go:build linux

package e2e

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

const sentence = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"

func (a *agent) rival(args ...string) *desk.Process {
	a.t.Helper()
	return a.desktop.Run(a.t, append([]string{"/usr/bin/python3", must(filepath.Abs("testdata/rival.py"))}, args...)...)
}

func TestTypingStopsWhenAnotherWindowTakesTheKeyboard(t *testing.T) {
	t.Parallel()
	for _, focus := range []string{"password", "button"} {
		t.Run(focus, func(t *testing.T) {
			t.Parallel()
			a := start(t, options{})
			apps := a.rival("mail", focus)
			a.observeWhen("vault", `button "Delete"`)
			a.observeWhen("mail", `text "Subject"`)
			r := a.refused("interrupted", "computer_type", `{"label":"Subject","text":%s,"submit":true}`, js(sentence)).has(`"vault"`)
			a.do("screen_observe", `{"window":"vault"}`) // by its answer, the vault has read all that it was sent
			if strays := strings.Count(apps.Output(), "vault key"); strays > 1 {
				t.Errorf("%d keys went to the other window:\n%s", strays, apps.Output())
			}
			if strings.Contains(r.Text, "All the text") {
				return // the other window was slow, and only the Enter was kept back
			}
			// The last key that was sent may be the one that went astray.
			sent := r.numbers(`The first (\d+) of`)[0]
			if !strings.Contains(apps.Output(), "mail text "+sentence[:sent-1]+"$") || strings.Contains(apps.Output(), sentence[:sent+1]) {
				t.Errorf("%d characters were said to be delivered:\n%s", sent, apps.Output())
			}
		})
	}
}

func TestAMovingMouseNeverChangesWhatIsPressed(t *testing.T) {
	t.Parallel()
	for name, moves := range map[string]func(remove image.Point) string{
		"at 1500 px a second": func(image.Point) string {
			return strings.Repeat("mousemove_relative 12 0 sleep 0.008\n", 10) + strings.Repeat("mousemove_relative -- -12 0 sleep 0.008\n", 10)
		},
		"an absolute pointer": func(remove image.Point) string {
			return strings.Repeat(fmt.Sprintf("mousemove %d %d sleep 0.008\n", remove.X, remove.Y), 20)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := start(t, options{})
			app := a.rival("mail")
			remove := a.observeWhen("mail", `button "Save draft"`).place(`button "Delete all mail"`)
			corner := a.do("app_list", `{}`).numbers(`"mail".* x=(\d+) y=(\d+)`)
			script := filepath.Join(t.TempDir(), "moves")
			check(t, os.WriteFile(script, []byte(strings.Repeat(moves(remove.Add(image.Pt(corner[0], corner[1]))), 400)), 0o600))
			mouse := a.desktop.Run(t, "xdotool", script)
			saved := 0
			for range 4 {
				if r := a.try("computer_click", `{"label":"Save draft"}`); !r.Refused {
					saved++
				} else {
					r.has("interrupted: ")
				}
			}
			mouse.Kill()
			a.do("computer_click", `{"label":"Save draft"}`)
			desk.Eventually(t, "every click that was claimed", func() bool { return strings.Count(app.Output(), "clicked Save draft") > saved })
			if strings.Count(app.Output(), "clicked") != saved+1 {
				t.Errorf("%d clicks were claimed:\n%s", saved+1, app.Output())
			}
		})
	}
}

func TestAHeldCallResumesOnceInItsOwnWindow(t *testing.T) {
	t.Parallel()
	const call = `{"label":"Name","text":"once","submit":true}`
	held := func(t *testing.T) (*agent, *probe) {
		t.Parallel()
		a := start(t, options{})
		p := a.probe("probe")
		p.tell("default|Delete")
		return a, p
	}
	t.Run("after another window and a failed retry", func(t *testing.T) {
		a, p := held(t)
		a.approve(a.refused("approval_required", "computer_type", call).approval())
		other := a.probe("other")
		other.tell("focus|Count")
		p.tell("press|Greet")
		a.refused("covered", "computer_type", call)
		a.do("computer_click", `{"label":"Cancel"}`)
		a.do("screen_observe", `{"window":"other"}`)
		a.do("computer_type", call).has("not repeated")
		p.said("clicked Delete", 1)
		p.never("onceo")
		other.never("clicked")
	})
	t.Run("in a new process", func(t *testing.T) {
		a, p := held(t)
		shell := func() reply {
			output, _ := a.command("call", "screen_observe", `{"window":"probe"}`, "computer_type", call).CombinedOutput()
			return reply{t: t, call: "deskhand call", Text: string(output)}
		}
		a.approve(shell().has("approval_required").approval())
		shell().has("not repeated")
		p.said("clicked Delete", 1)
		p.never("onceo")
	})
}

func TestAButtonsFlashIsNotItsState(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	a.do("app_launch", `{"name":"galculator"}`)
	a.do("computer_type", `{"text":"6*7="}`).has(`value="42"`).lacks("checked")
}

func TestEnterSubmitsWhatWasTypedAndNoSuggestion(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	app := a.rival("mail")
	a.observeWhen("mail", `text "Subject"`)
	a.do("computer_type", `{"text":"note","submit":true}`).lacks("completed")
	desk.Eventually(t, "the Enter", func() bool { return strings.Contains(app.Output(), "submitted") })
	if said := app.Output(); !strings.Contains(said, "text notebook$") || !strings.Contains(said, "submitted note$") {
		t.Errorf("want a suggestion that was not submitted:\n%s", said)
	}
}
