package tools

import (
	"context"
	"strings"

	"deskhand/internal/refusal"
	"deskhand/safety"
)

type guardCheckArgs struct {
	Tool string `json:"tool" required:"true" min:"1" max:"256" help:"Such as bash or mcp__server__tool"`
}

func guardCheckTool(guard *safety.Guard) Tool {
	return define(Tool{
		Name:        "guard_check",
		Description: "Say whether the owner's rules allow a tool.",
		ReadOnly:    true,
	}, func(_ context.Context, args guardCheckArgs) (Result, error) {
		name := strings.TrimSpace(args.Tool)
		if err := guard.CheckTool(name); err != nil {
			return Result{Text: "denied: " + refusal.From(err).Message}, nil
		}
		return Result{Text: "allowed: no rule names " + name}, nil
	})
}
