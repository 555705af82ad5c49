package console

import (
	"testing"

	"deskhand/trace"
)

func TestTracesAreListedAndDeleted(t *testing.T) {
	r := newRig(t, "{}")
	writer := trace.NewWriter(trace.Store{Home: r.home, Settings: r.Settings.Current}, r.Guard)
	_, call := writer.Begin(t.Context(), "computer_key", []byte(`{"key":"enter"}`))
	call.End(nil)
	writer.Close()

	r.send("GET /api/traces", "").want(401)
	id := decoded[traceList](r.ask("GET /api/traces", "")).Traces[0].ID
	r.ask("GET /api/traces/"+id, "").want(200, `"key":"enter"`, "trace export "+id)
	r.ask("GET /api/traces/"+id+"/pictures/none", "").want(404)
	r.ask("GET /api/traces/..%2Fsafety", "").want(404)
	r.ask("DELETE /api/traces/"+id, "").want(200)
	r.ask("DELETE /api/traces/"+id, "").want(404)
	r.ask("GET /api/traces", "").want(200, `"traces":[]`)
}
