//go:build linux && full && wayland

package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/jpeg"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"

	"deskhand/test/desk"
)

// watchLive follows the agent's screen through a console, until a frame or a message is as wanted.
func (a *agent) watchLive() (until func(what string, done func(frame image.Image, message string) bool)) {
	t := a.t
	c := startConsole(t, a.env)
	header := http.Header{"Authorization": {"Bearer " + c.token}}
	request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, c.origin+"/api/state", nil))
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer response.Body.Close()
	var state struct{ Servers []struct{ ID string } }
	check(t, json.NewDecoder(response.Body).Decode(&state))
	//nolint:bodyclose // The socket takes over the response's body.
	socket, _, err := websocket.Dial(t.Context(), c.origin+"/api/servers/"+state.Servers[0].ID+"/screen", &websocket.DialOptions{HTTPHeader: header})
	check(t, err)
	t.Cleanup(func() { _ = socket.CloseNow() })
	socket.SetReadLimit(-1)
	return func(what string, done func(image.Image, string) bool) {
		t.Helper()
		// Only a view that has stopped takes this long.
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		for finished := false; !finished; {
			kind, message, err := socket.Read(ctx)
			if err != nil {
				t.Fatalf("waiting for %s: %v", what, err)
			}
			if kind == websocket.MessageText {
				finished = done(image.Rectangle{}, string(message))
				continue
			}
			finished = done(must(jpeg.Decode(bytes.NewReader(message))), "")
			check(t, socket.Write(ctx, websocket.MessageText, []byte("next")))
		}
	}
}

// liveViewFollows moves the agent's current window, which is pale and bare, and sees the live view show that.
func (a *agent) liveViewFollows() {
	until := a.watchLive()
	if desk.Compositor == "kde" {
		until("the reason for no frames", func(_ image.Image, message string) bool { return strings.Contains(message, "without OpenGL") })
		return
	}
	pale := func(frame image.Image, x int) bool {
		red, _, _, _ := frame.At(x, 200).RGBA()
		return red > 0xd000
	}
	for _, x := range [][2]int{{50, 800}, {800, 50}} {
		a.do("window_manage", `{"action":"move","x":%d,"y":100}`, x[0])
		until("the window in its new place", func(frame image.Image, _ string) bool { return pale(frame, x[0]+100) && !pale(frame, x[1]+100) })
	}
}
