package server

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"deskhand/desktop"
	"deskhand/internal/config"
	"deskhand/safety"
	"deskhand/tools"
)

func TestALongWaitEndsBeforeTheHostGivesUp(t *testing.T) {
	guard := safety.New(config.HomeAt(t.TempDir()), config.Defaults, safety.Options{})
	box := Toolbox{Guard: guard, Tools: tools.All(tools.Parts{Guard: guard, Desktop: desktop.New(desktop.Options{Guard: guard})})}
	synctest.Test(t, func(t *testing.T) {
		began := time.Now() // on the bubble's clock, which skips the wait
		result, err := box.Call(t.Context(), "computer_wait", json.RawMessage(`{"ms":120000}`))
		if took := time.Since(began); err != nil || took != 52*time.Second || !strings.HasPrefix(result.Text, "waited 52000 ms (clamped from 120000 ms") {
			t.Errorf("after %v: %q, %v", took, result.Text, err)
		}
	})
}
