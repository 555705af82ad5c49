package tools

import (
	"context"

	"deskhand/desktop"
)

type appListArgs struct {
	Installed bool `json:"installed" help:"Also what app_launch can start"`
}

func appListTool(d *desktop.Desktop) Tool {
	return define(Tool{
		Name:        "app_list",
		Description: "List open windows: id, pid, place.",
		ReadOnly:    true,
	}, func(ctx context.Context, args appListArgs) (Result, error) {
		return result(d.Apps(ctx, args.Installed))
	})
}
