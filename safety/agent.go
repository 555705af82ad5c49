package safety

import (
	"context"
	"encoding/json"

	"deskhand/internal/agent"
)

// Agent says whose actions this guard judges. Its approvals, grants and audit records carry that name.
func (g *Guard) Agent() agent.Identity {
	if id := g.agent.Load(); id != nil {
		return *id
	}
	return agent.Identity{}
}

// AgentOf is Agent for one call, which in a named session may come from any of several clients.
func (g *Guard) AgentOf(ctx context.Context) agent.Identity {
	id := g.Agent()
	if caller := agent.CallerOf(ctx); caller.Host != "" {
		from := agent.In(caller.Host, caller.Dir)
		id.Host, id.Folder = from.Host, from.Folder
	}
	return id
}

// SetAgent may be called at any time, since a server learns its host only from the host's first message.
func (g *Guard) SetAgent(id agent.Identity) { g.agent.Store(&id) }

// encodeAgent gives the text of an agent column.
func encodeAgent(id agent.Identity) string {
	text, _ := json.Marshal(id) // it holds only text
	return string(text)
}

// decodeAgent gives nobody for the empty text of a row from an older release.
func decodeAgent(text string) (id agent.Identity) {
	_ = json.Unmarshal([]byte(text), &id)
	return id
}
