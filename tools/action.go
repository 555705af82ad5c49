package tools

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"

	"deskhand/desktop"
	"deskhand/desktop/step"
	"deskhand/internal/refusal"
)

// actionPrefix starts the name of every tool that is also a step of a batch.
const actionPrefix = "computer_"

// action is an input tool. Its arguments make one step, alone or in a batch.
type action struct {
	Tool
	step func(arguments json.RawMessage) (step.Step, error)
}

// stepArgs are the arguments of an action.
type stepArgs interface {
	step() (step.Step, error)
}

func defineAction[Args stepArgs](t Tool) action {
	t.Schema = schemaOf(reflect.TypeFor[Args]())
	return action{Tool: t, step: func(arguments json.RawMessage) (step.Step, error) {
		args, err := decode[Args](t.Schema, arguments)
		if err != nil {
			return nil, err
		}
		return args.step()
	}}
}

func (a action) tool(d *desktop.Desktop) Tool {
	a.Check = func(arguments json.RawMessage) error {
		s, err := a.step(arguments)
		if err != nil {
			return err
		}
		return s.Check()
	}
	a.Run = func(ctx context.Context, arguments json.RawMessage) (Result, error) {
		s, err := a.step(arguments)
		if err != nil {
			return Result{}, err
		}
		return result(d.Act(ctx, s))
	}
	return a.Tool
}

func result(answer desktop.Answer, err error) (Result, error) { return Result(answer), err }

// inWindow is the argument that every action takes. Like the other shared arguments, it is
// explained once, by screen_observe or computer_click, since the list is paid for on every turn.
type inWindow struct {
	Window string `json:"window" max:"500"`
}

// targetArgs are the three ways to name a target.
type targetArgs struct {
	Element *int     `json:"element" min:"0"`
	Label   string   `json:"label" max:"500"`
	X       *float64 `json:"x"`
	Y       *float64 `json:"y"`
	inWindow
}

func (a targetArgs) target() (step.Target, error) {
	target, err := targetOf(a.Window, a.Element, a.X, a.Y)
	target.Label = strings.TrimSpace(a.Label)
	return target, err
}

func targetOf(window string, element *int, x, y *float64) (step.Target, error) {
	target := step.Target{Window: window}
	if (x == nil) != (y == nil) {
		return target, refusal.New(refusal.InvalidArgument, "a point needs both its x and its y")
	}
	if x != nil {
		target.Point = &step.Point{X: *x, Y: *y}
	}
	if element != nil {
		// Taken as absent, it would send text to whatever has the focus.
		if *element == 0 {
			return target, refusal.New(refusal.InvalidArgument, "elements are numbered from 1. Leave element out to use label, x and y, or the focus")
		}
		target.Element = *element
	}
	return target, nil
}

type deliveryArg struct {
	Delivery string `json:"delivery" enum:"foreground,background"`
}

func (a deliveryArg) background() bool { return a.Delivery == "background" }
