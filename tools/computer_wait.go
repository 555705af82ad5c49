package tools

import (
	"time"

	"deskhand/desktop/step"
)

const (
	usualPause = time.Second
	// usualPatience is what a slow page takes to load.
	usualPatience = 10 * time.Second
	// longestAsked keeps the arithmetic in range; the call's own limit clamps far below it.
	longestAsked = 24 * time.Hour
)

type waitArgs struct {
	Ms   float64 `json:"ms" min:"0" help:"Default 1000; with text or gone a limit, default 10000. Up to 50 s"`
	Text string  `json:"text" max:"500"`
	Gone string  `json:"gone" max:"500"`
	inWindow
}

func (a waitArgs) step() (step.Step, error) {
	wait := step.Wait{Window: a.Window, Text: a.Text, Gone: a.Gone, Duration: usualPause}
	if a.Ms > 0 {
		wait.Duration = time.Duration(min(a.Ms*float64(time.Millisecond), float64(longestAsked)))
	} else if a.Text != "" || a.Gone != "" {
		wait.Duration = usualPatience
	}
	return wait, nil
}

func waitAction() action {
	return defineAction[waitArgs](Tool{
		Name:        "computer_wait",
		Description: "Wait until text shows, until the text in gone has gone, or for ms. Only for slow work.",
		ReadOnly:    true,
	})
}
