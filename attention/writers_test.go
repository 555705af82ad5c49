package attention

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"deskhand/internal/config"
	"deskhand/test/desk"
)

const (
	writerDir    = "DESKHAND_TEST_WRITER_DIR"
	writerEvents = 12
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
	// On a starved machine Record may give up, which loses nothing that was accepted.
	for i, accepted := 0, 0; accepted < writerEvents && i < 2*writerEvents; i++ {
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
		accepted++
		fmt.Println("accepted", id)
		if i%5 == 0 {
			s.complain(s.Tick(ctx))
		}
	}
}

func TestTwentyWritersSomeKilled(t *testing.T) {
	desk.Track(t)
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
