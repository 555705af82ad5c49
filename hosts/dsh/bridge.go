package dsh

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	"deskhand/attention"
	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/safety"
)

const (
	// maxLine is far above the arguments of any tool call, which a model has to write out.
	maxLine = 32 << 20
	// farewellTime fits in the 3 s that the plugin waits for the bridge to end.
	farewellTime = 2 * time.Second
	// choresLength is minutes of a busy agent's events.
	choresLength = 1024
)

// Bridge serves one dsh process.
type Bridge struct {
	Settings   *config.Source
	Guard      *safety.Guard
	Supervisor *attention.Supervisor

	pid   int
	pongs chan struct{}
	// chores run in order, away from the loop that gives verdicts.
	chores chan func()
	tasks  sync.WaitGroup

	writing sync.Mutex
	out     io.Writer
}

// Serve answers the plugin until its input or ctx ends.
func (b *Bridge) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	b.out, b.pongs, b.chores = out, make(chan struct{}, 1), make(chan func(), choresLength)
	live, stop := context.WithCancel(ctx)
	defer stop()
	b.pushRules()
	b.Settings.Watch(live, func(_, _ config.Settings) { b.pushRules() })
	b.tasks.Go(func() {
		for chore := range b.chores {
			chore()
		}
	})

	crashed, err := b.listen(live, in)
	stop()
	close(b.chores)
	b.tasks.Wait()
	if b.pid == 0 {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewellTime)
	defer cancel()
	if crashed {
		warn(b.Supervisor.Record(ctx, attention.Event{Kind: attention.HostDied, Source: attention.DSH, PID: b.pid}))
	} else {
		warn(b.Supervisor.Reconcile(ctx, attention.DSH, b.pid, nil))
	}
	return err
}

// listen handles messages. crashed says that they ended with no goodbye.
func (b *Bridge) listen(ctx context.Context, in io.Reader) (crashed bool, err error) {
	lines, scanner := make(chan string), bufio.NewScanner(in)
	scanner.Buffer(nil, maxLine)
	go func() {
		defer close(lines)
		for scanner.Scan() {
			select {
			case lines <- scanner.Text():
			case <-ctx.Done():
				return
			}
		}
	}()
	for {
		select {
		case <-ctx.Done():
			return false, nil
		case line, open := <-lines:
			if !open {
				return scanner.Err() == nil, scanner.Err()
			}
			var m message
			switch err := json.Unmarshal([]byte(line), &m); {
			case err != nil:
				b.reject(m, err)
			case m.Type == "bye":
				return false, nil
			case m.Type == "hello" && m.Protocol != protocol:
				return false, fmt.Errorf("the dsh plugin speaks protocol %d and this deskhand %d; run `deskhand setup dsh` and restart dsh", m.Protocol, protocol)
			default:
				b.handle(ctx, m)
			}
		}
	}
}

func (b *Bridge) handle(ctx context.Context, m message) {
	// What needs the database must not hold up the verdicts.
	answer := func(work func() reply) {
		b.tasks.Go(func() {
			r := work()
			r.ID = m.ID
			if ctx.Err() == nil {
				b.send(r)
			}
		})
	}
	switch pid := b.pid; m.Type {
	case "hello":
		b.pid = m.PID
		b.tasks.Go(func() { b.Supervisor.WatchHost(ctx, attention.DSH, m.PID, b.probe) })
	case "pong":
		select {
		case b.pongs <- struct{}{}:
		default:
		}
	case "check":
		b.send(b.check(m))
	case "sessions":
		b.later(func() { warn(b.Supervisor.Reconcile(ctx, attention.DSH, pid, m.Sessions)) })
	case "event":
		for _, fact := range m.Event.facts(pid) {
			b.later(func() { b.Supervisor.Post(fact) })
		}
	case "tools":
		b.tasks.Go(func() { warn(b.Guard.ReportTools(context.WithoutCancel(ctx), string(attention.DSH), m.Tools)) })
	case "held":
		answer(func() reply { return reply{Held: b.held(ctx, m.Tool, m.Text)} })
	case "settled":
		answer(func() reply { return reply{Answered: b.awaitAnswer(ctx, m.Approval)} })
	case "decide":
		answer(func() reply { warn(b.Guard.Decide(ctx, m.Approval, m.Allow, "dsh")); return reply{} })
	case "level":
		answer(func() reply { return reply{Level: b.level(ctx)} })
	default:
		b.reject(m, fmt.Errorf("unknown type %.40q", m.Type))
	}
}

// reject answers a message that makes no sense with a refusal, in case it asked for a verdict.
func (b *Bridge) reject(m message, why error) {
	refused := refusal.New(refusal.Unavailable, "deskhand's bridge cannot read a message (%v). Ask the user to run `deskhand setup dsh` and restart dsh", why)
	warn(refused)
	if m.ID != 0 {
		b.send(reply{ID: m.ID, Refusal: refused.Error()})
	}
}

func (b *Bridge) later(chore func()) {
	select {
	case b.chores <- chore:
	default:
		slog.Warn("the attention supervisor is behind, so an event was dropped")
	}
}

// probe asks dsh's event loop for a sign of life.
func (b *Bridge) probe(ctx context.Context) error {
	select {
	case <-b.pongs: // a late answer to an earlier ping
	default:
	}
	b.send(reply{Ping: true})
	select {
	case <-b.pongs:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (b *Bridge) level(ctx context.Context) string {
	status, err := b.Supervisor.Status(ctx)
	if err != nil {
		return ""
	}
	return string(status.Level)
}

func (b *Bridge) send(r reply) {
	b.writing.Lock()
	defer b.writing.Unlock()
	_ = json.NewEncoder(b.out).Encode(r) // if dsh has gone, the end of the input says so
}

func warn(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		slog.Warn("dsh bridge", "error", err)
	}
}
