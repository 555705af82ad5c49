package console

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"deskhand/internal/control"
	"deskhand/internal/list"
	"deskhand/internal/wait"
)

const (
	// maxInput is room for pasting a long document.
	maxInput = 4 << 20
	// pingInterval finds a page whose connection died without a word, as behind a tunnel, so that no button stays down.
	pingInterval = 2 * time.Second
	// pongLimit allows for a slow link that is busy with frames.
	pongLimit = 8 * time.Second
	// handBackLimit covers a desktop whose clipboard is held by a frozen application.
	handBackLimit = 15 * time.Second
)

// server gives the running server that a route names.
func (c *Console) server(r *http.Request) (control.Registration, error) {
	servers, err := control.List(c.Settings.Home())
	server, found := list.First(servers, func(s control.Registration) bool { return s.ID == r.PathValue("id") })
	if err == nil && !found {
		err = failf(http.StatusNotFound, "no such server is running; the state lists those that are")
	}
	return server, err
}

// takeOver relays the owner's input to a server, and keeps none of it.
func takeOver(ctx context.Context, socket *websocket.Conn, server control.Registration) {
	socket.SetReadLimit(maxInput)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		defer cancel()
		for wait.Sleep(ctx, pingInterval) == nil && answersPing(ctx, socket) {
			continue
		}
	}()
	err := server.TakeOver(ctx,
		func() (input control.Input, err error) { err = wsjson.Read(ctx, socket, &input); return input, err },
		func(notice control.Notice) error { return wsjson.Write(ctx, socket, notice) })
	if err == nil {
		_ = socket.Close(websocket.StatusNormalClosure, "")
	}
}

func answersPing(ctx context.Context, socket *websocket.Conn) bool {
	ctx, cancel := context.WithTimeout(ctx, pongLimit)
	defer cancel()
	return socket.Ping(ctx) == nil
}

type handBackBody struct {
	Decline bool `json:"decline"`
}

func (c *Console) handBack(r *http.Request, body handBackBody) (state, error) {
	server, err := c.server(r)
	if err != nil {
		return state{}, err
	}
	if !server.Taken && server.Request.ID == "" {
		return state{}, failf(http.StatusNotFound, "the agent has the desktop already, and is not waiting for you")
	}
	ctx, cancel := context.WithTimeout(r.Context(), handBackLimit)
	defer cancel()
	if err := server.HandBack(ctx, body.Decline); err != nil {
		return state{}, err
	}
	return c.state(r.Context()), nil
}
