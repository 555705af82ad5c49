package vision

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"deskhand/internal/config"
)

const (
	testKey   = "key-for-the-mock"
	testImage = "\xff\xd8 an image"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// provider is the chat completions route as DeepSeek and GLM take it: a bearer key, the image as
// a data URL in a user message, and thinking that uses up a small budget unless it is disabled.
// It answers with the prompt.
func provider(base, model string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Model    string
			Thinking struct{ Type string }
			Messages []struct {
				Role    string
				Content []struct {
					Type, Text string
					Image      struct{ URL string } `json:"image_url"`
				}
			}
		}
		refuse := func(status int, message string) {
			reply(status, fmt.Sprintf(`{"error":{"message":%q}}`, message))(w, r)
		}
		switch err := json.NewDecoder(r.Body).Decode(&request); {
		case r.Method != http.MethodPost || r.URL.Path != base+"/chat/completions":
			refuse(http.StatusNotFound, "no such route")
		case r.Header.Get("Authorization") != "Bearer "+testKey:
			refuse(http.StatusUnauthorized, "invalid: "+r.Header.Get("Authorization"))
		case err != nil || r.Header.Get("Content-Type") != "application/json" || request.Model != model ||
			len(request.Messages) != 1 || request.Messages[0].Role != "user":
			refuse(http.StatusBadRequest, "invalid format")
		case request.Thinking.Type != "disabled":
			reply(http.StatusOK, `{"choices":[{"message":{"content":null,"reasoning_content":"Let me"},"finish_reason":"length"}]}`)(w, r)
		default:
			parts := map[string]string{}
			for _, part := range request.Messages[0].Content {
				parts[part.Type] = part.Text + part.Image.URL
			}
			if parts["image_url"] != "data:image/jpeg;base64,"+base64.StdEncoding.EncodeToString([]byte(testImage)) {
				refuse(http.StatusBadRequest, "invalid image")
				return
			}
			reply(http.StatusOK, fmt.Sprintf("\n\n"+`{"object":"chat.completion","choices":[{"index":0,"message":{"role":"assistant","content":%q}}]}`, parts["text"]))(w, r)
		}
	}
}

func describe(ctx context.Context, observers ...config.Observer) (Description, error) {
	c := config.Defaults().Vision
	c.Observers = observers
	return Describe(ctx, []byte(testImage), "the total", c)
}

func TestReadyMadeObservers(t *testing.T) {
	for _, c := range []struct{ provider, variable, base, model string }{
		{"deepseek", "DEEPSEEK_API_KEY", "", "deepseek-flash"},
		{"glm", "ZHIPUAI_API_KEY", "/api/paas/v4", "glm-4.6v-flash"},
		{"zai", "ZAI_API_KEY", "/api/paas/v4", "glm-4.6v-flash"},
	} {
		t.Setenv(c.variable, testKey)
		url := serve(t, provider(c.base, c.model)) + c.base
		for _, ending := range []string{"", "/", "/chat/completions"} {
			got, err := describe(t.Context(), config.Observer{Provider: c.provider, URL: url + ending})
			if err != nil || got.Observer != c.model || !strings.HasSuffix(got.Text, "the total") {
				t.Errorf("%s at %q: got %+v, %v", c.provider, ending, got, err)
			}
		}
	}
}

func TestKeyFileAsEditorsSaveIt(t *testing.T) {
	observer := config.Observer{Provider: "deepseek", URL: serve(t, provider("", "deepseek-flash")), KeyFile: filepath.Join(t.TempDir(), "key")}
	for text, problem := range map[string]string{
		testKey + "\n": "", "\ufeff " + testKey + "\r\n": "",
		"\xff\xfe" + strings.Join(strings.Split(testKey+"\r\n", ""), "\x00") + "\x00": "",
		"\n": "is empty", "export KEY=" + testKey: "nothing else",
	} {
		if err := os.WriteFile(observer.KeyFile, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := describe(t.Context(), observer)
		checked := CheckObservers(config.Vision{Observers: []config.Observer{observer}})
		if (err == nil) != (problem == "") || (checked == nil) != (problem == "") || !strings.Contains(fmt.Sprint(err), problem) {
			t.Errorf("%q: got %v and %v, want %q", text, err, checked, problem)
		}
	}
}

func TestEachFailureFallsToTheNextObserver(t *testing.T) {
	t.Setenv("GOOD_KEY", testKey)
	t.Setenv("WRONG_KEY", "a-secret")
	t.Setenv("UNSET_KEY", "")
	var strays atomic.Int32
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { strays.Add(1) })
	good := config.Observer{Provider: "glm", URL: serve(t, provider("", "good")), Model: "good", KeyEnv: "GOOD_KEY"}
	for reason, bad := range map[string]config.Observer{
		"UNSET_KEY is not set":             {URL: elsewhere, KeyEnv: "UNSET_KEY"},
		`HTTP 401 "invalid: Bearer <key>"`: {URL: good.URL, KeyEnv: "WRONG_KEY"},
		`HTTP 429 "slow\ndown"`:            {URL: serve(t, reply(429, `{"error":{"code":"1302","message":"slow\ndown"}}`))},
		`HTTP 502 "Bad Gateway"`:           {URL: serve(t, reply(502, "<html>"))},
		"HTTP 307":                         {URL: serve(t, http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP)},
		"not a chat completion":            {URL: serve(t, reply(200, "<html>"))},
		"has no text":                      {URL: serve(t, reply(200, `{"choices":[{"message":{"content":" "}}]}`))},
		"EOF": {URL: serve(t, func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			panic(http.ErrAbortHandler)
		})},
	} {
		bad.Model = "bad"
		if _, err := describe(t.Context(), bad); err == nil || !strings.Contains(err.Error(), "bad: ") || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want %s", err, reason)
		}
		if got, err := describe(t.Context(), bad, good, config.Observer{URL: elsewhere}); err != nil || got.Observer != "good" {
			t.Errorf("after %s: got %+v, %v", reason, got, err)
		}
	}
	if strays.Load() > 0 {
		t.Error("the image went where it should not have")
	}
	if _, err := describe(t.Context()); !errors.Is(err, ErrNoObserver) {
		t.Errorf("with none, got %v", err)
	}
}

func TestSilentObserver(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	silent := func(then func()) config.Observer {
		return config.Observer{Model: "silent", URL: serve(t, func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			then()
			<-r.Context().Done()
		})}
	}
	_, err := Describe(ctx, nil, "", config.Vision{TimeoutMs: 100, Observers: []config.Observer{silent(func() {}), silent(func() {})}})
	if strings.Count(fmt.Sprint(err), "silent: no answer in 100ms") != 2 {
		t.Errorf("got %v", err)
	}
	if _, err := describe(ctx, silent(cancel)); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled, got %v", err)
	}
}
