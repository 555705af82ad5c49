package desk

import (
	"fmt"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
)

// Go lets a call's two results be arguments only if they are the sole ones, so Must cannot be
// handed the test as well. It looks the test up by the goroutine that calls it.

// tracked holds each running test under the number of its goroutine.
var tracked sync.Map

// goroutines matches the caller's number in a stack trace, and that of the one that started it.
var goroutines = regexp.MustCompile(`(?s)^goroutine (\d+) (?:.*\ncreated by (\S+) in goroutine (\d+)\n)?`)

// Track lets Must fail t. Call it on t's own goroutine; Start and Eventually do.
func Track(t testing.TB) {
	id := goroutines.FindStringSubmatch(string(debug.Stack()))[1]
	if _, known := tracked.LoadOrStore(id, t); !known {
		t.Cleanup(func() { tracked.Delete(id) })
	}
}

// Must gives value, or fails and ends the calling test, and no other.
func Must[T any](value T, err error) T {
	if err != nil {
		fail(err)
	}
	return value
}

func fail(err error) {
	stack := string(debug.Stack())
	found := goroutines.FindStringSubmatch(stack)
	own, starter, parent := found[1], found[2], found[3]
	if t, ok := tracked.Load(own); ok {
		t.(testing.TB).Fatalf("%v\n%s", err, stack)
	}
	t, ok := tracked.Load(parent)
	if !ok {
		panic(fmt.Sprintf("%v (the test must call desk.Track before Must)", err))
	}
	if strings.HasPrefix(starter, "testing.") { // A subtest, which ends with its parent.
		t.(testing.TB).Fatalf("%v\n%s", err, stack)
	}
	t.(testing.TB).Errorf("%v\n%s", err, stack)
	runtime.Goexit()
}
