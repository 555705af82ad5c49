package control

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
)

// WatchScreen passes on the server's screen until ctx ends, the server goes or receive fails,
// and says which. The server captures no faster than receive takes the frames.
func (r Registration) WatchScreen(ctx context.Context, receive func(View) error) error {
	return follow(ctx, r, screenTopic, receive)
}

// WatchEvents passes on the server's events, as WatchScreen does its screen.
func (r Registration) WatchEvents(ctx context.Context, receive func(Event) error) error {
	return follow(ctx, r, eventsTopic, receive)
}

func follow[T any](ctx context.Context, r Registration, wanted topic, receive func(T) error) error {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", r.Socket)
	if err != nil {
		return fmt.Errorf("cannot reach server %d: %w", r.PID, err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	err = json.NewEncoder(conn).Encode(wanted)
	for in := json.NewDecoder(conn); err == nil; {
		var message T
		if err = in.Decode(&message); err == nil {
			if err := receive(message); err != nil {
				return err
			}
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("lost server %d: %w", r.PID, err)
}
