package tools

import (
	"context"
	"image"
	"strings"

	"deskhand/desktop"
	"deskhand/desktop/step"
)

// The bounds are X11's, the narrowest of the three systems.
type windowArgs struct {
	Action string `json:"action" required:"true" enum:"focus,move,resize,minimize,maximize,restore,close,minimise,maximise"`
	inWindow
	X      *int `json:"x" min:"-32000" max:"32000"`
	Y      *int `json:"y" min:"-32000" max:"32000"`
	Width  *int `json:"width" min:"1" max:"32000"`
	Height *int `json:"height" min:"1" max:"32000"`
}

func (a windowArgs) manage() step.Manage {
	return step.Manage{
		Window: a.Window, Action: step.Arrangement(strings.Replace(a.Action, "mise", "mize", 1)),
		Place: pair(a.X, a.Y), Size: pair(a.Width, a.Height),
	}
}

func (a windowArgs) check() error { return a.manage().Check() }

func windowTool(d *desktop.Desktop) Tool {
	return define(Tool{
		Name:        "window_manage",
		Description: "Arrange or close a window. In screen pixels, as in app_list.",
	}, func(ctx context.Context, args windowArgs) (Result, error) {
		return result(d.Act(ctx, args.manage()))
	})
}

func pair(x, y *int) *image.Point {
	if x == nil || y == nil {
		return nil
	}
	return &image.Point{X: *x, Y: *y}
}
