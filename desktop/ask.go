package desktop

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/internal/control"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/safety/secret"
)

const (
	// requestLife lets an owner come back from a meeting. After it, the page that was asked about has usually timed out.
	requestLife = 30 * time.Minute
	// askReserve is what waiting leaves of a call's time, to read the windows and answer.
	askReserve = 5 * time.Second
)

// request is the agent's open request. It outlasts the call that made it, which a host ends within a minute.
type request struct {
	control.Request
	// ended closes once how is set.
	ended chan struct{}
	how   ending
}

// endRequest needs the lock.
func (h *handover) endRequest(how ending) {
	if r := h.request; r != nil {
		r.how, h.request = how, nil
		close(r.ended)
	}
}

// AskOwner asks the owner to do something, waits until they hand the desktop back, and says what changed.
func (d *Desktop) AskOwner(ctx context.Context, message string) (Answer, error) {
	// The owner needs a desktop to look at.
	if err := d.session.Use(ctx, func(v *session.View) error { v.KeepLastWindows(); return nil }); err != nil && !refusal.Is(err, refusal.Interrupted) {
		return Answer{}, err
	}
	message = secret.Mask(message)
	r, end := d.ask(message)
	if r != nil {
		var patience <-chan time.Time
		if deadline, ok := ctx.Deadline(); ok {
			patience = time.After(time.Until(deadline) - askReserve)
		}
		select {
		case <-r.ended:
			end = turnEnd{how: r.how, message: message}
		case <-patience:
			return Answer{}, d.errStillWaiting()
		case <-ctx.Done():
			return Answer{}, session.Classify(ctx, ctx.Err())
		}
	}
	if end.how == withdrawn {
		return Answer{}, refusal.New(refusal.Timeout, "the owner did not answer within %.0f minutes, so the request has lapsed. Tell the user what you need", requestLife.Minutes())
	}
	answer, err := d.use(ctx, func(v *session.View) (Answer, error) {
		return d.takeUntold().changes(ctx, v), nil
	})
	switch {
	case err != nil:
		return answer, err
	case end.how == declined:
		return Answer{}, refusal.New(refusal.ApprovalDenied, "the owner declined the request. Do not try another way; tell the user\n%s", answer.Text)
	case end.message != message:
		return Answer{}, refusal.New(refusal.Interrupted, "%s before this message could be shown. If you still need them, call again\n%s", end, answer.Text)
	}
	answer.Text = strings.TrimSpace(end.String() + "\n" + answer.Text)
	return answer, nil
}

// ask gives the request to wait for, or else the end of a turn that the agent has yet to hear of.
func (d *Desktop) ask(message string) (r *request, end turnEnd) {
	d.changeHandover(func(h *handover) {
		if !h.taken && h.untold.how != 0 && h.untold.how != abandoned {
			end = h.untold
			return
		}
		if h.request == nil {
			fresh := &request{Request: control.Request{ID: rand.Text(), Expires: time.Now().Add(requestLife)}, ended: make(chan struct{})}
			h.request = fresh
			time.AfterFunc(requestLife, func() { d.expire(fresh) })
		}
		r, h.request.Message = h.request, message
	})
	return r, end
}

func (d *Desktop) expire(r *request) {
	d.changeHandover(func(h *handover) {
		if h.request == r {
			h.endRequest(withdrawn)
		}
	})
}

func (d *Desktop) errStillWaiting() error {
	now, command := d.Handover(), d.options.Guard.Command
	const again = "The request stays open: call ask_owner again with the same message to go on waiting"
	switch {
	case now.Taken:
		return refusal.New(refusal.Timeout, "the owner has the desktop, and is still at work. %s", again)
	case now.Virtual:
		return refusal.New(refusal.Timeout, "the owner has not come yet. Tell the user to take over in the console, which `%s` starts. %s", command("console"), again)
	}
	return refusal.New(refusal.Timeout, "the owner has not answered yet. Tell the user to do it on their screen, and then to press Done in the console or run `%s`. %s", command("hand-back"), again)
}

func (e turnEnd) String() string {
	switch e.how {
	case declined:
		return "the owner declined your request"
	case abandoned:
		return "the owner used the desktop, and left without handing it back"
	}
	return "the owner handed the desktop back"
}

func (d *Desktop) takeUntold() (end turnEnd) {
	h := &d.handover
	h.mu.Lock()
	defer h.mu.Unlock()
	end, h.untold = h.untold, turnEnd{}
	return end
}

// ownerNews tells the first call after the owner's turn what changed. It is empty for any other.
func (d *Desktop) ownerNews(ctx context.Context, v *session.View) string {
	end := d.takeUntold()
	if end.how == 0 {
		return ""
	}
	return fmt.Sprintf("%s\n%s\n", end, end.changes(ctx, v).Text)
}

// changes also puts the clipboard back once more, since a slow application may have copied after the owner left.
func (e turnEnd) changes(ctx context.Context, v *session.View) Answer {
	answer := ownerChanges(ctx, v)
	if e.manual != nil {
		_ = e.manual.End(ctx) // it has been done once, or the desktop has gone
	}
	return answer
}

// ownerChanges compares the windows with what the agent last saw of them, and goes to the one in front.
func ownerChanges(ctx context.Context, v *session.View) Answer {
	scope := session.NewScope(v)
	scope.WindowsBefore = v.LastWindows()
	front, err := v.ChooseFront(ctx)
	if err != nil {
		return Answer{Text: v.WindowList()}
	}
	scope.Adopt(front)
	for _, w := range list.Filter(v.Windows, scene.IsAppWindow) {
		if v.Snapshot(w) != nil {
			scope.Touch(w.ID)
		}
	}
	// The owner's last key may not have reached the tree yet.
	if s, err := v.Scene(ctx, front.ID); err == nil && v.Sync(ctx, front) == nil && wait.Sleep(ctx, s.Lag) == nil {
		concealCodes(ctx, v, front.ID)
	}
	answer, err := changes(ctx, scope, plan.Record{})
	if err != nil {
		answer.Text += fmt.Sprintf("\n(the result was not seen: %s)", v.Explain(ctx, err))
	}
	return answer
}

// concealCodes hides a one-time code that the owner has left in its field, and has the window read afresh.
func concealCodes(ctx context.Context, v *session.View, id platform.WindowID) {
	if v.Refresh(ctx) != nil {
		return // the next reading meets the same failure
	}
	s, err := v.Scene(ctx, id)
	if err != nil {
		return
	}
	for _, e := range s.Elements {
		if !scene.IsField(e) || e.Value == "" || !step.IsCode(e.Value) {
			continue
		}
		if field, _, err := v.SecretField(ctx, s, e); err == nil && field.ForCode() {
			v.Conceal(e.Ref, false)
			_ = v.Refresh(ctx)
		}
	}
}
