package tools

import (
	"cmp"
	"slices"
	"time"

	"deskhand/desktop/step"
	"deskhand/internal/refusal"
)

type dragArgs struct {
	FromX       *float64  `json:"from_x"`
	FromY       *float64  `json:"from_y"`
	ToX         *float64  `json:"to_x"`
	ToY         *float64  `json:"to_y"`
	FromElement *int      `json:"from_element" min:"0"`
	ToElement   *int      `json:"to_element" min:"0"`
	DurationMs  *int      `json:"duration_ms" min:"0" max:"30000" help:"Default 500"`
	Via         []float64 `json:"via" max:"200" help:"Points on the way: x, y, x, y"`
	buttonArgs
	inWindow
}

func (a dragArgs) step() (step.Step, error) {
	from, fromErr := targetOf(a.Window, a.FromElement, a.FromX, a.FromY)
	to, toErr := targetOf(a.Window, a.ToElement, a.ToX, a.ToY)
	duration := time.Duration(*cmp.Or(a.DurationMs, new(500))) * time.Millisecond
	modifiers, err := step.ParseModifiers(a.Modifiers)
	if len(a.Via)%2 != 0 {
		return nil, refusal.New(refusal.InvalidArgument, "via needs an x and a y for each point, but has %d numbers", len(a.Via))
	}
	drag := step.Drag{From: from, To: to, Button: buttons[a.Button], Modifiers: modifiers, Duration: duration}
	for p := range slices.Chunk(a.Via, 2) {
		drag.Via = append(drag.Via, step.Point{X: p[0], Y: p[1]})
	}
	return drag, cmp.Or(fromErr, toErr, err)
}

func dragAction() action {
	return defineAction[dragArgs](Tool{Name: "computer_drag", Description: "Drag in straight lines between two points or elements."})
}
