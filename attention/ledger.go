package attention

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	// maxLedger is days of alerts.
	maxLedger = 512
	// maxAttempts and retryAfter ride out a notification daemon or a web server that restarts.
	maxAttempts = 3
	retryAfter  = 10 * time.Second
	// sendWait allows for a cold start of PowerShell, the slowest sink.
	sendWait = 15 * time.Second
	// claimLife is how long an alert waits for a process that can send it, or for word from
	// the one that took it. Later than that it is no longer news.
	claimLife = 5 * time.Minute
)

// DeliveryState is how far an alert got on one sink.
type DeliveryState string

// The delivery states. An alert is marked sending, durably, before it is sent, and only a
// failure that is certain makes it pending again. So a crash may lose an alert, whose item is
// still in the inbox, but never repeats one.
const (
	Pending   DeliveryState = "pending"
	Sending   DeliveryState = "sending"
	Sent      DeliveryState = "sent"
	Failed    DeliveryState = "failed"
	Unknown   DeliveryState = "unknown"   // it may or may not have arrived
	Unclaimed DeliveryState = "unclaimed" // no process could reach the sink
	Cancelled DeliveryState = "cancelled" // its item closed first
)

// Delivery is one line of the ledger.
type Delivery struct {
	Alert    string        `json:"alert"`
	Sink     string        `json:"sink"`
	State    DeliveryState `json:"state"`
	Attempts int           `json:"attempts"`
}

// job is a line of the ledger with work to do: send it if it is pending, else withdraw it.
type job struct {
	Delivery
	Receipt string `json:"receipt"`
	Body    Alert  `json:"body"`
}

func (st *state) jobs(where string, args ...any) []job {
	return load[job](st, `SELECT json_object('alert', alert, 'sink', sink, 'state', state, 'attempts', attempts,
		'receipt', receipt, 'body', json(body)) FROM ledger WHERE `+where, args...)
}

func (st *state) dueDeliveries() []job {
	return st.jobs(`due > 0 AND due <= ? AND state IN ('pending', 'sent') ORDER BY id`, millis(st.now))
}

// pickUp takes on work that another process left. Any process may deliver, since the one that
// decided may have had no desktop, or have died.
func (st *state) pickUp() {
	for _, j := range st.dueDeliveries() {
		st.posted = st.posted || slices.ContainsFunc(st.sinks, func(sink Sink) bool { return sink.Name() == j.Sink && sink.Reachable() })
	}
}

// post enters an alert in the ledger, in the transaction that decided on it.
func (st *state) post(alert Alert, item string, spends bool) {
	const enter = `INSERT INTO ledger (alert, item, sink, state, spends, at, due, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`
	now, body := millis(st.now), encode(st, alert)
	for _, sink := range st.sinks {
		st.exec(enter, alert.ID, item, sink.Name(), Pending, spends, now, now, body)
		st.posted = true
	}
	if len(st.sinks) == 0 {
		// The console may still show it, so the budget must count it.
		st.exec(enter, alert.ID, item, "inbox", Sent, spends, now, 0, body)
	}
	// Finished lines go first, and the last hour's interrupts last, since they are the budget.
	st.exec(`DELETE FROM ledger WHERE id IN (SELECT id FROM ledger
		ORDER BY spends AND at > ? DESC, state IN ('pending', 'sending') DESC, id DESC LIMIT -1 OFFSET ?)`, st.ago(time.Hour), maxLedger)
}

// recall stops an item's alerts that have not gone out, and has those on the screen withdrawn.
func (st *state) recall(item string) {
	st.exec(`UPDATE ledger SET state = 'cancelled', due = 0 WHERE item = ? AND state = 'pending'`, item)
	if st.exec(`UPDATE ledger SET due = ? WHERE item = ? AND (state = 'sending' OR receipt != '')`, millis(st.now), item) > 0 {
		st.posted = true
	}
}

// spent counts the last hour's interrupts, but for those that are known not to have arrived.
func (st *state) spent() int {
	return loadOne[int](st, `SELECT count(DISTINCT alert) FROM ledger
		WHERE spends AND at > ? AND state NOT IN ('failed', 'cancelled')`, st.ago(time.Hour))
}

// settleLedger gives up on what is too old.
func (st *state) settleLedger() {
	st.exec(`UPDATE ledger SET due = 0, receipt = '', state = CASE
			WHEN state = 'sending' THEN 'unknown' WHEN state != 'pending' THEN state WHEN attempts > 0 THEN 'failed' ELSE 'unclaimed' END
		WHERE state IN ('pending', 'sending') AND at <= ?1 OR state = 'sent' AND due BETWEEN 1 AND ?1`, st.ago(claimLife))
}

// claim takes the oldest job that is due on a sink.
func (st *state) claim(sink string) (job, bool) {
	st.settleLedger()
	for _, j := range st.dueDeliveries() {
		if j.Sink != sink {
			continue
		}
		change := `state = 'sending', attempts = attempts + 1`
		if j.State == Sent {
			change = `receipt = ''`
		}
		st.exec(`UPDATE ledger SET due = 0, `+change+` WHERE alert = ? AND sink = ?`, j.Alert, j.Sink)
		return j, true
	}
	return job{}, false
}

// finish writes down how a claim ended. A due time set meanwhile means that it was recalled.
func (st *state) finish(j job, receipt string, err error) {
	const where = ` WHERE alert = ? AND sink = ? AND state = 'sending'`
	switch {
	case err == nil:
		st.exec(`UPDATE ledger SET state = 'sent', receipt = ?, due = iif(?, due, 0)`+where, receipt, receipt != "", j.Alert, j.Sink)
	case !errors.Is(err, ErrNotSent):
		st.exec(`UPDATE ledger SET state = 'unknown', due = 0`+where, j.Alert, j.Sink)
	case j.Attempts+1 >= maxAttempts:
		st.exec(`UPDATE ledger SET state = 'failed', due = 0`+where, j.Alert, j.Sink)
	default:
		st.exec(`UPDATE ledger SET state = iif(due, 'cancelled', 'pending'), due = iif(due, 0, ?)`+where,
			millis(st.now.Add(retryAfter)), j.Alert, j.Sink)
	}
}

// deliverDue does the ledger's due work on the sinks that this process can reach. They go side
// by side, so that a slow one holds up no other.
func (s *Supervisor) deliverDue(ctx context.Context) error {
	sinks := s.options.Sinks(s.Settings())
	results := make(chan error)
	for _, sink := range sinks {
		go func() { results <- s.deliverTo(ctx, sink) }()
	}
	var trouble error
	for range sinks {
		trouble = errors.Join(trouble, <-results)
	}
	return trouble
}

func (s *Supervisor) deliverTo(ctx context.Context, sink Sink) (trouble error) {
	for sink.Reachable() {
		var j job
		var claimed bool
		if err := s.update(ctx, false, func(st *state) { j, claimed = st.claim(sink.Name()) }); err != nil || !claimed {
			return errors.Join(trouble, err)
		}
		j.Body = j.Body.addressed(s.home)
		receipt, sendErr := j.run(ctx, sink)
		if sendErr != nil {
			trouble = fmt.Errorf("%s alert: %w", sink.Name(), sendErr)
		}
		if err := s.update(ctx, false, func(st *state) { st.finish(j, receipt, sendErr) }); err != nil {
			return errors.Join(trouble, err)
		}
	}
	return nil
}

func (j job) run(ctx context.Context, sink Sink) (receipt string, err error) {
	ctx, cancel := context.WithTimeout(ctx, sendWait)
	defer cancel()
	if j.State == Pending {
		return sink.Send(ctx, j.Body)
	}
	if w, ok := sink.(withdrawer); ok {
		// The owner has most likely dismissed it already, which some daemons call an error.
		_ = w.Withdraw(ctx, j.Receipt)
	}
	return "", nil
}

// Deliver sends the alerts that are waiting, and stays for their retries. It is a courier's whole job.
func (s *Supervisor) Deliver(ctx context.Context) error {
	for attempt := 1; ; attempt++ {
		err := s.deliverDue(ctx)
		if !errors.Is(err, ErrNotSent) || attempt == maxAttempts {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(retryAfter):
		}
	}
}
