package tools

import "deskhand/desktop"

type moveArgs struct{ targetArgs }

func (a moveArgs) step() (desktop.Step, error) {
	target, err := a.target()
	return desktop.Move{Target: target}, err
}

func moveAction() action {
	return defineAction[moveArgs](Tool{Name: "computer_move", Description: "Hover over a target."})
}
