package tools

import (
	"cmp"

	"deskhand/desktop/step"
)

type scrollArgs struct {
	Direction step.Direction `json:"direction" enum:"up,down,left,right" help:"Default down"`
	Amount    int            `json:"amount" min:"1" max:"200" help:"Wheel notches, default 3"`
	modifiersArg
	targetArgs
}

func (a scrollArgs) step() (step.Step, error) {
	target, err := a.target()
	modifiers, modifiersErr := step.ParseModifiers(a.Modifiers)
	return step.Scroll{Target: target, Direction: cmp.Or(a.Direction, "down"), Amount: cmp.Or(a.Amount, 3), Modifiers: modifiers}, cmp.Or(err, modifiersErr)
}

func scrollAction() action {
	return defineAction[scrollArgs](Tool{
		Name:        "computer_scroll",
		Description: "Scroll over a target, or the main pane. Actions scroll to their own target.",
	})
}
