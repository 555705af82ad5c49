package tools

import "deskhand/desktop/step"

type typeArgs struct {
	// The limit is some thirty pages: more is a file, not typing.
	Text string `json:"text" required:"true" max:"100000"`
	targetArgs
	Replace bool `json:"replace" help:"Replace the field's content"`
	Submit  bool `json:"submit" help:"Press Enter afterwards"`
	deliveryArg
}

func (a typeArgs) step() (step.Step, error) {
	target, err := a.target()
	return step.Type{Target: target, Text: a.Text, Replace: a.Replace, Submit: a.Submit, Background: a.background()}, err
}

func typeAction() action {
	return defineAction[typeArgs](Tool{
		Name: "computer_type",
		Description: "Type any Unicode text into a field or cell (no click needed), or at the focus if no target is given, and read it back. " +
			`Outside an editor, \t and \n press Tab and Enter. Password fields are refused.`,
	})
}
