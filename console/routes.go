package console

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

//go:embed web
var web embed.FS

func (c *Console) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", serveFile)
	mux.HandleFunc("GET /{file}", serveFile)

	mux.Handle("GET /api/state", answer(func(r *http.Request) (state, error) { return c.state(r.Context()), nil }))
	mux.HandleFunc("GET /api/health", c.health)
	mux.HandleFunc("GET /api/updates", c.updates)
	mux.HandleFunc("GET /api/servers/{id}/screen", c.relay(screen))
	mux.HandleFunc("GET /api/servers/{id}/take-over", c.relay(takeOver))
	mux.Handle("POST /api/servers/{id}/hand-back", answerBody(c.handBack))

	mux.Handle("POST /api/stop", answer(c.stop))
	mux.Handle("POST /api/resume", answer(c.resume))
	mux.Handle("POST /api/approvals/{id}", answerBody(c.decide))
	mux.HandleFunc("GET /api/approvals/{id}/picture", c.picture)
	mux.Handle("POST /api/grants/{id}/revoke", answer(c.revoke))

	mux.Handle("GET /api/settings", answer(c.settings))
	mux.Handle("POST /api/settings", answerBody(c.saveSettings))

	mux.Handle("GET /api/explain", answer(c.explain))
	mux.Handle("POST /api/action", answerBody(c.actOnItem))
	mux.Handle("POST /api/dry-run", answerBody(c.dryRun))
	mux.Handle("POST /api/outcome", answerBody(c.recordOutcome))
	mux.Handle("GET /api/outcomes", answer(c.outcomes))
	mux.Handle("DELETE /api/outcomes", answer(c.deleteOutcomes))
	mux.Handle("GET /api/supervisor", answer(c.supervisor))
	c.traceRoutes(mux)
	return mux
}

func serveFile(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(r.PathValue("file"), "index.html")
	content, err := web.ReadFile("web/" + name)
	if err != nil {
		writeError(w, failf(http.StatusNotFound, "no such file; the page is at / and the routes are under /api"))
		return
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

// answer makes a route of a function whose result is sent as JSON.
func answer[Result any](route func(*http.Request) (Result, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		result, err := route(r)
		if err != nil {
			writeError(w, err)
			return
		}
		writeJSON(w, http.StatusOK, result)
	}
}

// answerBody is answer for a route that takes a JSON body.
func answerBody[Body, Result any](route func(*http.Request, Body) (Result, error)) http.HandlerFunc {
	return answer(func(r *http.Request) (none Result, err error) {
		text, err := io.ReadAll(r.Body)
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return none, failf(http.StatusRequestEntityTooLarge, "the body is over %d kB; send less at a time", maxBody>>10)
		}
		if err != nil {
			return none, err
		}
		var body Body
		if err := decode(text, &body); err != nil {
			return none, err
		}
		return route(r, body)
	})
}

// decode lays JSON over what into already holds. A misspelt key is an error, not a silent no-op.
func decode[T any](text []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return &failure{status: http.StatusBadRequest, Message: wrong.Field + " cannot be " + wrong.Value, Key: wrong.Field}
	}
	// A rule's site checks itself as it is decoded, and does not know its key.
	if site, ok := errors.AsType[*config.ValueError](err); ok {
		return &failure{status: http.StatusBadRequest, Message: site.Error(), Key: "computerUse.rules", Value: site.Value}
	}
	if err == nil && !json.Valid(text) {
		err = errors.New("something follows it")
	}
	if err != nil {
		return failf(http.StatusBadRequest, "expected one JSON object with this route's keys: %v", err)
	}
	return nil
}

func writeJSON[Result any](w http.ResponseWriter, status int, result Result) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(result)
}

// failure is an error with its HTTP status, and the body of every refused request.
type failure struct {
	status  int
	Message string `json:"error"`
	// Key is the dotted key of a value that cannot be used, and Value the text at fault where that may be told.
	Key   string `json:"key,omitempty"`
	Value string `json:"value,omitempty"`
}

func (f *failure) Error() string { return f.Message }

func failf(status int, format string, args ...any) error {
	return &failure{status: status, Message: fmt.Sprintf(format, args...)}
}

func writeError(w http.ResponseWriter, err error) {
	f, ok := errors.AsType[*failure](err)
	if !ok {
		f = &failure{status: statusOf(err), Message: refusal.From(err).Message}
	}
	writeJSON(w, f.status, f)
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, config.ErrConflict):
		return http.StatusConflict
	case errors.Is(err, config.ErrInvalid), refusal.Is(err, refusal.InvalidArgument):
		return http.StatusBadRequest
	case refusal.Is(err, refusal.NotFound):
		return http.StatusNotFound
	default:
		return http.StatusServiceUnavailable
	}
}
