package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"deskhand/internal/agent"
	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/safety"
	"deskhand/safety/secret"
)

const (
	// pythonTime ends a run before the 60 s at which dsh gives up on a call.
	pythonTime = 50 * time.Second
	// pythonOutputHalf is kept from each end of the output, where the first results and the
	// traceback are. Together they stay under the 40 kB of any answer.
	pythonOutputHalf = 15_000
	// pythonDrainTime is how long output is awaited after Python exits, since a process
	// that it left behind holds the pipe open.
	pythonDrainTime = 500 * time.Millisecond
	// pythonStopCheck makes `deskhand stop` feel immediate.
	pythonStopCheck = 50 * time.Millisecond
)

type pythonArgs struct {
	Code      string `json:"code" required:"true" min:"1" max:"200000"`
	TimeoutMs int    `json:"timeout_ms" min:"1" max:"50000" help:"Default and most: 50000"`
}

func pythonTool(guard *safety.Guard) Tool {
	return define(Tool{
		Name:        "python",
		Description: "Run Python 3 code in a new process and return what it prints. Variables and background processes do not outlive the call. No stdin or display.",
		Offered:     func(s config.Settings) bool { return s.PythonOnly.ProvideTool },
	}, func(ctx context.Context, args pythonArgs) (Result, error) {
		action := safety.Action{Verb: safety.RunPython, TextLength: utf8.RuneCountInString(args.Code)}
		if err := guard.Authorize(ctx, action); err != nil {
			return Result{}, err
		}
		guard.Secrets().Remember()
		limit := cmp.Or(time.Duration(args.TimeoutMs)*time.Millisecond, pythonTime)
		ctx, cancel := context.WithTimeoutCause(ctx, limit, refusal.New(refusal.Timeout, "Python was ended after %v. Split the work into shorter runs", limit))
		defer cancel()
		ctx, halt := context.WithCancelCause(ctx)
		go haltWhenStopped(ctx, guard, halt)

		text, err := runPython(ctx, args.Code)
		var outcome safety.Outcome
		if err != nil {
			outcome.Code = refusal.From(err).Code
		}
		guard.Record(ctx, action, outcome)
		return Result{Text: text}, err
	})
}

func haltWhenStopped(ctx context.Context, guard *safety.Guard, halt context.CancelCauseFunc) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pythonStopCheck):
			if err := guard.Stopped(ctx); err != nil {
				halt(err)
			}
		}
	}
}

// runPython gives the output. Code that fails is a result too, as it would be in a shell.
func runPython(ctx context.Context, code string) (string, error) {
	var output pythonOutput
	cmd := exec.CommandContext(ctx, pythonProgram, "-X", "utf8", "-u", "-")
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, pythonDrainTime
	cmd.Dir = agent.CallerOf(ctx).Dir
	// The inherited display may be the owner's real one, which no guard would cover.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "DISPLAY" || name == "WAYLAND_DISPLAY"
	})
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return "", err
	}
	endGroup, err := startInGroup(cmd)
	if err != nil {
		return "", refusal.New(refusal.Unavailable, "cannot start Python: %v. Ask the user to install Python 3, with %s on the PATH", cmp.Or(context.Cause(ctx), err), pythonProgram)
	}
	// Python reads all of the code before it runs any. If it dies first, Wait says so.
	_, _ = io.WriteString(stdin, code)
	_ = stdin.Close()
	err = cmd.Wait()
	endGroup()

	text := output.String()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return cmp.Or(text, "(no output)"), nil
	case ctx.Err() != nil:
		why := refusal.From(context.Cause(ctx))
		return "", refusal.New(why.Code, "%s. Its output so far:\n%s", why.Message, cmp.Or(text, "(none)"))
	}
	return strings.TrimSpace(fmt.Sprintf("Python failed (%v)\n%s", err, text)), nil
}

// pythonOutput keeps the two ends of what is written to it.
type pythonOutput struct {
	head, tail []byte
	dropped    int
}

func (o *pythonOutput) Write(data []byte) (int, error) {
	room := min(len(data), pythonOutputHalf-len(o.head))
	o.head = append(o.head, data[:room]...)
	o.tail = append(o.tail, data[room:]...)
	if extra := len(o.tail) - pythonOutputHalf; extra > 0 {
		o.tail, o.dropped = o.tail[extra:], o.dropped+extra
	}
	return len(data), nil
}

func (o *pythonOutput) String() string {
	gap := ""
	if o.dropped > 0 {
		gap = fmt.Sprintf("\n[%d bytes left out; print less, or write to a file]\n", o.dropped)
	}
	return secret.Mask(strings.ToValidUTF8(string(o.head)+gap+string(o.tail), "?"))
}
