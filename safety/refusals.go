package safety

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"

	"deskhand/internal/refusal"
)

// ownersRefusals come from the owner's rules, and not from a slip of the model's.
var ownersRefusals = []refusal.Code{refusal.Stopped, refusal.ToolDenied, refusal.AppNotAllowed, refusal.PasswordField}

// toolVerbs gives the verb of each tool that has just one.
var toolVerbs = map[string]Verb{
	"computer_click": Click, "computer_move": Hover, "computer_drag": Drag, "computer_scroll": Scroll,
	"computer_key": Key, "computer_type": Type, "app_launch": Launch, "python": RunPython,
}

// refusalLogged is the context key of a flag, which is set once a call's refusal is in the audit log.
type refusalLogged struct{}

// Audit runs a tool's call. The owner's rules can refuse it before there is an action to judge,
// as the stop switch does. Audit logs such a refusal, so that the owner sees what was tried.
func (g *Guard) Audit(ctx context.Context, tool string, call func(context.Context) error) error {
	var logged atomic.Bool
	refused := call(context.WithValue(ctx, refusalLogged{}, &logged))
	if refused == nil || logged.Load() || !slices.Contains(ownersRefusals, refusal.From(refused).Code) {
		return refused
	}
	entry := Entry{Action: "call " + tool, Agent: g.AgentOf(ctx)}
	if verb, known := toolVerbs[tool]; known {
		entry.Verb, entry.Action = verb, strings.ReplaceAll(string(verb), "_", " ")
	}
	entry.refuse(refused)
	err := g.update(context.WithoutCancel(ctx), func(t *transaction) error {
		entry.Time = t.now
		return t.log(&entry)
	})
	if err != nil {
		slog.Warn("cannot write an audit record", "error", err)
	}
	return refused
}

// noteRefusal tells Audit that an entry of the call under way says why it was refused.
func noteRefusal(ctx context.Context, e Entry) {
	if logged, audited := ctx.Value(refusalLogged{}).(*atomic.Bool); audited && slices.Contains(ownersRefusals, e.Code) {
		logged.Store(true)
	}
}
