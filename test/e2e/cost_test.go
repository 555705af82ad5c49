//go:build linux

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// cost is what an agent's calls came to.
type cost struct {
	mu                  sync.Mutex
	calls, text, images int
	time                time.Duration
}

func (c *cost) add(r reply, took time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls++
	c.text += len(r.Text)
	c.images += len(r.JPEG)
	c.time += took
}

// costs are the rows of the table that `make tasks` ends with.
var costs struct {
	sync.Mutex
	rows []string
	// budgeted counts the tasks that share textBudget, and text is what they took.
	budgeted, text int
}

// textBudget is the most text, in bytes, that the answers to budgetedTasks may come to.
const textBudget = 24_000

var budgetedTasks = []string{"CalcFormula", "ChineseEditor", "ChromiumForm", "ChromiumLongPage", "FirefoxBooking",
	"FirefoxTabs", "QtFindAndReplace", "QtLongFolder", "ThunarTidy", "WriterMinutes"}

// onTask gives the agent's test a row in that table.
func (a *agent) onTask() *agent {
	replayed := a.recordTask()
	a.t.Cleanup(func() {
		outcome := "done"
		if a.t.Failed() {
			outcome = "FAILED"
		}
		outcome += replayed()
		costs.Lock()
		defer costs.Unlock()
		name := strings.TrimPrefix(a.t.Name(), "TestTask")
		if slices.Contains(budgetedTasks, name) {
			costs.budgeted, costs.text = costs.budgeted+1, costs.text+a.cost.text
			if costs.budgeted == len(budgetedTasks) && costs.text >= textBudget {
				a.t.Errorf("the answers to %v came to %d bytes, and must stay under %d", budgetedTasks, costs.text, textBudget)
			}
		}
		costs.rows = append(costs.rows, fmt.Sprintf("%-24s %5d %10d %11d %7.1f  %s",
			name, a.cost.calls, a.cost.text, a.cost.images, a.cost.time.Seconds(), outcome))
	})
	return a
}

func printCosts() {
	if len(costs.rows) > 0 {
		slices.Sort(costs.rows)
		fmt.Printf("\n%-24s Calls Text bytes Image bytes Seconds  Outcome\n%s\n\n", "Task", strings.Join(costs.rows, "\n"))
	}
}
