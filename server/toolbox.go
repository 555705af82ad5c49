// Package server offers the tools over MCP on stdio.
package server

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"

	"deskhand/internal/config"
	"deskhand/internal/list"
	"deskhand/internal/refusal"
	"deskhand/internal/spelling"
	"deskhand/safety"
	"deskhand/tools"
	"deskhand/trace"
)

// callLimit ends a call before its host does: dsh, Codex and the TypeScript SDK give up at 60 s.
const callLimit = 55 * time.Second

// Toolbox is the tools under the owner's rules, with no protocol round them.
type Toolbox struct {
	Tools    []tools.Tool
	Guard    *safety.Guard
	Settings *config.Source
	// Unlisted are for deskhand's own commands. A host can neither see nor call them.
	Unlisted []tools.Tool
	// Traces, if set, records the calls that act.
	Traces *trace.Writer
	// Introduce, if set, hears the name of the host before each of its calls.
	Introduce func(host string)
	// Forward, if set, has a named session make and record each call that is permitted here.
	Forward func(ctx context.Context, name string, arguments json.RawMessage) (tools.Result, error)
}

// permit is the one rule for both listing and calling.
func (b Toolbox) permit(t tools.Tool) error {
	if t.Offered != nil && !t.Offered(b.Settings.Current()) {
		return refusal.New(refusal.ToolDenied, "%s is switched off in the owner's settings. Do without it, or ask the user", t.Name)
	}
	return b.Guard.CheckTool(t.Name)
}

// listed names the tools that the model may see now.
func (b Toolbox) listed() []string {
	var names []string
	for _, t := range b.Tools {
		if b.permit(t) == nil {
			names = append(names, t.Name)
		}
	}
	return names
}

// Call runs one tool. Whatever goes wrong comes back as an error that refusal.From can read.
func (b Toolbox) Call(ctx context.Context, name string, arguments json.RawMessage) (result tools.Result, err error) {
	tool, found := list.First(slices.Concat(b.Tools, b.Unlisted), func(t tools.Tool) bool { return t.Name == name })
	if !found {
		return result, refusal.New(refusal.InvalidArgument, "there is no tool %.60q; the nearest is %s", name, spelling.Nearest(name, b.listed()))
	}
	if b.Forward != nil {
		if err := b.Guard.Audit(ctx, name, func(context.Context) error { return b.permit(tool) }); err != nil {
			return result, err
		}
		return b.Forward(ctx, name, arguments)
	}
	ctx, traced := b.Traces.Begin(ctx, name, arguments)
	err = b.Guard.Audit(ctx, name, func(ctx context.Context) (err error) {
		result, err = b.run(ctx, tool, arguments)
		return err
	})
	traced.End(err)
	return result, err
}

func (b Toolbox) run(ctx context.Context, t tools.Tool, arguments json.RawMessage) (result tools.Result, err error) {
	if err := b.permit(t); err != nil {
		return result, err
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a tool panicked", "tool", t.Name, "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("%s failed through a bug in deskhand, which its log describes. Observe to see where things stand", t.Name)
		}
	}()
	return t.Run(ctx, arguments)
}
