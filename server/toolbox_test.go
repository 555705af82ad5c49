package server

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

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

// The model pays for the list on every turn.
func TestTheToolListIsShort(t *testing.T) {
	var list mcp.ListToolsResult
	for _, tool := range tools.All(tools.Parts{}) {
		described, err := describe(tool)
		if err != nil {
			t.Fatal(err)
		}
		if tool.Offered == nil || tool.Offered(config.Defaults()) {
			list.Tools = append(list.Tools, described)
		}
	}
	wire, err := json.Marshal(list)
	if t.Logf("%d tools in %d bytes", len(list.Tools), len(wire)); err != nil || len(wire) >= 15_000 {
		t.Errorf("the list must stay under 15 kB (%v)", err)
	}
}
