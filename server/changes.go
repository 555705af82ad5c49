package server

import (
	"context"
	"io"
	"slices"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"deskhand/internal/config"
)

// listeners are those who are told when the list of tools changes. Before protocol 2026-07-28 that
// is any host that has initialised. From then on a host has to subscribe, and each notice must name
// its subscription, which mcp-go's stdio server does not do.
type listeners struct {
	mu            sync.Mutex
	initialised   bool
	subscriptions []*subscription
}

type subscription struct {
	id      mcp.RequestId
	session mcpserver.ClientSession
}

// announceChanges tells the host when the settings change the list of tools.
func announceChanges(ctx context.Context, box Toolbox, hooks *mcpserver.Hooks, out io.Writer) {
	l := &listeners{}
	hooks.AddAfterInitialize(func(context.Context, any, *mcp.InitializeRequest, *mcp.InitializeResult) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.initialised = true
	})
	hooks.AddBeforeSubscriptionsListen(l.subscribe)
	known := box.listed()
	box.Settings.Watch(ctx, func(_, _ config.Settings) {
		l.mu.Lock()
		defer l.mu.Unlock()
		now := box.listed()
		if slices.Equal(now, known) {
			return
		}
		known = now
		if l.initialised {
			send(out, "", mcp.MethodNotificationToolsListChanged, struct{}{})
		}
		for _, s := range l.subscriptions {
			// This is the queue that carries the acknowledgement, which has to come first.
			select {
			case s.session.NotificationChannel() <- s.notice():
			case <-ctx.Done():
			}
		}
	})
}

// subscribe keeps a subscription for as long as its request lasts.
func (l *listeners) subscribe(ctx context.Context, id any, request *mcp.SubscriptionsListenRequest) {
	if !request.Params.Notifications.ToolsListChanged {
		return
	}
	s := &subscription{id: mcp.NewRequestId(id), session: mcpserver.ClientSessionFromContext(ctx)}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.subscriptions = append(l.subscriptions, s)
	context.AfterFunc(ctx, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.subscriptions = slices.DeleteFunc(l.subscriptions, func(other *subscription) bool { return other == s })
	})
}

func (s *subscription) notice() mcp.JSONRPCNotification {
	return mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION, Notification: mcp.Notification{
		Method: mcp.MethodNotificationToolsListChanged,
		Params: mcp.NotificationParams{Meta: map[string]any{mcp.MetaKeySubscriptionID: s.id}},
	}}
}
