package routine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"deskhand/desktop/replay"
	"deskhand/internal/refusal"
	"deskhand/internal/wait"
	"deskhand/platform"
	"deskhand/tools"
	"deskhand/trace"
)

// retryPause spaces the tries at a covered target, each of which is a step in the trace.
const retryPause = time.Second

// Caller calls the tools, in this process or in a named session.
type Caller interface {
	Call(ctx context.Context, name string, arguments json.RawMessage) (tools.Result, error)
}

// Player replays routines.
type Player struct {
	Tools Caller
	// Out gets a line for each step, and the state where one differs.
	Out io.Writer
	// AwaitOwner is given the refusal of a held step, and reports whether the owner has answered.
	AwaitOwner func(ctx context.Context, held error) bool

	// window is where the last step left off.
	window platform.WindowID
}

// Stop is why a routine did not run to its end.
type Stop struct {
	// Number counts steps from 1.
	Number int
	Step   Step
	// Sent: the step was carried out, and it is its effect that is missing.
	Sent  bool
	Cause error
}

func (s *Stop) Error() string {
	return fmt.Sprintf("stopped at step %d (line %d), %s: %v", s.Number, s.Step.Line, s.Step, s.Cause)
}

func (s *Stop) Unwrap() error { return s.Cause }

// Play runs a routine from a step's number on. An error is a *Stop.
func (p *Player) Play(ctx context.Context, r Routine, from int) error {
	var unchecked []string
	for i := from - 1; i < len(r.Steps); i++ {
		s := r.Steps[i]
		query := s.query(p.window)
		if p.window == 0 && !query.NoWindow && !s.namesWindow() {
			r.inheritWindow(i, &query)
		}
		// A wait is how a file says that an effect comes late.
		s.Quiet = s.Quiet || i+1 < len(r.Steps) && r.Steps[i+1].Tool == waitTool
		mayOpen := i+1 < len(r.Steps) && (r.Steps[i+1].namesWindow() || !needsWindow(r.Steps[i+1].Tool))
		if sent, err := p.playPatiently(ctx, s, query, mayOpen || query.NoWindow); err != nil {
			stop := &Stop{Number: i + 1, Step: s, Sent: sent, Cause: refusal.From(err)}
			fmt.Fprintf(p.Out, "%d. %s: STOPPED\n%s\n%s\n", stop.Number, s, stop.Cause, p.state(ctx))
			return stop
		}
		note := "ok"
		if s.unchecked() {
			note, unchecked = "sent, unchecked", append(unchecked, strconv.Itoa(i+1))
		}
		fmt.Fprintf(p.Out, "%d. %s: %s\n", i+1, s, note)
	}
	fmt.Fprintf(p.Out, "done: %d of %d steps%s\n", len(r.Steps)-from+1, len(r.Steps), sayUnchecked(unchecked))
	return nil
}

func (s Step) path() (path []string) {
	_ = json.Unmarshal(s.Arguments["path"], &path) // most steps have none
	return path
}

func (s Step) query(previous platform.WindowID) replay.Query {
	q := replay.Query{
		Window: s.Window, Name: s.Arguments.Text("window"), Previous: previous, NoWindow: !needsWindow(s.Tool),
		Targets: s.Targets, Label: s.Arguments.Text("label"), Effects: s.Effects, Patience: s.Patience,
		Hover: s.Tool == trace.ToolPrefix+"move" || s.Tool == trace.ToolPrefix+"scroll",
	}
	if path := s.path(); len(path) > 0 && s.Target == nil {
		q.Label = path[0]
	}
	return q
}

// inheritWindow gives a replay that starts part-way the window that the steps before it name.
func (r Routine) inheritWindow(index int, q *replay.Query) {
	for _, s := range slices.Backward(r.Steps[:index]) {
		for _, e := range s.Effects {
			if title := e.Opens; title != nil && q.Window.Title == "" {
				q.Window.Title = *title
			} else if title := e.Title; title != nil && q.Window.Title == "" {
				q.Window.Title = *title
			}
		}
		if s.Tool == launchTool && q.Window.Title == "" {
			q.Name = s.Arguments.Text("name")
		} else if needsWindow(s.Tool) && s.namesWindow() {
			q.Window.App, q.AnyTitle, q.Name = s.Window.App, s.Window.App != "", s.Arguments.Text("window")
			if q.Window.Title == "" {
				q.Window.Title = s.Window.Title
			}
		} else if s.Tool != launchTool {
			continue
		}
		return
	}
}

// playPatiently waits out what is over a target, or a change to it at the last moment. Only a
// single click or a drag is tried again, since with those refusals none of it has been sent.
func (p *Player) playPatiently(ctx context.Context, s Step, q replay.Query, mayOpen bool) (sent bool, err error) {
	single := s.Tool == trace.ToolPrefix+"drag" || s.Tool == trace.ToolPrefix+"right_click" || s.Tool == trace.ToolPrefix+"click" && cmp.Or(s.Arguments.Text("count"), "1") == "1"
	for deadline := time.Now().Add(s.Patience); ; {
		if sent, err = p.play(ctx, s, q, mayOpen); !sent && s.Window.Size == "" && p.makeRoom(ctx, err) {
			sent, err = p.play(ctx, s, q, mayOpen)
		}
		passing := refusal.Is(err, refusal.Covered) || refusal.Is(err, refusal.StaleElement)
		if sent || !single || !passing || time.Now().After(deadline) || wait.Sleep(ctx, retryPause) != nil {
			return sent, err
		}
	}
}

// makeRoom maximizes the window if a target is there but cannot be scrolled to, as when a toolbar
// drops what a narrow window has no room for. It reports whether it did.
func (p *Player) makeRoom(ctx context.Context, failure error) bool {
	if !refusal.Is(failure, refusal.NotFound) || !strings.Contains(failure.Error(), "is off screen and would not come into view") {
		return false
	}
	if _, err := p.Tools.Call(ctx, "window_manage", fmt.Appendf(nil, `{"action":"maximize","window":"%d"}`, p.window)); err != nil {
		return false
	}
	fmt.Fprintln(p.Out, "(maximized the window, which had no room for the next step's target)")
	return true
}

// play does one step. sent says whether its tool's call went through.
func (p *Player) play(ctx context.Context, s Step, q replay.Query, mayOpen bool) (sent bool, err error) {
	var found replay.Found
	if err := ask(ctx, p.Tools, tools.AwaitStep, q, &found); err != nil {
		return false, err
	}
	arguments := s.withNumbers(found.Numbers)
	if !q.NoWindow {
		p.window = found.Window.ID
		arguments.SetText("window", strconv.FormatUint(uint64(p.window), 10))
	}
	// Typing that was held goes on from its place only as the same call, and a label is the same in every process.
	if s.Tool == trace.ToolPrefix+"type" && found.Label != "" {
		delete(arguments, "element")
		arguments.SetText("label", found.Label)
	}
	answer, err := p.call(ctx, s.Tool, arguments)
	if err != nil {
		return false, err
	}
	if err := s.requireChange(answer); err != nil {
		return true, err
	}
	var next platform.WindowID
	err = ask(ctx, p.Tools, tools.CheckStep, replay.Expectation{Found: found, Effects: s.Effects, MayOpen: mayOpen, ReadBack: s.checksItself(), Patience: s.Patience}, &next)
	if err == nil && (!q.NoWindow || s.Tool == launchTool) {
		p.window = next
	}
	return true, err
}

// call makes a step's call, and again for as long as the owner is at it.
func (p *Player) call(ctx context.Context, tool string, arguments trace.Arguments) (answer string, err error) {
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return "", err
	}
	for {
		result, err := p.Tools.Call(ctx, tool, encoded)
		stillAsking := tool == askTool && refusal.Is(err, refusal.Timeout) && strings.Contains(err.Error(), "stays open")
		if !stillAsking && (!refusal.Is(err, refusal.ApprovalRequired) || !p.AwaitOwner(ctx, err)) {
			return result.Text, err
		}
	}
}

func ask[Question, Answer any](ctx context.Context, c Caller, tool string, question Question, answer *Answer) error {
	encoded, err := json.Marshal(question)
	if err != nil {
		return err
	}
	result, err := c.Call(ctx, tool, encoded)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(result.Text), answer)
}

// state gives what an agent needs to take over: the window in front, as screen_observe lists it.
func (p *Player) state(ctx context.Context) string {
	result, err := p.Tools.Call(ctx, "screen_observe", nil)
	if err != nil {
		return fmt.Sprintf("(the state cannot be read: %v)", refusal.From(err))
	}
	return "The state now:\n" + result.Text
}
