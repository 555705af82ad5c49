package trace

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"deskhand/internal/refusal"
	"deskhand/safety"
	"deskhand/safety/secret"
)

// The tools that are named here.
const (
	batchTool = ToolPrefix + "batch"
	waitTool  = ToolPrefix + "wait"
	// PythonTool is recorded without its code, and so cannot be replayed.
	PythonTool = "python"
)

// Acts reports whether a tool's calls are steps. Those that only look are not.
func Acts(tool string) bool {
	return strings.HasPrefix(tool, ToolPrefix) || slices.Contains([]string{"app_launch", "window_manage", "clipboard", "ask_owner", PythonTool}, tool)
}

// maxMessage is a refusal's cause and next step, in characters.
const maxMessage = 400

// Call is one tool call that is being traced. It travels in the call's context, so that the
// desktop can say what each step met. A nil Call records nothing.
type Call struct {
	writer    *Writer
	tool      string
	arguments Arguments
	// added: a step has been recorded. stopped: it was one that failed.
	added, stopped bool
	// trace and step are the ids of the last one.
	trace, step string
}

type callKey struct{}

// Begin starts tracing a call, if its tool acts and traces are switched on.
func (w *Writer) Begin(ctx context.Context, tool string, arguments json.RawMessage) (context.Context, *Call) {
	if w == nil || !Acts(tool) || !w.store.Settings().Traces.Enabled {
		return ctx, nil
	}
	c := &Call{writer: w, tool: tool}
	_ = json.Unmarshal(arguments, &c.arguments) // the tool will say what is wrong with them
	return context.WithValue(ctx, callKey{}, c), c
}

// CallOf gives the call that is being traced, or nil.
func CallOf(ctx context.Context) *Call {
	c, _ := ctx.Value(callKey{}).(*Call)
	return c
}

// Step begins the record of the call's step at an index, with its tool and arguments.
func (c *Call) Step(index int) Step {
	s := Step{Time: time.Now(), Tool: c.tool, Arguments: maps.Clone(c.arguments)}
	var steps []Arguments
	if c.tool == batchTool && json.Unmarshal(c.arguments["steps"], &steps) == nil && index < len(steps) {
		s.Tool, s.Arguments = ToolPrefix+steps[index].Text("action"), steps[index]
		delete(s.Arguments, "action")
		if window := c.arguments["window"]; index == 0 && s.Arguments.Text("window") == "" && window != nil {
			s.Arguments["window"] = window
		}
	}
	maps.DeleteFunc(s.Arguments, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	return s
}

// Add records a step that ended with err. Unless it gives nil, its result must be called once,
// with the step's picture or with nil.
func (c *Call) Add(s Step, err error) (illustrate func(Develop)) {
	if c.added, c.stopped = true, err != nil; err != nil {
		s.stop(err)
	}
	s.redact()
	id, err := c.writer.add(&s)
	if c.writer.failed(err); err != nil {
		return nil
	}
	c.trace, c.step = id, s.ID
	return c.writer.expectPicture(id, s.ID)
}

// Correct replaces the effects of the call's last step with those that were seen some time after it.
func (c *Call) Correct(effects []Effect, after time.Duration) {
	w := c.writer
	w.mu.Lock()
	defer w.mu.Unlock()
	if c.trace == "" || !w.store.Settings().Traces.Enabled {
		return
	}
	if err := w.appendLines(c.trace, 0, line{Late: &Step{ID: c.step, Effects: effects, LateMs: after.Milliseconds()}}); !errors.Is(err, fs.ErrNotExist) {
		w.failed(err)
	}
}

// End records a call that came to no step of its own, as when it was refused at the door.
func (c *Call) End(err error) {
	if c == nil || c.stopped || c.added && err == nil {
		return
	}
	s := Step{Time: time.Now(), Tool: c.tool, Verdict: safety.VerdictAllowed, Outcome: NotSent}
	if c.tool != batchTool || err == nil {
		s = c.Step(0)
		s.Verdict, s.Outcome = safety.VerdictAllowed, NotSent
	}
	if err == nil {
		s.Outcome = Done
	}
	if illustrate := c.Add(s, err); illustrate != nil {
		illustrate(nil)
	}
}

// guardCodes are the refusals that are a verdict, rather than a failure.
var guardCodes = []refusal.Code{refusal.AppNotAllowed, refusal.PasswordField, refusal.ApprovalDenied, refusal.ToolDenied, refusal.Stopped}

func (s *Step) stop(err error) {
	refused := refusal.From(err)
	// What follows the first line is a window's state, or a form's values.
	first, _, _ := strings.Cut(refused.Message, "\n")
	s.Code, s.Message = refused.Code, first
	if held, ok := errors.AsType[*safety.Held](err); ok {
		s.Verdict = safety.VerdictHeld
		s.Message, _, _ = strings.Cut(held.Prompt, "\n")
	} else if slices.Contains(guardCodes, s.Code) {
		s.Verdict = safety.VerdictRefused
	}
}

// redact takes out what a trace must not hold. Text that did not go in may be the password that
// was refused, so only its length stays.
func (s *Step) redact() {
	for name, value := range s.Arguments {
		text := s.Arguments.Text(name)
		entered := name == "text" && s.Tool != waitTool || name == "value"
		character := name == "key" && utf8.RuneCountInString(strings.TrimPrefix(strings.ToLower(text), "shift+")) == 1
		switch {
		case name == "code", !s.Worked() && (entered || character):
			s.TextLength = utf8.RuneCountInString(text)
			delete(s.Arguments, name)
		case s.Code == refusal.InvalidArgument, s.Tool == batchTool: // anything may stand under any name
			delete(s.Arguments, name)
		case name == "open":
			s.Arguments.SetText(name, secret.MaskAddress(text))
		case value[0] == '"':
			s.Arguments.SetText(name, secret.Mask(text))
		case secret.Mask(text) != text:
			s.Arguments.SetText(name, secret.Token.Mark())
		}
	}
	if s.Code == refusal.InvalidArgument { // it ends by quoting the argument
		s.Message, _, _ = strings.Cut(s.Message, ", not ")
	}
	s.Message = shorten(secret.Mask(s.Message), maxMessage)
}
