package server

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// formPrefix starts the id of each form's request, and tells its answer from other messages.
const formPrefix = "deskhand-form-"

// forms shows forms in a host that speaks a protocol from before 2026-07-28. mcp-go can do
// that too, but it hides the request's id, so a form could never be withdrawn.
type forms struct {
	out io.Writer

	mu     sync.Mutex
	lastID int
	open   map[string]chan *mcp.ElicitationResult
}

// form is a question that the host has been sent.
type form struct {
	// answer gives the host's answer once, or nil if the host reported an error.
	answer <-chan *mcp.ElicitationResult
	// withdraw asks the host to take the form down. An answer is still delivered until forget.
	withdraw func(reason string)
	forget   func()
}

type outgoing[P any] struct {
	JSONRPC string `json:"jsonrpc"`
	ID      string `json:"id,omitempty"`
	Method  string `json:"method"`
	Params  P      `json:"params"`
}

// send writes a request, or with no id a notification. A write that fails ends the server.
func send[P any](out io.Writer, id, method string, params P) {
	_ = json.NewEncoder(out).Encode(outgoing[P]{mcp.JSONRPC_VERSION, id, method, params})
}

func (f *forms) show(question mcp.ElicitationParams) form {
	answer := make(chan *mcp.ElicitationResult, 1)
	f.mu.Lock()
	f.lastID++
	id := fmt.Sprint(formPrefix, f.lastID)
	f.open[id] = answer
	f.mu.Unlock()
	send(f.out, id, string(mcp.MethodElicitationCreate), question)
	return form{
		answer: answer,
		withdraw: func(reason string) {
			send(f.out, "", "notifications/cancelled", struct {
				RequestID string `json:"requestId"`
				Reason    string `json:"reason"`
			}{id, reason})
		},
		forget: func() { f.take(id) },
	}
}

// take closes a form, and gives the channel for its answer if it was open.
func (f *forms) take(id string) chan<- *mcp.ElicitationResult {
	f.mu.Lock()
	defer f.mu.Unlock()
	answer := f.open[id]
	delete(f.open, id)
	return answer
}

// divert takes the answers to forms out of the host's messages, and gives the rest.
func (f *forms) divert(ctx context.Context, in io.Reader) io.Reader {
	rest, passOn := io.Pipe()
	context.AfterFunc(ctx, func() { _ = rest.Close() })
	go func() {
		lines := bufio.NewReader(in)
		for {
			line, err := lines.ReadBytes('\n')
			if !f.deliver(line) {
				_, _ = passOn.Write(line) // fails only once the server has ended
			}
			if err != nil {
				_ = passOn.CloseWithError(err)
				return
			}
		}
	}()
	return rest
}

// deliver reports whether a message is the answer to a form, open or forgotten.
func (f *forms) deliver(line []byte) bool {
	var message struct {
		ID     string          `json:"id"`
		Method string          `json:"method"`
		Result json.RawMessage `json:"result"`
	}
	if json.Unmarshal(line, &message) != nil || message.Method != "" || !strings.HasPrefix(message.ID, formPrefix) {
		return false
	}
	var result *mcp.ElicitationResult
	if json.Unmarshal(message.Result, &result) != nil {
		result = nil
	}
	if answer := f.take(message.ID); answer != nil {
		answer <- result
	}
	return true
}
