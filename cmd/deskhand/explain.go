package main

import (
	"fmt"
	"io"

	"deskhand/attention"
)

// printExplanation says in sentences what --json gives as codes.
func printExplanation(w io.Writer, e attention.Explanation) {
	fmt.Fprintf(w, "Item %s\t%s\n", e.Item.ID, e.Item.Summary)
	fmt.Fprintf(w, "Status\t%s, from %s\n", e.Item.Status, e.Item.Who())
	fmt.Fprintf(w, "Level\t%s, with a confidence of %.0f%%\n", e.Level, 100*e.Confidence)
	for _, rule := range e.Rules {
		fmt.Fprintf(w, "Why\t%s\n", attention.SayRule(rule))
	}
	fmt.Fprintf(w, "Result\t%s\n", e.Result())
	for _, fact := range e.Item.Evidence {
		fmt.Fprintf(w, "Evidence\t%s, %s: %s\n", localTime(fact.At), fact.Authority.Phrase(), fact.Summary())
	}
	for _, d := range e.Deliveries {
		fmt.Fprintf(w, "Alert %s\t%s\n", d.Alert, d.Sentence())
	}
	if feedback := e.Item.Feedback; feedback != nil {
		rating := "not useful"
		if feedback.Useful {
			rating = "useful"
		}
		fmt.Fprintf(w, "Feedback\tThe %s rated it %s. %s\n", feedback.By, rating, feedback.Note)
	}
}
