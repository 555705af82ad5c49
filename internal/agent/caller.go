package agent

import (
	"context"
	"path/filepath"
)

// Caller is the client that a named session is making a call for.
type Caller struct {
	Host string `json:"host"`
	// Dir is the client's working directory.
	Dir string `json:"dir"`
}

type callerKey struct{}

// WithCaller marks ctx as that of another process's call.
func WithCaller(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

// CallerOf gives the zero Caller for a call of this process's own.
func CallerOf(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}

// Abs is filepath.Abs in the caller's working directory.
func (c Caller) Abs(path string) (string, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.Dir, path)
	}
	return filepath.Abs(path)
}
