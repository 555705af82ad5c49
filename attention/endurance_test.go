//go:build full

package attention

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"deskhand/internal/config"
)

// TestEightHours feeds a storm of every kind of event from sessions that come and go.
func TestEightHours(t *testing.T) {
	r := newRig(t, func(a *config.Attention) {
		a.QuietHours.Enabled, a.QuietHours.Start, a.QuietHours.End = true, "12:00", "13:30"
	})
	random := rand.New(rand.NewPCG(1, 2))
	mix := slices.Concat(kinds, slices.Repeat([]Kind{ToolFailed, ApprovalAsked, QuestionAsked}, 3))
	const events = 8 * 3600 / 5
	for i := range events {
		r.play(pass(5*time.Second), Event{
			Kind: mix[random.IntN(len(mix))], Session: strconv.Itoa(i/15 + random.IntN(3)), PID: 1 + i/15,
			ID: strconv.Itoa(random.IntN(5)), Tool: "bash", Fingerprint: "x", Percent: random.IntN(101), Unchanged: true,
		})
	}

	for table, bound := range map[string]int{"items": r.attention.MaxInboxItems, "ledger": maxLedger, "sessions": maxSessions, "journal": maxJournal} {
		rows := get(view(t.Context(), r.Supervisor, func(st *state) int { return loadOne[int](st, `SELECT count(*) FROM `+table) }))
		if rows > bound || rows < bound*9/10 {
			t.Errorf("%s has %d rows; the storm should fill it to its bound of %d", table, rows, bound)
		}
	}
	var interrupts, digests []time.Time
	sent := map[string]bool{}
	for _, alert := range r.alerts {
		if sent[alert.ID] {
			t.Errorf("alert %s went twice", alert.ID)
		}
		sent[alert.ID] = true
		if get(r.attention.QuietHours.Covers(alert.At)) && alert.Level != C3 {
			t.Errorf("%+v broke the quiet hours", alert)
		}
		switch alert.Action {
		case Interrupt:
			interrupts = append(interrupts, alert.At)
		case Digest:
			digests = append(digests, alert.At)
		}
	}
	for perHour, told := range map[int][]time.Time{3: interrupts, 1: digests} {
		if len(told) <= perHour {
			t.Errorf("only %d alerts to hold against %d an hour", len(told), perHour)
		}
		for i := perHour; i < len(told); i++ {
			if told[i].Sub(told[i-perHour]) < time.Hour {
				t.Errorf("more than %d in the hour to %s", perHour, told[i])
			}
		}
	}
	r.must(r.Close())
	size := get(os.Stat(filepath.Join(r.dir, fileName))).Size()
	if size > 4<<20 {
		t.Errorf("the state is %d bytes", size)
	}
	t.Logf("%d events, %d alerts (%d interrupts, %d digests), %d kB", events, len(r.alerts), len(interrupts), len(digests), size/1000)
}
