package console

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"deskhand/attention"
	"deskhand/internal/config"
	"deskhand/safety"
)

// rig is a console on loopback, with the real guard and supervisor.
type rig struct {
	*Console
	t      *testing.T
	home   config.Home
	origin string
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRig(t *testing.T, settings string) *rig {
	home := config.HomeAt(t.TempDir())
	check(t, os.WriteFile(home.SettingsFile, []byte(settings), 0o600))
	return rigAt(t, home, 0)
}

func rigAt(t *testing.T, home config.Home, embedIn int) *rig {
	source, err := config.Open(home)
	check(t, err)
	guard := safety.New(home, source.Current, safety.Options{})
	supervisor := attention.New(home, source.Current, attention.Options{Sinks: func(config.Attention) []attention.Sink { return nil }})
	c, err := Listen(Options{
		Settings: source, Guard: guard, Supervisor: supervisor, Version: "1.2.3", EmbedIn: embedIn,
		OwnTools: []safety.ToolInfo{{Name: "clipboard", Description: "Read or write text"}},
	})
	check(t, err)
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- c.Serve(ctx) }()
	t.Cleanup(func() {
		stop()
		check(t, <-served)
		check(t, guard.Close())
		check(t, supervisor.Close())
	})
	return &rig{Console: c, t: t, home: home, origin: "http://" + c.listener.Addr().String()}
}

type response struct {
	t      *testing.T
	what   string
	status int
	header http.Header
	body   string
}

// send makes a request such as "GET /", with headers such as "Host: x", and follows no redirect.
func (r *rig) send(request, body string, headers ...string) response {
	r.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	req, err := http.NewRequestWithContext(r.t.Context(), method, r.origin+path, strings.NewReader(body))
	check(r.t, err)
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			req.Host = value
		} else {
			req.Header.Set(name, value)
		}
	}
	got, err := http.DefaultTransport.RoundTrip(req)
	check(r.t, err)
	defer got.Body.Close()
	text, err := io.ReadAll(got.Body)
	check(r.t, err)
	if strings.Contains(string(text), r.keys.token) {
		r.t.Errorf("%s answers with the token", request)
	}
	return response{t: r.t, what: fmt.Sprintf("%s %.24q", request, headers), status: got.StatusCode, header: got.Header, body: string(text)}
}

func (r *rig) bearer() string { return "Authorization: Bearer " + r.keys.token }

// ask is send as the owner's script.
func (r *rig) ask(request, body string) response {
	r.t.Helper()
	return r.send(request, body, r.bearer())
}

func (r response) want(status int, parts ...string) response {
	r.t.Helper()
	if r.status != status {
		r.t.Errorf("%s: status %d, want %d: %.300s", r.what, r.status, status, r.body)
	}
	for _, part := range parts {
		if !strings.Contains(r.body, part) {
			r.t.Errorf("%s: no %s in %.2000s", r.what, part, r.body)
		}
	}
	return r
}

func decoded[T any](r response) (value T) {
	r.t.Helper()
	check(r.t, json.Unmarshal([]byte(r.want(http.StatusOK).body), &value))
	return value
}
