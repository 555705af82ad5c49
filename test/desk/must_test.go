package desk_test

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	"deskhand/test/desk"
)

// The test runs itself again to see failures that would otherwise be its own.
func TestMustEndsOnlyItsOwnTest(t *testing.T) {
	const inner = "DESK_TEST_FAILING"
	if os.Getenv(inner) != "" {
		bad := func() { desk.Must(strconv.Atoi("x")); t.Log("went on") }
		for name, run := range map[string]func(*testing.T){
			"direct":    func(*testing.T) { bad() },
			"subtest":   func(t *testing.T) { t.Run("untracked", func(*testing.T) { bad() }) },
			"goroutine": func(*testing.T) { var g sync.WaitGroup; g.Go(bad); g.Wait() },
			"sound":     func(*testing.T) { desk.Must(strconv.Atoi("1")) },
		} {
			t.Run(name, func(t *testing.T) { t.Parallel(); desk.Track(t); run(t) })
		}
		return
	}
	again := exec.Command(os.Args[0], "-test.v", "-test.run", "^"+t.Name()+"$")
	again.Env = append(os.Environ(), inner+"=1")
	bytes, _ := again.CombinedOutput() // It is meant to fail.
	output := strings.ReplaceAll(string(bytes), t.Name()+"/", "")
	for text, want := range map[string]bool{
		"FAIL: direct": true, "FAIL: subtest": true, "FAIL: goroutine": true, "PASS: sound": true, "panic:": false, "went on": false,
	} {
		if strings.Contains(output, text) != want {
			t.Errorf("the output has %q: %t\n%s", text, !want, output)
		}
	}
}
