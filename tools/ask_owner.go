package tools

import (
	"context"
	"strings"

	"deskhand/desktop"
	"deskhand/internal/refusal"
)

type askOwnerArgs struct {
	// The limit is a short paragraph, which fits a notification.
	Message string `json:"message" required:"true" max:"500"`
}

func askOwnerTool(d *desktop.Desktop) Tool {
	return define(Tool{
		Name:        "ask_owner",
		Description: "Ask the owner to do something on the desktop, such as a login or CAPTCHA. Waits until they hand it back, and says what changed.",
	}, func(ctx context.Context, args askOwnerArgs) (Result, error) {
		message := strings.TrimSpace(args.Message)
		if message == "" {
			return Result{}, refusal.New(refusal.InvalidArgument, "message is empty. Say what the owner should do, and where")
		}
		return result(d.AskOwner(ctx, message))
	})
}
