package safety

import (
	"fmt"
	"os"
	"strings"
)

func processTable() func(pid int) (process, bool) {
	return func(pid int) (p process, ok bool) {
		// "pid (name) state parent ...", where the name may itself hold brackets.
		data, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		stat := string(data)
		start, end := strings.IndexByte(stat, '('), strings.LastIndexByte(stat, ')')
		if err != nil || start < 0 || end < start {
			return p, false
		}
		var state string
		p.name = stat[start+1 : end]
		_, err = fmt.Sscan(stat[end+1:], &state, &p.parent)
		return p, err == nil
	}
}
