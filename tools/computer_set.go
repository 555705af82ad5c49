package tools

import "deskhand/desktop/step"

type setArgs struct {
	Value string `json:"value" required:"true" max:"100000" help:"A number, true or false, a choice, an ISO date or time, #rrggbb, or text"`
	targetArgs
}

func (a setArgs) step() (step.Step, error) {
	target, err := a.target()
	return step.Set{Target: target, Value: a.Value}, err
}

func setAction() action {
	return defineAction[setArgs](Tool{
		Name:        "computer_set",
		Description: "Set a slider, spin button, date, time, colour, check box, radio, drop-down, field or cell, and read it back.",
	})
}
