package tools

import (
	"cmp"
	"context"
	"strings"

	"deskhand/desktop"
	"deskhand/desktop/step"
	"deskhand/internal/refusal"
)

type appLaunchArgs struct {
	Name               string `json:"name" max:"500" help:"Not a command line"`
	BundleID           string `json:"bundle_id" max:"500" help:"Or its id"`
	Open               string `json:"open" max:"8000" help:"One file or URL"`
	BringToFront       bool   `json:"bring_to_front"`
	CreatesNewInstance bool   `json:"creates_new_instance"`
}

func (a appLaunchArgs) name() string {
	return cmp.Or(strings.TrimSpace(a.BundleID), strings.TrimSpace(a.Name))
}

func (a appLaunchArgs) check() error {
	if a.name() == "" {
		return refusal.New(refusal.InvalidArgument, "give name or bundle_id. app_list with installed shows them")
	}
	return nil
}

func appLaunchTool(d *desktop.Desktop) Tool {
	return define(Tool{
		Name:        "app_launch",
		Description: "Start an installed app and observe its window.",
	}, func(ctx context.Context, args appLaunchArgs) (Result, error) {
		return result(d.Launch(ctx, step.Launch{Name: args.name(), Open: args.Open, Front: args.BringToFront, NewInstance: args.CreatesNewInstance}))
	})
}
