package attention

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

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
