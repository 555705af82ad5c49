//go:build linux

package e2e

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const quotedText = `"(?:[^"\\]|\\.)*"`

var (
	foldedLine  = regexp.MustCompile(`^([+~] )?\(([a-z ]+?)(?: by turns)? ((?:\[\d+\](?:-\[\d+\])? ?)+)(:| count on to)(.*)\)$`)
	foldedSpan  = regexp.MustCompile(`\[(\d+)\](?:-\[(\d+)\])?`)
	foldedEntry = regexp.MustCompile(`(` + quotedText + `(?: [a-z]+=` + quotedText + `| [a-z]+\b)*)`)
	ownLine     = regexp.MustCompile(`^(?:[+~] )?\[\d+\] (.*) @\(\d+,\d+\)$`)
	firstNumber = regexp.MustCompile(`\d+`)
)

// unfolded reads an answer as a model does: each element that a folded line names, or counts
// through, gets a line of its own after that one, without a centre.
func unfolded(answer string) string {
	var lines []string
	for line := range strings.SplitSeq(answer, "\n") {
		lines = append(lines, line)
		m := foldedLine.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		roles, entries := strings.Split(m[2], " and "), foldedEntry.FindAllString(m[5], -1)
		lead := lines[max(len(lines)-1-len(roles), 0) : len(lines)-1]
		i := 0
		for _, span := range foldedSpan.FindAllStringSubmatch(m[3], -1) {
			low := must(strconv.Atoi(span[1]))
			high, _ := strconv.Atoi(span[2])
			for number := low; number <= max(low, high); number, i = number+1, i+1 {
				var text string
				if m[4] == ":" {
					text = strings.Replace(strings.TrimSuffix(roles[i%len(roles)], "s"), "boxe", "box", 1) + " " + entries[i]
				} else {
					text = countedOn(ownLine.FindStringSubmatch(lead[i%len(roles)])[1], i/len(roles)+1)
				}
				lines = append(lines, fmt.Sprintf("%s[%d] %s", m[1], number, text))
			}
		}
	}
	return strings.Join(lines, "\n")
}

func countedOn(text string, by int) string {
	at := firstNumber.FindStringIndex(text)
	return fmt.Sprintf("%s%0*d%s", text[:at[0]], at[1]-at[0], must(strconv.Atoi(text[at[0]:at[1]]))+by, text[at[1]:])
}
