package tools

import (
	"cmp"

	"deskhand/desktop/step"
	"deskhand/platform"
)

// pressArgs are what the three click tools share.
type pressArgs struct {
	targetArgs
	buttonArgs
	deliveryArg
}

type buttonArgs struct {
	Button string `json:"button" enum:"left,middle,right"`
	modifiersArg
}

type modifiersArg struct {
	Modifiers []string `json:"modifiers" max:"4"`
}

var buttons = map[string]platform.MouseButton{"left": platform.LeftButton, "middle": platform.MiddleButton, "right": platform.RightButton}

func (a pressArgs) click(usualButton string, count int) (step.Step, error) {
	target, err := a.target()
	if err != nil {
		return nil, err
	}
	modifiers, err := step.ParseModifiers(a.Modifiers)
	return step.Click{
		Target: target, Button: buttons[cmp.Or(a.Button, usualButton)], Count: count,
		Modifiers: modifiers, Background: a.background(),
	}, err
}

type clickArgs struct {
	pressArgs
	Count int `json:"count" min:"1" max:"3"`
}

func (a clickArgs) step() (step.Step, error) { return a.click("left", a.Count) }

func clickAction() action {
	return defineAction[clickArgs](Tool{
		Name: "computer_click",
		Description: "Click a target 1 to 3 times. In all tools a target is element (its number), label (its name, or a unique part), or x and y; " +
			"modifiers are ctrl, shift, alt, super; background leaves pointer and focus alone. " +
			"Actions need a recent screen_observe or app_launch, wait for the app, and answer with what changed (+ new, - gone, ~ changed): do not observe again. " +
			"A window that opens is listed and made current.",
	})
}

type doubleClickArgs struct{ pressArgs }

func (a doubleClickArgs) step() (step.Step, error) { return a.click("left", 2) }

func doubleClickAction() action {
	return defineAction[doubleClickArgs](Tool{Name: "computer_double_click", Description: "Double-click a target."})
}

type rightClickArgs struct{ pressArgs }

func (a rightClickArgs) step() (step.Step, error) { return a.click("right", 1) }

func rightClickAction() action {
	return defineAction[rightClickArgs](Tool{Name: "computer_right_click", Description: "Right-click a target and list the menu."})
}
