package tools

import (
	"cmp"
	"time"

	"deskhand/desktop/step"
)

type dragArgs struct {
	FromX       *float64 `json:"from_x"`
	FromY       *float64 `json:"from_y"`
	ToX         *float64 `json:"to_x"`
	ToY         *float64 `json:"to_y"`
	FromElement *int     `json:"from_element" min:"0"`
	ToElement   *int     `json:"to_element" min:"0"`
	DurationMs  *int     `json:"duration_ms" min:"0" max:"30000" help:"Default 500"`
	inWindow
}

func (a dragArgs) step() (step.Step, error) {
	from, fromErr := targetOf(a.Window, a.FromElement, a.FromX, a.FromY)
	to, toErr := targetOf(a.Window, a.ToElement, a.ToX, a.ToY)
	duration := time.Duration(*cmp.Or(a.DurationMs, new(500))) * time.Millisecond
	return step.Drag{From: from, To: to, Duration: duration}, cmp.Or(fromErr, toErr)
}

func dragAction() action {
	return defineAction[dragArgs](Tool{Name: "computer_drag", Description: "Drag in a straight line between two points or elements."})
}
