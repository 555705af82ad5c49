package desktop

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"deskhand/desktop/execute"
	"deskhand/internal/control"
	"deskhand/platform"
)

// takeOverGrace is how long the desktop stays the owner's once their page has gone. A reload must
// not show the agent a half-typed password, and a closed tab must not lock it out for good.
const takeOverGrace = time.Minute

// ending is how the owner's turn ended.
type ending int

const (
	handedBack ending = iota + 1
	declined
	// abandoned: the owner's page went, and did not come back.
	abandoned
	// withdrawn: the request expired, or its server is closing.
	withdrawn
)

// handover is the owner's side of a desktop.
type handover struct {
	// turn is held by whatever delivers the owner's input or ends their turn, and guards manual.
	turn   *semaphore.Weighted
	manual *execute.Manual

	mu             sync.Mutex
	virtual, taken bool
	request        *request
	// untold is how the owner's last turn ended, until the agent has been told.
	untold turnEnd
	// claims counts the owner's orders, and stop ends the input of the page that has the desktop.
	claims int
	stop   context.CancelFunc
}

// turnEnd is the end of the owner's turn, with the message that they had been shown, if any.
type turnEnd struct {
	how     ending
	message string
	// manual is what delivered their input, if anything did.
	manual *execute.Manual
}

// Handover says who has the desktop, and what the agent has asked of the owner.
func (d *Desktop) Handover() control.Handover {
	h := &d.handover
	h.mu.Lock()
	defer h.mu.Unlock()
	now := control.Handover{Virtual: h.virtual, Taken: h.taken}
	if h.request != nil {
		now.Request = h.request.Request
	}
	return now
}

// changeHandover runs apply under the lock, and then says that there is news.
func (d *Desktop) changeHandover(apply func(*handover)) {
	d.handover.mu.Lock()
	apply(&d.handover)
	d.handover.mu.Unlock()
	if d.options.HandoverChanged != nil {
		d.options.HandoverChanged()
	}
}

// open notes whether the desktop that it opens is a virtual one.
func (d *Desktop) open(ctx context.Context) (platform.Backend, error) {
	backend, err := d.options.Open(ctx)
	d.changeHandover(func(h *handover) { h.virtual = err == nil && backend.Private })
	return backend, err
}

// claim ends the input of any page that has the desktop, and takes the turn. stop ends this claim in its turn.
func (h *handover) claim(ctx context.Context, stop context.CancelFunc) (number int, err error) {
	h.mu.Lock()
	if h.stop != nil {
		h.stop()
	}
	h.claims++
	h.stop, number = stop, h.claims
	h.mu.Unlock()
	return number, h.turn.Acquire(ctx, 1)
}

// TakeOver implements control.Driver. On a desktop that is not virtual the owner has a mouse and
// keyboard of their own, so it only keeps the agent away.
func (d *Desktop) TakeOver(ctx context.Context, inputs <-chan control.Input, tell func(control.Notice)) error {
	h := &d.handover
	mine, stop := context.WithCancel(ctx)
	defer stop()
	claim, err := h.claim(ctx, stop)
	if err != nil {
		return err
	}
	defer h.turn.Release(1)
	if !d.Handover().Taken {
		if err := d.session.Suspend(ctx); err != nil {
			d.session.Resume()
			return err
		}
		h.manual = d.executor.Manual(ctx)
		d.changeHandover(func(h *handover) { h.taken = true })
		d.options.Guard.NoteHandover(ctx, true)
	}
	tell(control.Notice{Ready: true})
	if d.deliver(mine, inputs, tell) {
		return d.endTurn(ctx, handedBack)
	}
	time.AfterFunc(takeOverGrace, func() { d.abandon(claim) })
	return nil
}

// deliver reports whether the input ended with the owner handing back. However it ends, nothing stays down.
func (d *Desktop) deliver(ctx context.Context, inputs <-chan control.Input, tell func(control.Notice)) bool {
	manual := d.handover.manual
	if manual != nil {
		defer manual.Release() //nolint:errcheck // a frozen display lets go when it thaws
	}
	for {
		select {
		case <-ctx.Done():
			return false
		case in, open := <-inputs:
			if !open || in.Type == control.HandBackInput {
				return open
			}
			err := errors.New("only a virtual desktop takes input from the console; use this one's own mouse and keyboard")
			if manual != nil {
				err = manual.Send(ctx, in)
			}
			if err != nil && ctx.Err() == nil {
				tell(control.Notice{Problem: err.Error()})
			}
		}
	}
}

// abandon gives the desktop back, unless the owner has been heard from since a claim.
func (d *Desktop) abandon(claim int) {
	h, ctx := &d.handover, context.Background()
	if h.turn.Acquire(ctx, 1) != nil {
		return
	}
	defer h.turn.Release(1)
	h.mu.Lock()
	last := h.claims == claim && h.taken
	h.mu.Unlock()
	if last && d.endTurn(ctx, abandoned) != nil {
		time.AfterFunc(takeOverGrace, func() { d.abandon(claim) })
	}
}

// HandBack implements control.Driver.
func (d *Desktop) HandBack(ctx context.Context, decline bool) error {
	if _, err := d.handover.claim(ctx, nil); err != nil {
		return err
	}
	defer d.handover.turn.Release(1)
	switch now := d.Handover(); {
	case !now.Taken && now.Request.ID == "":
		return errors.New("the agent has the desktop already, and is not waiting for you")
	case decline:
		return d.endTurn(ctx, declined)
	}
	return d.endTurn(ctx, handedBack)
}

// endTurn needs the turn. A request outlasts a page that was abandoned, since it has had no answer.
func (d *Desktop) endTurn(ctx context.Context, how ending) error {
	h := &d.handover
	if h.manual != nil {
		if err := h.manual.End(ctx); err != nil && !errors.Is(err, platform.ErrDisconnected) {
			return errors.Join(errors.New("the desktop is still yours, since its clipboard could not be cleared; hand it back again"), err)
		}
	}
	end := turnEnd{how: how, manual: h.manual}
	h.manual = nil
	d.options.Guard.NoteHandover(ctx, false)
	d.changeHandover(func(h *handover) {
		h.taken, h.untold = false, end
		d.session.Resume()
		if h.request != nil && how != abandoned {
			h.untold.message = h.request.Message
			h.endRequest(how)
		}
	})
	return nil
}

// closeHandover ends the owner's input and the agent's request, as the desktop closes.
func (d *Desktop) closeHandover() {
	h := &d.handover
	if _, err := h.claim(context.Background(), nil); err != nil {
		return
	}
	defer h.turn.Release(1)
	h.manual = nil
	d.changeHandover(func(h *handover) {
		h.virtual, h.taken = false, false
		d.session.Resume()
		h.endRequest(withdrawn)
	})
}
