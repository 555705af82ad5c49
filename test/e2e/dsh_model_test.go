//go:build linux && full

package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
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

// model stands in for DeepSeek's chat API, on loopback. The test is its mind: each request
// waits until the test has looked at it and chosen the answer.
type model struct {
	t        *testing.T
	url      string
	requests chan *prompt
	calls    int
	// tokens is the size that the model reports for each prompt.
	tokens atomic.Int64
	// last is the request that waits for an answer.
	last *prompt
}

// prompt is what the model is given for one step.
type prompt struct {
	Messages []struct {
		Role    string
		Content content
	}
	Tools []struct{ Function struct{ Name string } }

	answer chan string
}

// content is a string, or a list of text and image parts.
type content struct {
	text  string
	image []byte
}

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct {
		Text  string
		Image struct{ URL string } `json:"image_url"`
	}
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, &c.text)
	}
	for _, part := range parts {
		c.text += part.Text
		if _, encoded, ok := strings.Cut(part.Image.URL, ";base64,"); ok {
			c.image = must(base64.StdEncoding.DecodeString(encoded))
		}
	}
	return nil
}

func startModel(t *testing.T) *model {
	m := &model{t: t, requests: make(chan *prompt, 8)}
	m.tokens.Store(100)
	routes := http.NewServeMux()
	routes.HandleFunc("POST /chat/completions", func(w http.ResponseWriter, r *http.Request) {
		p := &prompt{answer: make(chan string, 1)}
		if err := json.NewDecoder(r.Body).Decode(p); err != nil {
			t.Errorf("dsh sent the model: %v", err)
		}
		if len(p.Tools) == 0 || r.Header.Get("x-deepseek-harness-compact") != "" { // dsh wants a title, or a summary
			p.answer <- finalAnswer("A scripted task")
		} else {
			m.requests <- p
		}
		select {
		case choice := <-p.answer:
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprintf(w, "data: {\"choices\":[%s],\"usage\":{\"prompt_tokens\":%d,\"completion_tokens\":10}}\n\ndata: [DONE]\n\n", choice, m.tokens.Load())
		case <-t.Context().Done():
		}
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func finalAnswer(text string) string {
	return `{"index":0,"delta":{"content":` + js(text) + `},"finish_reason":"stop"}`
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
	for _, message := range m.last.Messages[1:] {
		if message.Role == "assistant" {
			news.Text, news.JPEG = "", nil
			continue
		}
		news.Text += message.Content.text + "\n"
		news.JPEG = append(news.JPEG, message.Content.image...)
	}
	m.t.Logf("the model reads:\n%.1500s", news.Text)
	return news
}

// begin answers with a tool call, whose arguments are JSON with fmt's verbs in it.
func (m *model) begin(tool, arguments string, values ...any) {
	m.calls++
	m.last.answer <- fmt.Sprintf(
		`{"index":0,"delta":{"tool_calls":[{"index":0,"id":"call_%d","type":"function","function":{"name":%s,"arguments":%s}}]},"finish_reason":"tool_calls"}`,
		m.calls, js(tool), js(fmt.Sprintf(arguments, values...)))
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

func (m *model) finish(text string) { m.last.answer <- finalAnswer(text) }

func (m *model) systemPrompt() reply {
	return reply{t: m.t, call: "the system prompt", Text: m.last.Messages[0].Content.text}
}

func (m *model) sees(tool string) bool {
	return slices.ContainsFunc(m.last.Tools, func(t struct{ Function struct{ Name string } }) bool { return t.Function.Name == tool })
}

// idleUntil takes harmless steps until done holds for what one of them brings.
func (m *model) idleUntil(what string, done func(news reply) bool) {
	m.t.Helper()
	desk.Eventually(m.t, what, func() bool {
		return done(m.call("todo_write", `{"todos":[{"content":"wait %d","status":"in_progress"}]}`, m.calls))
	})
}
