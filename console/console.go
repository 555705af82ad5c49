// Package console is the owner's web page and the JSON routes behind it, on loopback only.
//
// Every request passes gate.go, then one route of routes.go. The page itself is in web/,
// as plain ES modules that start at main.js.
package console

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"deskhand/attention"
	"deskhand/internal/config"
	"deskhand/internal/control"
	"deskhand/safety"
)

// readLimit is ample on loopback, and frees a connection whose client has hung in mid-request.
const readLimit = 30 * time.Second

// Options are what a Console is made from.
type Options struct {
	Settings   *config.Source
	Guard      *safety.Guard
	Supervisor *attention.Supervisor
	// OwnTools are deskhand's tools, for the roster.
	OwnTools []safety.ToolInfo
	Version  string
	// Port is where to listen. Zero takes the one used last time, or else a free one.
	Port int
	// EmbedIn is the loopback port of the one page that may show the console in a frame, or zero.
	EmbedIn int
}

// Console is one listening console.
type Console struct {
	Options
	listener net.Listener
	keys     keys
}

// Listen takes the port. Requests wait until Serve.
func Listen(options Options) (*Console, error) {
	home := options.Settings.Home()
	listener, err := listen(home, options.Port)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --port, or leave it out to take a free one", err)
	}
	options.Port = listener.Addr().(*net.TCPAddr).Port
	if err := control.RememberConsolePort(home, uint16(options.Port)); err != nil {
		slog.Warn("the next console will have another address", "error", err)
	}
	return &Console{Options: options, listener: listener, keys: newKeys(home)}, nil
}

// listen prefers the ports of earlier consoles, where open pages, bookmarks and alerts' links look for this one.
func listen(home config.Home, port int) (net.Listener, error) {
	const address = "127.0.0.1:%d"
	if port == 0 {
		for _, earlier := range control.ConsolePorts(home) {
			if listener, err := net.Listen("tcp4", fmt.Sprintf(address, earlier)); err == nil {
				return listener, nil
			}
		}
	}
	return net.Listen("tcp4", fmt.Sprintf(address, port))
}

// Link signs a browser in. It holds the token: show it to the owner, and never log it.
func (c *Console) Link() string {
	return fmt.Sprintf("http://%s/?token=%s", c.listener.Addr(), c.keys.token)
}

// Serve answers requests until ctx ends.
func (c *Console) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler:     c.gate(c.routes()),
		ReadTimeout: readLimit,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(c.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
