//go:build linux

package virtual

import (
	"net"
	"path/filepath"
	"testing"
)

func TestAnAbstractSocketIsTakenThoughItHasNoFile(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	listener, err := net.Listen("unix", "@"+filepath.Join(folder, "X200"))
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	for name, want := range map[string]bool{"X200": true, "X20": false, "X201": false} {
		if got := socketTaken(filepath.Join(folder, name)); got != want {
			t.Errorf("%s: taken is %t, want %t", name, got, want)
		}
	}
}
