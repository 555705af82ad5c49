package attention

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"deskhand/config"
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

const (
	writerDir    = "DESKHAND_TEST_WRITER_DIR"
	writerEvents = 20
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(writerDir); dir != "" {
		write(dir)
		return
	}
	m.Run()
}

// write is a process that records approvals, runs timers and delivers. It prints each event
// that was accepted and each alert that it sent.
func write(dir string) {
	ctx := context.Background()
	s := New(config.Home{StateDir: dir}, config.Defaults, Options{Sinks: func(config.Attention) []Sink {
		return []Sink{sinkFunc(func(_ context.Context, alert Alert) error {
			fmt.Println("sent", alert.ID)
			return nil
		})}
	}})
	defer s.Close()
	for i := range writerEvents {
		// The tool's name is kept as it is, so it tells the events apart.
		id := fmt.Sprintf("w%d-%d", os.Getpid(), i)
		e := Event{Kind: ApprovalAsked, Session: strconv.Itoa(os.Getpid()), ID: id, Tool: id}
		if i%2 == 0 {
			e.Session = id
		}
		if err := s.Record(ctx, e); err != nil {
			fmt.Println("error", err)
			continue
		}
		fmt.Println("accepted", id)
		if i%5 == 0 {
			s.complain(s.Tick(ctx))
		}
	}
}

func TestTwentyWritersSomeKilled(t *testing.T) {
	const writers, killed = 20, 8
	dir, ctx := t.TempDir(), t.Context()
	var mu sync.Mutex
	printed := map[string][]string{}
	note := func(what, id string) {
		mu.Lock()
		defer mu.Unlock()
		printed[what] = append(printed[what], id)
	}
	var all sync.WaitGroup
	for n := range writers {
		all.Go(func() {
			writer := exec.Command(get(os.Executable()))
			writer.Env = append(os.Environ(), writerDir+"="+dir)
			lines := bufio.NewScanner(get(writer.StdoutPipe()))
			if err := writer.Start(); err != nil {
				t.Error(err)
				return
			}
			for seen := 1; lines.Scan(); seen++ {
				what, id, _ := strings.Cut(lines.Text(), " ")
				note(what, id)
				if n < killed && seen == 1+n {
					_ = writer.Process.Kill() // SIGKILL; Wait tells whether it came in time
				}
			}
			if err := writer.Wait(); err != nil {
				note("died", err.Error())
			}
		})
	}
	all.Wait()

	s := realSupervisor(t, dir, sinkFunc(func(_ context.Context, alert Alert) error { note("sent", alert.ID); return nil }))
	if err := s.Deliver(ctx); err != nil {
		t.Fatal(err)
	}
	if died := len(printed["died"]); died == 0 || died > killed || len(printed["accepted"]) < writers*writerEvents/2 {
		t.Fatalf("died %q, accepted %d, errors %q", printed["died"], len(printed["accepted"]), printed["error"])
	}
	events, items := get(s.Events(ctx)), get(s.Inbox(ctx, Filter{All: true}))
	for _, id := range printed["accepted"] {
		if !slices.ContainsFunc(events, func(e Event) bool { return e.Tool == id }) {
			t.Errorf("accepted event %s is lost", id)
		}
	}
	filed, alerts := 0, 0
	for _, item := range items {
		filed, alerts = filed+item.Count, alerts+item.Alerts
	}
	if filed != len(events) {
		t.Errorf("the inbox holds %d of %d events", filed, len(events))
	}
	sent, ledger := printed["sent"], get(s.Status(ctx)).Deliveries
	if len(distinct(sent)) != len(sent) {
		t.Errorf("an alert went twice: %q", sent)
	}
	// Only a claim whose process ended in mid-send may be in doubt.
	if doubt := ledger[Sending]; ledger[Sent]+doubt != alerts || len(sent) < ledger[Sent] || doubt > writers {
		t.Errorf("%d alerts, %d sent, ledger %v", alerts, len(sent), ledger)
	}
	t.Logf("%d accepted, %d refused, %d killed, %d alerts, %d sent, ledger %v", len(printed["accepted"]), len(printed["error"]), len(printed["died"]), alerts, len(sent), ledger)
}

func TestRecordedEventsReplayToTheSameInbox(t *testing.T) {
	r, ctx := newRig(t, nil), t.Context()
	r.play(start, loop, minutes(6), approval, minute, Event{Kind: ApprovalEnded, ID: "p1"}, Event{Kind: SubagentStarted, ID: "child"},
		Event{Kind: QuestionAsked, Session: "child", Parent: "a"}, Event{Kind: SubagentEnded, ID: "child"},
		complete, Event{Kind: SessionEnded}, sleep(100*24*time.Hour), failedTurn("b"))
	file := bytes.NewBufferString("\ufeff")
	for _, e := range get(r.Events(ctx)) {
		fmt.Fprintf(file, "%s\r\n\r\n", get(json.Marshal(e)))
	}
	events := get(ReadEvents(file))
	same := get(Replay(ctx, events, r.attention))
	if !slices.EqualFunc(same.Items, r.all(), func(a, b Item) bool {
		return a.Reason == b.Reason && a.Status == b.Status && a.Action == b.Action && a.CreatedAt.Equal(b.CreatedAt)
	}) || len(same.Alerts) != len(r.alerts) {
		t.Errorf("replayed %+v\nrecorded %+v", same.Items, r.all())
	}

	patient := r.attention
	patient.LongRunThresholdMinutes = 10
	changed := slices.DeleteFunc(Compare(same, get(Replay(ctx, events, patient))).Rows, func(row Row) bool { return !row.Changed })
	if len(changed) != 1 || changed[0].Reason != HostSuspectedStall || changed[0].Candidate != Ignore {
		t.Errorf("changed rows: %+v", changed)
	}
}

func TestBadEventFiles(t *testing.T) {
	const good = `{"at":"2026-01-05T09:00:00Z","kind":"progress"}`
	for text, want := range map[string]string{
		"":                                  "no events",
		`{"kind":"progress"}`:               "line 1: the first event needs a time",
		good + "\n" + `{"kind":"progres"}`:  `line 2: invalid_argument: unknown kind "progres"; the nearest is "progress"`,
		good + "\n\n" + `{"sesion":"a"}`:    `line 3: json: unknown field "sesion"`,
		good + good:                         "line 1: more follows",
		"[" + good + "]":                    "one JSON event a line",
		strings.Repeat("x", 100_000) + "\n": "line 1: ",
	} {
		if _, err := ReadEvents(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: %v", text, err)
		}
	}
}
