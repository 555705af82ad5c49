package tools

import (
	"context"

	"deskhand/desktop"
)

type readArgs struct {
	Element int `json:"element" min:"1" help:"Default: the window's main content"`
	pageArg
	inWindow
}

type pageArg struct {
	Page int `json:"page" min:"1" max:"1000" help:"From 1"`
}

func (a pageArg) page() int { return max(a.Page, 1) }

func readTool(d *desktop.Desktop) Tool {
	return define(Tool{
		Name:        "screen_read",
		Description: `Read the full text of a field, document, table or window, off screen too. Each line of it starts with "| ".`,
		ReadOnly:    true,
	}, func(ctx context.Context, args readArgs) (Result, error) {
		return result(d.Read(ctx, args.Window, args.Element, args.page()))
	})
}
