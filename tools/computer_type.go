package tools

import (
	"strings"

	"deskhand/desktop/step"
	"deskhand/internal/refusal"
)

type typeArgs struct {
	// The limit is some thirty pages: more is a file, not typing.
	Text   *string `json:"text" max:"100000"`
	Secret string  `json:"secret" max:"100" help:"A stored secret's name, in place of text"`
	targetArgs
	Replace bool `json:"replace" help:"Replace the field's content"`
	Submit  bool `json:"submit" help:"Press Enter afterwards"`
	deliveryArg
}

func (a typeArgs) step() (step.Step, error) {
	target, err := a.target()
	s := step.Type{Target: target, Secret: strings.TrimSpace(a.Secret), Replace: a.Replace, Submit: a.Submit, Background: a.background()}
	if a.Text != nil {
		s.Text = *a.Text
	} else if s.Secret == "" {
		return nil, refusal.New(refusal.InvalidArgument, "text is required, or else secret")
	}
	return s, err
}

func typeAction() action {
	return defineAction[typeArgs](Tool{
		Name: "computer_type",
		Description: "Type any Unicode text into a field or cell (no click needed), or at the focus if no target is given, and read it back. " +
			`Outside an editor, \t and \n press Tab and Enter. A password field takes only a secret.`,
	})
}
