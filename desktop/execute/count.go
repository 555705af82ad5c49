package execute

import (
	"context"
	"errors"

	"deskhand/desktop/scene"
	"deskhand/internal/list"
	"deskhand/platform"
)

// CountWindows counts the applications' windows. A desktop that is not open, or was lost, has none.
func (e *Executor) CountWindows(ctx context.Context) (int, error) {
	var windows []platform.Window
	backend, err := e.opened()
	if err == nil {
		windows, err = backend.Screen.Windows(ctx)
	}
	if errors.Is(err, platform.ErrDisconnected) {
		return 0, nil
	}
	return len(list.Filter(windows, scene.IsAppWindow)), err
}

// Private reports whether a desktop is open that ends with this process.
func (e *Executor) Private() bool {
	backend, _ := e.opened()
	return backend.Private
}
