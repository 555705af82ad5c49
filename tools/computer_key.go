package tools

import (
	"time"

	"deskhand/desktop/step"
)

type keyArgs struct {
	Key    string `json:"key" required:"true" max:"100" help:"Such as enter, f5, ctrl+shift+s, ctrl++"`
	Repeat int    `json:"repeat" min:"1" max:"200"`
	// Longer than this is a stuck key, and would use up the call's time.
	HoldMs int `json:"hold_ms" min:"0" max:"30000"`
	inWindow
}

func (a keyArgs) step() (step.Step, error) {
	chord, err := step.ParseChord(a.Key)
	return step.Key{Window: a.Window, Chord: chord, Repeat: a.Repeat, Hold: time.Duration(a.HoldMs) * time.Millisecond}, err
}

func keyAction() action {
	return defineAction[keyArgs](Tool{Name: "computer_key", Description: "Press a key or chord. cmd is super or win: off macOS, shortcuts use ctrl."})
}
