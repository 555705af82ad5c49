package console

import (
	"net/http"

	"deskhand/safety"
)

// The routes that stop, resume, decide and revoke answer with the state after the change.

func (c *Console) stop(r *http.Request) (state, error) {
	err := c.Guard.Stop(r.Context())
	return c.state(r.Context()), err
}

func (c *Console) resume(r *http.Request) (state, error) {
	err := c.Guard.Resume(r.Context())
	return c.state(r.Context()), err
}

type decision struct {
	Allow *bool        `json:"allow"`
	Scope safety.Scope `json:"scope"`
}

func (c *Console) decide(r *http.Request, d decision) (state, error) {
	if d.Allow == nil {
		return state{}, failf(http.StatusBadRequest, `say {"allow": true} or {"allow": false}`)
	}
	err := c.Guard.Answer(r.Context(), r.PathValue("id"), *d.Allow, d.Scope, "console")
	return c.state(r.Context()), err
}

func (c *Console) revoke(r *http.Request) (state, error) {
	err := c.Guard.Revoke(r.Context(), r.PathValue("id"), "console")
	return c.state(r.Context()), err
}

func (c *Console) picture(w http.ResponseWriter, r *http.Request) {
	jpeg, err := c.Guard.Picture(r.Context(), r.PathValue("id"))
	if err != nil {
		writeError(w, err)
		return
	}
	w.Header().Set("Content-Type", "image/jpeg")
	_, _ = w.Write(jpeg)
}
