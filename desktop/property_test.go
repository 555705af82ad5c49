package desktop

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"image"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"deskhand/desktop/step"
	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/platform/fake"
	"deskhand/safety"
)

var seeds = flag.Int("seeds", 40, "how many runs the property test makes")

// TestPromisesHoldWhateverHappens interleaves calls with focus changes, pointer moves, relabels,
// time-outs, approvals and retries. Each seed gives the same run every time.
func TestPromisesHoldWhateverHappens(t *testing.T) {
	outcomes := map[refusal.Code]int{}
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c := &chaos{rig: newRig(t, seed%2 == 1), random: rand.New(rand.NewPCG(uint64(seed), 0)), outcomes: outcomes}
				c.settings.ComputerUse.Motion = config.InstantMotion // a human path is random too
				c.world.Before, c.world.OnEvent = c.disturb, c.checkJudged
				for range 40 {
					c.turn()
				}
			})
		})
	}
	// A run in which nothing gets through, or nothing goes wrong, would prove nothing.
	for _, code := range []refusal.Code{"", refusal.Interrupted, refusal.ApprovalRequired, refusal.ApprovalDenied, refusal.StaleElement, refusal.Timeout} {
		if outcomes[code] == 0 && !t.Failed() {
			t.Errorf("no call ended with %q: %v", code, outcomes)
		}
	}
}

// chaos is an agent, an owner and a desktop that all act at random.
type chaos struct {
	*rig
	random   *rand.Rand
	outcomes map[refusal.Code]int
	// held are the calls that wait to be made again, and words counts the texts made so far.
	held  [][]step.Step
	words int
	// approved counts the owner's yeses that have not led to a press yet.
	approved int
}

// disturb changes the desktop in the midst of a call. A change inside the window takes a frame, and
// does not come between the last look and the input itself, where nothing could notice it.
func (c *chaos) disturb(ctx context.Context, method string) error {
	delivering := slices.Contains([]string{"Key", "Click", "Element"}, method)
	switch n := c.random.IntN(400); {
	case n < 3:
		c.world.Raise(c.other)
	case n < 6:
		c.world.MoveMouse(image.Pt(60, 50+c.random.IntN(160)))
	case n < 9 && !delivering:
		time.Sleep(20 * time.Millisecond)
		c.mail.Focus(&c.mail.Elements[c.random.IntN(len(c.mail.Elements))])
	case n < 12 && !delivering:
		time.Sleep(20 * time.Millisecond)
		save, remove := &c.mail.Elements[1], &c.mail.Elements[2]
		save.Name, remove.Name = remove.Name, save.Name
	case n < 14 && method != "Key" && method != "Focus":
		<-ctx.Done()
		return ctx.Err()
	}
	return nil
}

// checkJudged holds each input against the audit record that is under way.
func (c *chaos) checkJudged(e fake.Event) {
	log, err := c.guard.Log(c.t.Context(), 1)
	if err != nil || len(log) == 0 {
		c.t.Fatalf("%v has no record: %v", e, err)
	}
	record := log[0]
	allowed := record.Verdict == safety.VerdictAllowed || record.Verdict == safety.VerdictApproved
	named := strings.Contains(record.Action, strconv.Quote(e.Name)) || e.Kind == fake.Keyed
	if record.Done || !allowed || record.Window != uint64(e.Window) || e.Window != c.mail.ID || !named {
		c.t.Fatalf("%v was not judged: the record is %+v", e, record)
	}
	if e.Kind == fake.Pressed && (e.Name == "Delete all mail" || e.Name == "Pay now") {
		if c.approved--; c.approved < 0 || record.Verdict != safety.VerdictApproved {
			c.t.Fatalf("%v was not approved", e)
		}
	}
}

func (c *chaos) turn() {
	switch n := c.random.IntN(12); {
	case n < 3 && len(c.held) > 0:
		i := c.random.IntN(len(c.held))
		steps := c.held[i]
		c.held = slices.Delete(c.held, i, i+1)
		c.call(steps, true)
	case n < 5:
		c.ownerAnswers()
	case n == 5:
		c.restart()
	case n == 6:
		_, _ = c.server.Observe(c.t.Context(), Observation{Window: "vault"})
	default:
		if _, err := c.server.Observe(c.t.Context(), Observation{Window: "mail"}); err == nil {
			c.call(c.newCall(), false)
		}
	}
}

func (c *chaos) ownerAnswers() {
	pending, err := c.guard.Pending(c.t.Context())
	for _, question := range pending {
		allow := c.random.IntN(4) > 0
		if err = cmp.Or(err, c.guard.Decide(c.t.Context(), question.ID, allow, "test")); allow {
			c.approved++
		}
	}
	if err != nil {
		c.t.Fatal(err)
	}
}

// newCall gives steps whose every word is used nowhere else.
func (c *chaos) newCall() []step.Step {
	c.words++
	text := fmt.Sprintf("<a%d> <b%[1]d>", c.words)
	remove := step.Click{Target: step.Target{Window: "mail", Label: "Delete all mail"}}
	calls := [][]step.Step{
		{click("Save draft")}, {remove}, {submit(text)},
		{step.Type{Target: step.Target{Label: "Subject"}, Text: text}},
		{step.Type{Target: step.Target{Label: "Subject"}, Text: text}, remove, click("Save draft")},
	}
	return calls[c.random.IntN(len(calls))]
}

func (c *chaos) call(steps []step.Step, retry bool) {
	from := len(c.world.Events)
	ctx, cancel := context.WithTimeout(c.t.Context(), 55*time.Second)
	defer cancel()
	answer, err := c.server.Act(ctx, steps...)
	events, subject := c.world.Events[from:], c.mail.Elements[0].Value
	c.t.Logf("%+v\n%s%v\n%v", steps, answer.Text, err, events)

	words := regexp.MustCompile(`<\w+>`).FindAllString(subject, -1)
	if len(slices.Compact(slices.Sorted(slices.Values(words)))) != len(words) {
		c.t.Fatalf("some text arrived twice: %s", subject)
	}
	if err == nil {
		c.outcomes[""]++
		c.checkSuccess(steps, events, subject)
		return
	}
	code := refusal.From(err).Code
	c.outcomes[code]++
	if strings.Contains(err.Error(), "Nothing was delivered") && len(events) > 0 {
		c.t.Fatalf("%v was delivered", events)
	}
	// An agent repeats a call that was held, and one whose retry came to nothing.
	if code == refusal.ApprovalRequired || retry && len(events) == 0 {
		c.held = append(c.held, steps)
	}
}

func (c *chaos) checkSuccess(steps []step.Step, events []fake.Event, subject string) {
	var want, got []string
	for _, s := range steps {
		switch s := s.(type) {
		case step.Click:
			want = append(want, s.Label)
		case step.Type:
			if !strings.Contains(subject, s.Text) {
				c.t.Fatalf("%q is not in the field: %s", s.Text, subject)
			}
			if s.Submit {
				want = append(want, "Pay now")
			}
		}
	}
	for _, e := range events {
		if e.Kind == fake.Pressed && e.Name != "Subject" {
			got = append(got, e.Name)
		}
	}
	if !slices.Equal(got, want) {
		c.t.Fatalf("it succeeded, but pressed %q, not %q", got, want)
	}
}
