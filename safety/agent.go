package safety

import "deskhand/internal/agent"

// Agent says whose actions this guard judges. Its approvals, grants and audit records carry that name.
func (g *Guard) Agent() agent.Identity {
	if id := g.agent.Load(); id != nil {
		return *id
	}
	return agent.Identity{}
}

// SetAgent may be called at any time, since a server learns its host only from the host's first message.
func (g *Guard) SetAgent(id agent.Identity) { g.agent.Store(&id) }
