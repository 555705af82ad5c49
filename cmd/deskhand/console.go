package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"deskhand/console"
	"deskhand/safety"
	"deskhand/tools"
)

type consoleFlags struct {
	port, embedIn    uint16
	untilStdinCloses bool
}

func init() {
	var flags consoleFlags
	command := &cobra.Command{
		Use:   "console",
		Short: "Watch the agent, approve, stop, and set the guards in a browser",
		Long:  "Serves the console on 127.0.0.1. The first line of output is the link that signs a browser in; keep it from the agent.",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return runConsole(command.Context(), flags) },
	}
	command.Flags().Uint16Var(&flags.port, "port", 0, "the port to listen on (default: the one used last time, or else a free one)")
	command.Flags().Uint16Var(&flags.embedIn, "embed-in", 0, "let the page on this local port, such as dsh web, show the console in a frame")
	command.Flags().BoolVar(&flags.untilStdinCloses, "until-stdin-closes", false, "end when the program that started the console does")
	root.AddCommand(command)
}

func runConsole(ctx context.Context, flags consoleFlags) error {
	a, err := openApp(ctx)
	if err != nil {
		return err
	}
	defer a.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c, err := console.Listen(console.Options{
		Settings: a.settings, Guard: a.guard, Supervisor: a.supervisor, OwnTools: ownTools(a),
		Version: buildVersion(), Port: int(flags.port), EmbedIn: int(flags.embedIn),
	})
	if err != nil {
		return err
	}
	a.settings.Watch(ctx, nil)
	go a.supervisor.Run(ctx)
	go a.guard.KeepTidy(ctx)
	if flags.untilStdinCloses {
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin)
			cancel()
		}()
	}

	atTerminal := term.IsTerminal(int(os.Stdout.Fd()))
	// The terminal is about to show the token, and this title closes its window to the agent.
	// Windows' older consoles would print the sequence instead of obeying it.
	if atTerminal && runtime.GOOS != "windows" {
		const saveTitle, restoreTitle = "\x1b[22;2t", "\x1b[23;2t"
		fmt.Fprintf(os.Stderr, "%s\x1b]2;%s\a", saveTitle, safety.ConsoleTitle)
		defer fmt.Fprint(os.Stderr, restoreTitle)
	}
	fmt.Println(c.Link())
	if atTerminal {
		fmt.Fprintln(os.Stderr, "Open that link in your browser. Ctrl+C ends the console; the guards hold without it.")
	}
	return c.Serve(ctx)
}

// ownTools gives each of our tools with the first sentence of its description.
func ownTools(a *app) (own []safety.ToolInfo) {
	for _, tool := range tools.All(tools.Parts{Guard: a.guard, Settings: a.settings, Supervisor: a.supervisor}) {
		sentence, _, _ := strings.Cut(tool.Description, ". ")
		own = append(own, safety.ToolInfo{Name: tool.Name, Description: strings.TrimSuffix(sentence, ".")})
	}
	return own
}
