package tools

import (
	"context"

	"deskhand/desktop"
	"deskhand/internal/refusal"
)

type clipboardArgs struct {
	Action string  `json:"action" enum:"read,write" help:"Default: write if text is given"`
	Text   *string `json:"text" max:"1000000"`
	pageArg
}

func clipboardTool(d *desktop.Desktop) Tool {
	return define(Tool{
		Name:        "clipboard",
		Description: "Read or write the clipboard's text.",
	}, func(ctx context.Context, args clipboardArgs) (Result, error) {
		switch {
		case args.Action == "read" || args.Action == "" && args.Text == nil:
			return result(d.ReadClipboard(ctx, args.page()))
		case args.Text == nil:
			return Result{}, refusal.New(refusal.InvalidArgument, "write needs text")
		default:
			return result(d.WriteClipboard(ctx, *args.Text))
		}
	})
}
