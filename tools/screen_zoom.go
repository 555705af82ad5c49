package tools

import (
	"cmp"
	"context"
	"strconv"

	"deskhand/desktop"
	"deskhand/desktop/step"
)

type zoomArgs struct {
	Element  int      `json:"element" min:"1"`
	X1       float64  `json:"x1"`
	Y1       float64  `json:"y1"`
	X2       *float64 `json:"x2"`
	Y2       *float64 `json:"y2"`
	WindowID int      `json:"window_id" min:"0"`
	PID      int      `json:"pid" min:"0"`
	inWindow
}

func zoomTool(d *desktop.Desktop) Tool {
	return define(Tool{
		Name:        "screen_zoom",
		Description: "See an element or region at full resolution. Clicks keep the window's coordinates.",
		ReadOnly:    true,
	}, func(ctx context.Context, args zoomArgs) (Result, error) {
		if id := cmp.Or(args.WindowID, args.PID); id != 0 {
			args.Window = strconv.Itoa(id)
		}
		return result(d.Zoom(ctx, desktop.Region{
			Window: args.Window, Element: args.Element,
			From: step.Point{X: args.X1, Y: args.Y1}, ToX: args.X2, ToY: args.Y2,
		}))
	})
}
