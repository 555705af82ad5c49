package console

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"deskhand/internal/control"
)

// These streams are WebSockets because a browser allows only six HTTP connections to a host:
// a few open tabs would use them up, and then Stop would hang.

const (
	// statePoll finds what hooks and the command line have changed. A server's changes come at once.
	statePoll = time.Second
	// stateRest merges the events of a fast batch into a few updates.
	stateRest = 50 * time.Millisecond
)

// updates sends the state now, and again whenever it differs, until the page goes. A message
// from the page makes it look at once.
func (c *Console) updates(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered.
	}
	defer func() { _ = socket.CloseNow() }()
	ctx, changed := readSignals(r.Context(), socket)

	var followed sync.Map
	var sent []byte
	for ctx.Err() == nil {
		servers, _ := control.List(c.Settings.Home()) // the state reports a failure
		for _, server := range servers {
			if _, already := followed.LoadOrStore(server.ID, true); !already {
				go func() {
					defer followed.Delete(server.ID)
					_ = server.WatchEvents(ctx, func(control.Event) error { signal(changed); return nil })
				}()
			}
		}
		text, err := json.Marshal(c.state(ctx))
		if err == nil && !bytes.Equal(text, sent) {
			sent, err = text, socket.Write(ctx, websocket.MessageText, text)
		}
		if err != nil {
			return
		}
		time.Sleep(stateRest)
		select {
		case <-changed:
		case <-time.After(statePoll):
		case <-ctx.Done():
		}
	}
}

// relay answers a route with a socket between the page and the server that the route names.
func (c *Console) relay(carry func(context.Context, *websocket.Conn, control.Registration)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		server, err := c.server(r)
		if err != nil {
			writeError(w, err)
			return
		}
		socket, err := websocket.Accept(w, r, nil)
		if err != nil {
			return // Accept has answered.
		}
		defer func() { _ = socket.CloseNow() }()
		carry(r.Context(), socket, server)
	}
}

// screen relays a server's screen: frames as binary messages, the rest as JSON. The page
// answers each frame, and gets the next only then, so that frames never queue up.
func screen(ctx context.Context, socket *websocket.Conn, server control.Registration) {
	ctx, ready := readSignals(ctx, socket)
	signal(ready)

	_ = server.WatchScreen(ctx, func(view control.View) error {
		if view.Frame == nil {
			return wsjson.Write(ctx, socket, view)
		}
		select {
		case <-ready:
		case <-ctx.Done():
		}
		return socket.Write(ctx, websocket.MessageBinary, view.Frame)
	})
}

// readSignals turns whatever the page sends into a signal. The context ends when the page goes.
func readSignals(ctx context.Context, socket *websocket.Conn) (context.Context, chan struct{}) {
	ctx, cancel := context.WithCancel(ctx)
	signals := make(chan struct{}, 1)
	go func() {
		defer cancel()
		for {
			if _, _, err := socket.Read(ctx); err != nil {
				return
			}
			signal(signals)
		}
	}()
	return ctx, signals
}

func signal(signals chan<- struct{}) {
	select {
	case signals <- struct{}{}:
	default:
	}
}
