package console

import "net/http"

// The routes that stop, resume and decide answer with the state after the change.

func (c *Console) stop(r *http.Request) (state, error) {
	err := c.Guard.Stop(r.Context())
	return c.state(r.Context()), err
}

func (c *Console) resume(r *http.Request) (state, error) {
	err := c.Guard.Resume(r.Context())
	return c.state(r.Context()), err
}

type decision struct {
	Allow *bool `json:"allow"`
}

func (c *Console) decide(r *http.Request, d decision) (state, error) {
	if d.Allow == nil {
		return state{}, failf(http.StatusBadRequest, `say {"allow": true} or {"allow": false}`)
	}
	err := c.Guard.Decide(r.Context(), r.PathValue("id"), *d.Allow, "console")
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
