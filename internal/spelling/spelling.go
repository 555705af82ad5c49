// Package spelling finds what a mistyped name was meant to be.
package spelling

import (
	"math"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longest bounds the work on junk input: no name that we know is this long.
const longest = 200

// Nearest gives the candidate that is fewest edits from word, ignoring case, or "" if there are none.
func Nearest(word string, candidates []string) string {
	word = strings.ToLower(word[:min(len(word), longest)])
	best, fewest := "", math.MaxInt
	for _, candidate := range candidates {
		if edits := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); edits < fewest {
			best, fewest = candidate, edits
		}
	}
	return best
}
