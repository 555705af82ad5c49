package report

import (
	"strings"
)

// fewLines is fewer than any terminal has rows, so with no more than that nothing has scrolled away.
const fewLines = 5

// newLines gives the part of a terminal's screen that is new, from the start of the line that was
// last before. known is false if the two screens have nothing in common.
func newLines(before, after string) (text string, known bool) {
	lastLine := strings.LastIndexByte(before, '\n') + 1
	// The last line may have been rewritten, as a progress bar is.
	for _, kept := range []string{before, before[:lastLine]} {
		// What has scrolled away is whole lines, unless the back end has cut the screen's start.
		for from := 0; from <= lastLine && strings.TrimSpace(kept[from:]) != ""; from++ {
			whole := from == 0 || kept[from-1] == '\n' || strings.Count(kept[from:], "\n") > 1
			if whole && strings.HasPrefix(after, kept[from:]) && len(after) > lastLine-from {
				return after[lastLine-from:], true
			}
		}
	}
	return after, false
}
