package tools

import "deskhand/desktop/step"

type menuArgs struct {
	Path    []string `json:"path" required:"true" min:"1" max:"8" help:"Such as [\"File\", \"Save As\"], or a drop-down's label and the choice"`
	Element int      `json:"element" min:"1" help:"Drop-down or menu button to start from"`
	inWindow
}

func (a menuArgs) step() (step.Step, error) {
	return step.Menu{Window: a.Window, Element: a.Element, Path: a.Path}, nil
}

func menuAction() action {
	return defineAction[menuArgs](Tool{Name: "computer_menu", Description: "Pick a menu item or a drop-down's choice."})
}
