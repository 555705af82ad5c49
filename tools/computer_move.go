package tools

import "deskhand/desktop/step"

type moveArgs struct{ targetArgs }

func (a moveArgs) step() (step.Step, error) {
	target, err := a.target()
	return step.Move{Target: target}, err
}

func moveAction() action {
	return defineAction[moveArgs](Tool{Name: "computer_move", Description: "Hover over a target."})
}
