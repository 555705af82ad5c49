package console

import (
	"net/http"

	"deskhand/trace"
)

func (c *Console) traceRoutes(mux *http.ServeMux) {
	store := trace.Store{Home: c.Settings.Home(), Settings: c.Settings.Current}
	mux.Handle("GET /api/traces", answer(func(*http.Request) (traceList, error) {
		all, err := store.List()
		return traceList{Enabled: store.Settings().Traces.Enabled, Traces: all}, err
	}))
	mux.Handle("GET /api/traces/{id}", answer(func(r *http.Request) (tracePage, error) {
		t, err := store.Read(r.PathValue("id"))
		return tracePage{Trace: t, Export: store.Home.Command("trace export " + t.ID)}, err
	}))
	mux.HandleFunc("GET /api/traces/{id}/pictures/{step}", func(w http.ResponseWriter, r *http.Request) {
		var jpeg []byte
		t, err := store.Read(r.PathValue("id"))
		if err == nil {
			jpeg, err = store.Picture(t, r.PathValue("step"))
		}
		if err != nil {
			writeError(w, err)
			return
		}
		w.Header().Set("Content-Type", "image/jpeg")
		_, _ = w.Write(jpeg)
	})
	mux.Handle("DELETE /api/traces/{id}", answer(func(r *http.Request) (deletedTraces, error) {
		return deletedTraces{1}, store.Delete(r.PathValue("id"))
	}))
	mux.Handle("DELETE /api/traces", answer(func(*http.Request) (deletedTraces, error) {
		count, err := store.DeleteAll()
		return deletedTraces{count}, err
	}))
}

type traceList struct {
	Enabled bool            `json:"enabled"`
	Traces  []trace.Summary `json:"traces"`
}

type tracePage struct {
	trace.Trace
	// Export is the command that writes it as a page.
	Export string `json:"export"`
}

type deletedTraces struct {
	Deleted int `json:"deleted"`
}
