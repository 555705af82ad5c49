//go:build linux && full

package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"deskhand/test/desk"
)

// modelPatience covers dsh's boot on a loaded machine.
const modelPatience = time.Minute

// subtask is the task of every subagent.
const subtask = "do the subtask"

// model stands in for DeepSeek's API, on loopback: Messages for dsh 0.2, and chat completions for 0.1.
// Each request waits until the test has looked at it and chosen the answer.
type model struct {
	t        *testing.T
	url      string
	requests chan *prompt
	// subtasks are the requests of a subagent, which may come while its parent's wait.
	subtasks chan *prompt
	calls    int
	// tokens is the size that the model reports for each prompt.
	tokens atomic.Int64
	// last is the request that waits for an answer.
	last *prompt
}

// prompt is what the model is given for one step.
type prompt struct {
	System   content
	Messages []struct {
		Role    string
		Content content
	}
	Tools []offeredTool

	answer chan turn
}

// task is what the model was told before it first spoke.
func (p *prompt) task() (text string) {
	for _, message := range p.Messages {
		if message.Role == "assistant" {
			break
		}
		text += message.Content.text
	}
	return text
}

type offeredTool struct {
	Name     string
	Function struct{ Name string }
}

// turn is the model's answer: a call of a tool, or else text.
type turn struct{ id, tool, arguments, text string }

// content is a string, or a list of text, image and tool-result parts.
type content struct {
	text  string
	image []byte
}

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct {
		Text    string
		Content content
		Source  struct{ Data []byte }
		Image   struct{ URL string } `json:"image_url"`
	}
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, &c.text)
	}
	for _, part := range parts {
		_, encoded, _ := strings.Cut(part.Image.URL, ";base64,")
		c.text += part.Text + part.Content.text + "\n"
		c.image = slices.Concat(c.image, part.Content.image, part.Source.Data, must(base64.StdEncoding.DecodeString(encoded)))
	}
	return nil
}

func startModel(t *testing.T) *model {
	m := &model{t: t, requests: make(chan *prompt, 8), subtasks: make(chan *prompt, 8)}
	m.tokens.Store(100)
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/messages", m.serve(writeMessage))
	routes.HandleFunc("POST /chat/completions", m.serve(writeCompletion))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// This is also dsh's proxy, which passes nothing on.
		if r.Method == http.MethodConnect || r.URL.IsAbs() {
			t.Errorf("dsh tried to reach %s", r.Host)
			http.Error(w, "no network", http.StatusForbidden)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *model) serve(write func(w io.Writer, answer turn, tokens int64)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		p := &prompt{answer: make(chan turn, 1)}
		if err := json.NewDecoder(r.Body).Decode(p); err != nil {
			m.t.Errorf("dsh sent the model: %v", err)
		}
		switch {
		case len(p.Tools) == 0 || r.Header.Get("x-deepseek-harness-compact") != "": // dsh wants a title, or a summary
			p.answer <- turn{text: "A scripted task"}
		case strings.Contains(p.task(), subtask):
			m.subtasks <- p
		default:
			m.requests <- p
		}
		select {
		case answer := <-p.answer:
			w.Header().Set("Content-Type", "text/event-stream")
			write(w, answer, m.tokens.Load())
		case <-m.t.Context().Done():
		}
	}
}

func writeMessage(w io.Writer, answer turn, tokens int64) {
	event := func(kind, members string, values ...any) {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, fmt.Sprintf(members, values...))
	}
	block, delta, stop := `"type":"text","text":""`, `"type":"text_delta","text":`+js(answer.text), "end_turn"
	if answer.tool != "" {
		block = fmt.Sprintf(`"type":"tool_use","id":%q,"name":%q,"input":{}`, answer.id, answer.tool)
		delta, stop = `"type":"input_json_delta","partial_json":`+js(answer.arguments), "tool_use"
	}
	event("message_start", `,"message":{"role":"assistant","usage":{"input_tokens":%d,"output_tokens":0}}`, tokens)
	event("content_block_start", `,"index":0,"content_block":{%s}`, block)
	event("content_block_delta", `,"index":0,"delta":{%s}`, delta)
	event("content_block_stop", `,"index":0`)
	event("message_delta", `,"delta":{"stop_reason":%q},"usage":{"output_tokens":10}`, stop)
	event("message_stop", "")
}

func writeCompletion(w io.Writer, answer turn, tokens int64) {
	delta, stop := `"content":`+js(answer.text), "stop"
	if answer.tool != "" {
		delta = fmt.Sprintf(`"tool_calls":[{"index":0,"id":%q,"type":"function","function":{"name":%q,"arguments":%s}}]`, answer.id, answer.tool, js(answer.arguments))
		stop = "tool_calls"
	}
	fmt.Fprintf(w, `data: {"choices":[{"index":0,"delta":{%s},"finish_reason":%q}],"usage":{"prompt_tokens":%d,"completion_tokens":10}}`, delta, stop, tokens)
	fmt.Fprint(w, "\n\ndata: [DONE]\n\n")
}

// listen waits for the next request, and gives what is new in it since the model last spoke.
func (m *model) listen() reply {
	m.t.Helper()
	select {
	case m.last = <-m.requests:
	case <-time.After(modelPatience):
		m.t.Fatal("dsh never called the model")
	}
	news := reply{t: m.t, call: "the model's next step"}
	for _, message := range m.last.Messages {
		if message.Role == "system" {
			continue
		}
		if message.Role == "assistant" {
			news.Text, news.JPEG = "", nil
			continue
		}
		news.Text += message.Content.text + "\n"
		news.JPEG = append(news.JPEG, message.Content.image...)
	}
	m.t.Logf("the model reads:\n%.800s", news.Text)
	return news
}

// begin answers with a tool call, whose arguments are JSON with fmt's verbs in it.
func (m *model) begin(tool, arguments string, values ...any) {
	m.calls++
	m.last.answer <- turn{id: fmt.Sprint("call_", m.calls), tool: tool, arguments: fmt.Sprintf(arguments, values...)}
}

// call makes a tool call and gives what the model reads next.
func (m *model) call(tool, arguments string, values ...any) reply {
	m.t.Helper()
	m.begin(tool, arguments, values...)
	return m.listen()
}

func (m *model) bash(command string) reply {
	m.t.Helper()
	return m.call("bash", `{"command":%s,"description":"run it"}`, js(command))
}

// delegate starts a subagent, lets work play its part, and returns once the parent has its answer.
func (m *model) delegate(work func(subagent *model)) {
	m.t.Helper()
	const answer = "the subtask is done"
	m.begin("subagent", `{"description":"help","prompt":%q}`, subtask)
	subagent := &model{t: m.t, requests: m.subtasks}
	work(subagent)
	subagent.finish(answer)
	hasAnswer := func(news reply) bool { return strings.Contains(news.Text, answer) }
	if !hasAnswer(m.listen()) {
		m.idleUntil("the subagent's answer", hasAnswer)
	}
}

func (m *model) finish(text string) { m.last.answer <- turn{text: text} }

// systemPrompt gives the latest, since dsh adds a changed one to the history.
func (m *model) systemPrompt() reply {
	text := m.last.System.text
	for _, message := range m.last.Messages {
		if message.Role == "system" && strings.TrimSpace(message.Content.text) != "" {
			text = message.Content.text
		}
	}
	return reply{t: m.t, call: "the system prompt", Text: text}
}

func (m *model) sees(tool string) bool {
	return slices.ContainsFunc(m.last.Tools, func(t offeredTool) bool { return t.Name == tool || t.Function.Name == tool })
}

// idleUntil takes harmless steps until done holds for what one of them brings.
func (m *model) idleUntil(what string, done func(news reply) bool) {
	m.t.Helper()
	desk.Eventually(m.t, what, func() bool {
		return done(m.call("todo_write", `{"todos":[{"content":"wait %d","status":"in_progress"}]}`, m.calls))
	})
}
