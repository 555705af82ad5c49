//go:build linux && hosts

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

// hostPatience covers a host's start on a loaded machine.
const hostPatience = time.Minute

// dialect is a model API. Each function gives the JSON events of one streamed answer.
type dialect struct {
	route string
	// call asks for a tool. One of deskhand's is named without the host's prefix.
	call func(id, tool, arguments string, ours bool) []string
	say  func(text string) []string
}

var anthropicMessages = dialect{
	route: "POST /v1/messages",
	call: func(id, tool, arguments string, ours bool) []string {
		if ours {
			tool = "mcp__deskhand__" + tool
		}
		return anthropicAnswer("tool_use", fmt.Sprintf(`{"type":"tool_use","id":%s,"name":%s,"input":{}}`, js(id), js(tool)),
			`{"type":"input_json_delta","partial_json":`+js(arguments)+`}`)
	},
	say: func(text string) []string {
		return anthropicAnswer("end_turn", `{"type":"text","text":""}`, `{"type":"text_delta","text":`+js(text)+`}`)
	},
}

func anthropicAnswer(stop, block, delta string) []string {
	return []string{
		fmt.Sprintf(`{"type":"message_start","message":{"id":"msg_%d","role":"assistant","model":"scripted","content":[],"usage":{"input_tokens":100,"output_tokens":1}}}`, time.Now().UnixNano()),
		`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
		`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":10}}`,
		`{"type":"message_stop"}`,
	}
}

var openAIResponses = dialect{
	route: "POST /responses",
	call: func(id, tool, arguments string, ours bool) []string {
		namespace := ""
		if ours {
			namespace = `"namespace":"mcp__deskhand",`
		}
		return openAIAnswer(fmt.Sprintf(`{"type":"function_call","call_id":%s,%s"name":%s,"arguments":%s}`, js(id), namespace, js(tool), js(arguments)))
	},
	say: func(text string) []string {
		return openAIAnswer(`{"type":"message","role":"assistant","content":[{"type":"output_text","text":` + js(text) + `}]}`)
	},
}

func openAIAnswer(item string) []string {
	return []string{`{"type":"response.output_item.done","item":` + item + `}`, `{"type":"response.completed","response":{"id":"r"}}`}
}

// hostModel stands in for a model's API, on loopback. Each request waits for the test's answer.
type hostModel struct {
	dialect
	t        *testing.T
	url      string
	requests chan string
	answers  chan []string
	calls    int
}

func startHostModel(t *testing.T, d dialect) *hostModel {
	m := &hostModel{dialect: d, t: t, requests: make(chan string, 8), answers: make(chan []string, 1)}
	routes := http.NewServeMux()
	routes.HandleFunc(d.route, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a host that hangs up gets an answer that nobody reads
		var request struct{ Tools, Messages, Input json.RawMessage }
		_ = json.Unmarshal(body, &request)
		events := d.say("A scripted task") // without tools, the host wants a title
		if len(request.Tools) > len("[]") {
			m.requests <- string(request.Messages) + string(request.Input)
			select {
			case events = <-m.answers:
			case <-t.Context().Done():
			}
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range events {
			var head struct{ Type string }
			_ = json.Unmarshal([]byte(event), &head)
			fmt.Fprintf(w, "event: %s\ndata: %s\n\n", head.Type, event)
		}
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *hostModel) callID() string { return fmt.Sprintf("call_%03d", m.calls) }

// listen waits for the next request, and gives its JSON from the model's last call on.
func (m *hostModel) listen() reply {
	m.t.Helper()
	select {
	case conversation := <-m.requests:
		news := conversation[max(0, strings.Index(conversation, m.callID())):]
		m.t.Logf("the model reads:\n%.1500s", news)
		return reply{t: m.t, call: "the model's next step", Text: news}
	case <-time.After(hostPatience):
		m.t.Fatal("the host never called the model")
		return reply{}
	}
}

// use calls a tool and gives what the model reads next.
func (m *hostModel) use(tool, arguments string, ours bool) reply {
	m.t.Helper()
	m.calls++
	m.answers <- m.call(m.callID(), tool, arguments, ours)
	return m.listen()
}
