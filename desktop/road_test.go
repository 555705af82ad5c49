package desktop

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Outside road.go, the back end may only be asked, never told.
func TestOnlyTheRoadReachesInput(t *testing.T) {
	use := regexp.MustCompile(`\.system\.\w+(\.\w+)?`)
	asking := regexp.MustCompile(`^\.system\.(Name|Private|Limits|Apps\.Installed|Screen\.(Windows|Whole|Capture|Watch)|Tree\.(Elements|Element|ElementAt|Find|Focused|Text|Watch))$`)
	files, _ := filepath.Glob("*.go")
	uses := 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range use.FindAllString(string(source), -1) {
			uses++
			if file != "road.go" && !strings.HasSuffix(file, "_test.go") && !asking.MatchString(found) {
				t.Errorf("%s uses %s; send a stroke through run.perform instead", file, found)
			}
		}
	}
	if uses == 0 {
		t.Error("the pattern finds nothing, so the field must have been renamed")
	}
}
