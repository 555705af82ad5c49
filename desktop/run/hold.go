package run

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskhand/desktop/numbers"
	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/desktop/step"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/safety"
	"deskhand/safety/secret"
)

// A call that was held for approval must go on from that point when it is made again, in this
// process or another, and only if the desktop is still as it left it.

// hold is the stored place of a held call.
type hold struct {
	// Step and Delivered are as Record's Next and Delivered.
	Step, Delivered int
	progress
	// Current is the call's current window, and Title what that was called.
	Current scene.WindowKey
	Title   string
	// Window, Target and Fingerprint are those of the plan that was held.
	Window      scene.WindowKey
	Target      plan.Selector
	Fingerprint string
	// Numbering says whose element numbers the steps use, and Elements what those meant.
	Numbering string
	Elements  []numbers.Shown
}

// progress is what a call has delivered.
type progress struct {
	// Typed is the text that went to fields.
	Typed []typed
	// Acted: there was other input too, which leaves nothing that could be looked for.
	Acted bool
}

// typed is a piece of text by its place in the steps, so that the text itself is never stored.
type typed struct {
	Step, From, To int
	Window         scene.WindowKey
	Field          plan.Selector
}

// note is called for each plan that the model asked for, before the record has counted it.
func (p *progress) note(sent plan.Plan, record plan.Record, o plan.Outcome) {
	switch {
	case sent.Input.Text != nil && !sent.Activates():
		p.Typed = append(p.Typed, typed{record.Next(), record.Delivered, record.Delivered + o.Delivered, sent.Window, sent.Target})
	case sent.Input.Keys != nil && step.IsNavigation(sent.Input.Keys.Chord), sent.Input.Hover != nil, sent.Input.Wheel != nil:
	default:
		p.Acted = true
	}
}

func (h hold) begun() bool { return h.Step > 0 || h.Delivered > 0 }

// resumption is a hold that is being taken up.
type resumption struct {
	hold
	call string
	// unseen: the model has no fresh snapshot of the window, or was last working in another.
	unseen bool
}

// callID is the same only for the same steps on the same desktop.
func callID(desktop string, steps []step.Step) string {
	digest := sha256.New()
	for _, s := range steps {
		arguments, _ := json.Marshal(s) // steps are plain data
		fmt.Fprintf(digest, "%q %T %s\n", desktop, s, arguments)
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// resume skips to where the same call was held, if it was and can still go on from there.
func (r *runner) resume(ctx context.Context, call string, steps []step.Step) error {
	if !slices.ContainsFunc(steps, func(s step.Step) bool { _, waits := s.(step.Wait); return !waits }) {
		return nil
	}
	stored, found, err := r.view.Guard.FindHold(ctx, call)
	var h hold
	if err != nil || !found || json.Unmarshal(stored.Progress, &h) != nil {
		return err
	}
	if stored.Approval == "" && len(h.Typed) == 0 {
		return r.view.Guard.DropHold(ctx, call) // another call has finished the job
	}
	current, hasCurrent := r.scope.Current()
	elsewhere := hasCurrent && current != h.Current
	if stored.State != safety.Approved && !h.begun() && elsewhere || stored.State == safety.Expired && (elsewhere || !h.begun()) {
		return nil // nothing ties this call to the old one's window
	}
	w, err := r.view.ByID(ctx, h.Current.ID)
	if !r.view.IsOpen(h.Current) {
		return r.abandon(ctx, call, stored.State, h, "its window has closed", false)
	}
	if err != nil {
		return err
	}
	if h.begun() {
		if why, partly, err := r.changedSince(ctx, h, w, steps); err != nil {
			return err
		} else if why != "" {
			return r.abandon(ctx, call, stored.State, h, why, partly)
		}
	}
	r.resumed = &resumption{hold: h, call: call, unseen: elsewhere || !r.scope.Seen(w)}
	r.progress, r.record.From, r.record.Delivered, r.record.Resumed = h.progress, h.Step, h.Delivered, h.begun()
	r.scope.Adopt(w)
	if h.Numbering != r.view.NumberingID() {
		r.resolver.UseHeldNumbers(h.Elements)
	}
	return nil
}

// changedSince says why a call that had begun cannot go on, if it cannot. partly: some of its text
// is still there. What cannot be read is an error, and is never taken for gone.
func (r *runner) changedSince(ctx context.Context, h hold, w platform.Window, steps []step.Step) (why string, partly bool, err error) {
	present := 0
	for _, piece := range h.Typed {
		there, err := r.stillTyped(ctx, piece, steps)
		if err != nil {
			return "", false, err
		}
		if there {
			present++
		}
	}
	if present < len(h.Typed) {
		return "the text that it had typed is no longer there", present > 0, nil
	}
	// A menu is closed while its entry waits, and with no tree there is only the title to go by.
	_, inMenu := steps[h.Step].(step.Menu)
	_, setting := steps[h.Step].(step.Set)
	found := present > 0 || inMenu || setting || h.Target.Ref == "" && secret.Mask(w.Title) == h.Title
	if !found && h.Target.Ref != "" {
		_, found, err = r.find(ctx, h.Window, h.Target)
	}
	if !found {
		why = "what it was held at is no longer there"
	}
	return why, false, err
}

// find looks for an element in a window that may have closed.
func (r *runner) find(ctx context.Context, window scene.WindowKey, want plan.Selector) (e platform.Element, found bool, err error) {
	if !r.view.IsOpen(window) || want.Ref == "" {
		return e, false, nil
	}
	s, err := r.view.Scene(ctx, window.ID)
	if err != nil {
		return e, false, err
	}
	if e, found = r.resolver.Find(ctx, s, want); !found && (s.Stalled || r.view.LostTree(s)) {
		err = refusal.New(refusal.Unavailable, "the elements of %s cannot be read now, so nothing was sent. Wait, then call again", words.Window(s.Window))
	}
	return e, found, err
}

// stillTyped reports whether a piece of text is in its field.
func (r *runner) stillTyped(ctx context.Context, piece typed, steps []step.Step) (bool, error) {
	field, found, err := r.find(ctx, piece.Window, piece.Field)
	if !found || piece.From == piece.To {
		return false, err
	}
	w, _ := r.view.Window(piece.Window.ID)
	content, err := r.view.Text(ctx, w, field.Ref, session.MaxText)
	if errors.Is(err, platform.ErrGone) || errors.Is(err, platform.ErrUnsupported) {
		return false, nil
	}
	typing, _ := steps[piece.Step].(step.Type)
	keys := typing.Keys() + "\n" // in a terminal, submit is part of the text
	return strings.Contains(scene.EvenOut(content), scene.EvenOut(keys[piece.From:piece.To])), err
}

// abandon forgets a hold that cannot go on. The call is then a new one, unless running it from its
// start would repeat something while the agent believes that it is only finishing.
func (r *runner) abandon(ctx context.Context, call string, state safety.ApprovalState, h hold, why string, partlyTyped bool) error {
	if err := r.view.Guard.DropHold(ctx, call); err != nil {
		return err
	}
	if partlyTyped || h.Acted && (state == safety.Pending || state == safety.Approved) {
		return refusal.New(refusal.StaleElement, "this call was held part-way and cannot go on, since %s. Nothing was sent now. Observe, and do only what is left; the same call again would start from its beginning", why)
	}
	return nil
}

// astrayFromHold gives the refusal for a resumed call whose input is not the one that was held.
func (r *runner) astrayFromHold(p plan.Plan) *refusal.Error {
	h := r.resumed
	if h == nil || p.Preparatory || p.Evidence.Fingerprint() == h.Fingerprint {
		return nil
	}
	if h.begun() && (p.Window != h.Window || p.Target.Role != h.Target.Role || p.Target.Name != h.Target.Name) {
		return refusal.New(refusal.StaleElement, "this call was held at %s, and its input would now go elsewhere, so nothing was sent. Put the focus back there and call again, or do what is left in a new call",
			words.Title(h.Target.Role, h.Target.Name))
	}
	if h.unseen {
		return refusal.New(refusal.SnapshotExpired, "what this call was held at has changed, so nothing was sent. The state of its window follows; if the action still fits, call again")
	}
	return nil
}

// passed notes that the held input went through, so the same call made again is a new one.
func (r *runner) passed(ctx context.Context) error {
	h := r.resumed
	if r.resumed = nil; h == nil {
		return nil
	}
	return r.view.Guard.DropHold(context.WithoutCancel(ctx), h.call)
}

// keepPlace stores how far a call got, if it stopped for approval. After a denial, only text
// that is still in its field is worth remembering.
func (r *runner) keepPlace(ctx context.Context, call string, steps []step.Step, cause error) error {
	held, isHeld := errors.AsType[*safety.Held](cause)
	if !isHeld {
		h := r.resumed
		if h != nil && (refusal.Is(cause, refusal.ApprovalDenied) && len(h.Typed) == 0 || refusal.Is(cause, refusal.SnapshotExpired) && !h.begun()) {
			return r.view.Guard.DropHold(ctx, call)
		}
		return nil
	}
	current, _ := r.scope.Current()
	w, _ := r.view.Window(current.ID)
	h := hold{
		Step: r.record.Next(), Delivered: r.record.Delivered, progress: r.progress, Current: current, Title: secret.Mask(w.Title),
		Window: r.refused.Window, Target: r.refused.Target, Fingerprint: r.refused.Evidence.Fingerprint(),
		Numbering: r.view.NumberingID(), Elements: r.numbered(ctx, steps[r.record.Next():]),
	}
	if r.resumed != nil && r.resumed.Numbering != h.Numbering {
		h.Numbering, h.Elements = r.resumed.Numbering, r.resumed.Elements
	}
	// Text that has been submitted or reformatted cannot be looked for later.
	h.Typed = list.Filter(h.Typed, func(piece typed) bool {
		there, err := r.stillTyped(ctx, piece, steps)
		return there || err != nil
	})
	h.Acted = h.Acted || len(h.Typed) < len(r.progress.Typed)
	encoded, err := json.Marshal(h)
	if err != nil {
		return err
	}
	return r.view.Guard.SaveHold(context.WithoutCancel(ctx), safety.Hold{Call: call, Approval: held.ID, Progress: encoded})
}

// numbered gives the elements that steps name by number, with selectors that work in another process.
func (r *runner) numbered(ctx context.Context, steps []step.Step) []numbers.Shown {
	var all []numbers.Shown
	for _, s := range steps {
		for _, number := range s.Elements() {
			shown, ok := r.view.Numbers().Lookup(number)
			if !ok {
				continue
			}
			if in, err := r.view.Scene(ctx, shown.Window.ID); err == nil {
				e, _ := in.Element(shown.Selector.Ref)
				shown.Selector.Context, shown.Selector.Page = in.RowText(e), in.PageRef()
			}
			all = append(all, shown)
		}
	}
	return all
}
