package tools

import "deskhand/desktop/step"

type selectArgs struct {
	Text       string    `json:"text" required:"true" max:"5000"`
	Occurrence int       `json:"occurrence" min:"1" help:"From 1, if it stands more than once"`
	Caret      step.Side `json:"caret" enum:"before,after" help:"Place the caret instead"`
	targetArgs
}

func (a selectArgs) step() (step.Step, error) {
	target, err := a.target()
	return step.Select{Target: target, Text: a.Text, Occurrence: a.Occurrence, Caret: a.Caret}, err
}

func selectAction() action {
	return defineAction[selectArgs](Tool{Name: "computer_select", Description: "Select text by its words, off screen too. The target is optional."})
}
