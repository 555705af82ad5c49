package server

import (
	"context"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"deskhand/internal/agent"
)

// clientName is what the host calls itself: in each request from protocol 2026-07-28 on, and before that once.
func clientName(ctx context.Context) string {
	if info := mcpserver.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientInfo != nil {
		return info.ClientInfo.Name
	}
	if session, ok := mcpserver.ClientSessionFromContext(ctx).(mcpserver.SessionWithClientInfo); ok {
		return session.GetClientInfo().Name
	}
	return ""
}

func (b Toolbox) introduce(client string) {
	if b.Introduce != nil && client != "" {
		b.Introduce(agent.HostOf(client))
	}
}
