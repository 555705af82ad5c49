//go:build linux

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"deskhand/test/desk"
)

// wirePatience is ample for one message from a server on a loaded machine.
const wirePatience = 30 * time.Second

// wire is a host that writes and reads JSON-RPC by hand, for what a client library hides.
type wire struct {
	t     *testing.T
	in    io.Writer
	lines chan string
}

// wire starts a second server with the agent's home and desktop.
func (a *agent) wire() wire {
	server := a.command("serve")
	in, out := must(server.StdinPipe()), must(server.StdoutPipe())
	check(a.t, server.Start())
	a.t.Cleanup(func() {
		_ = in.Close()
		_ = server.Wait()
	})
	w := wire{t: a.t, in: in, lines: make(chan string, 16)}
	go func() {
		for lines := bufio.NewScanner(out); lines.Scan(); {
			w.lines <- lines.Text()
		}
	}()
	return w
}

// send writes a message with these members.
func (w wire) send(members string, values ...any) {
	w.t.Helper()
	_, err := fmt.Fprintf(w.in, `{"jsonrpc":"2.0",`+members+"}\n", values...)
	check(w.t, err)
}

// next gives the next message, having checked that it holds each of the parts.
func (w wire) next(parts ...string) string {
	w.t.Helper()
	select {
	case line := <-w.lines:
		reply{t: w.t, call: "the next message", Text: line}.has(parts...)
		return line
	case <-time.After(wirePatience):
		w.t.Fatalf("no message came with %q", parts)
		return ""
	}
}

func TestAFormIsWithdrawnAndALateAnswerCounts(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	w := a.wire()
	w.send(`"id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{"elicitation":{}},"clientInfo":{"name":"wire","version":"1"}}`)
	w.next(`"id":1`)
	const call = `"id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}`
	w.send(call, 2, "screen_observe", `{"window":"probe","mode":"ax"}`)
	w.next("Delete")
	ask := func(id int) (form string) {
		w.send(call, id, "computer_click", `{"label":"Delete"}`)
		return regexp.MustCompile(`"id":("[^"]+")`).FindStringSubmatch(w.next("elicitation/create"))[1]
	}
	pending := func() string { return regexp.MustCompile(`\b[0-9a-f]{8}\b`).FindString(a.owner("approve")) }

	form := ask(3)
	a.approve(pending())
	w.next("notifications/cancelled", `"requestId":`+form)
	w.next(`"id":3`, "clicked")
	p.said("clicked Delete", 1)

	// The host gives up on the call, as it does at its time limit, and the user says yes all the same.
	form = ask(4)
	w.send(`"method":"notifications/cancelled","params":{"requestId":4}`)
	w.next("notifications/cancelled", `"requestId":`+form)
	w.send(`"id":%s,"result":{"action":"accept","content":{"allow":true}}`, form)
	desk.Eventually(t, "the late answer being recorded", func() bool { return pending() == "" })
	w.send(call, 5, "computer_click", `{"label":"Delete"}`)
	line := w.next()
	if strings.Contains(line, `"id":4`) { // a cancelled call may still be answered
		line = w.next()
	}
	reply{t: t, call: "the repeated call", Text: line}.has(`"id":5`, "clicked")
	p.said("clicked Delete", 2)
}

func TestAChangeOfToolsNamesItsSubscription(t *testing.T) {
	t.Parallel()
	a := start(t, options{Bare: true})
	w := a.wire()
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":{"name":"wire","version":"1"}}`
	const listen = `"id":%s,"method":"subscriptions/listen","params":{%s,"notifications":{"toolsListChanged":true}}`
	const named = `"io.modelcontextprotocol/subscriptionId":`
	for _, id := range []string{`"first"`, `7`} {
		w.send(listen, id, meta)
		w.next("subscriptions/acknowledged", named+id)
	}
	a.configure("toolGuard: {denyTools: [clipboard]}\n")
	w.next("tools/list_changed", named+`"first"`)
	w.next("tools/list_changed", named+`7`)

	w.send(`"method":"notifications/cancelled","params":{"requestId":"first"}`)
	w.next(`"id":"first"`)
	a.configure("toolGuard: {denyTools: [app_list]}\n")
	w.next("tools/list_changed", named+`7`)
	w.send(`"id":8,"method":"tools/list","params":{%s}`, meta)
	w.next(`"id":8`)
}
