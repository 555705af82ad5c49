package windows

import (
	"testing"

	"deskhand/test/desk"
)

func must[T any](value T, err error) T { return desk.Must(value, err) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
