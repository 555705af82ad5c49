package main

import (
	"bufio"
	"context"
	"os"
	"strings"
)

var keyboard = bufio.NewReader(os.Stdin)

// readAnswer gives the line that the owner types, in lower case, or "" after Ctrl+C.
func readAnswer(ctx context.Context) string {
	// Reading in the background lets Ctrl+C through, which main turns into a cancelled context.
	typed := make(chan string, 1)
	go func() {
		line, _ := keyboard.ReadString('\n')
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return ""
	case word := <-typed:
		return word
	}
}

func isYes(word string) bool { return word == "y" || word == "yes" }
