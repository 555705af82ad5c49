package tools

import (
	"cmp"

	"deskhand/desktop"
)

type scrollArgs struct {
	Direction desktop.Direction `json:"direction" enum:"up,down,left,right" help:"Default down"`
	Amount    int               `json:"amount" min:"1" max:"200" help:"Wheel notches, default 3"`
	targetArgs
}

func (a scrollArgs) step() (desktop.Step, error) {
	target, err := a.target()
	return desktop.Scroll{Target: target, Direction: cmp.Or(a.Direction, "down"), Amount: cmp.Or(a.Amount, 3)}, err
}

func scrollAction() action {
	return defineAction[scrollArgs](Tool{
		Name:        "computer_scroll",
		Description: "Scroll over a target, or the main pane. Not needed to reach an element: actions scroll to it.",
	})
}
