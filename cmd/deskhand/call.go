package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"deskhand/internal/refusal"
	"deskhand/safety"
)

// maxCallLine fits the longest argument that a tool takes.
const maxCallLine = 16 << 20

func init() {
	var flags displayFlags
	var c caller
	command := &cobra.Command{
		Use:   "call [TOOL [JSON]]...",
		Short: "Call the tools from a shell",
		Long: `Call the tools from a shell, in one session: element numbers, and a virtual desktop, last
until it ends. With no arguments, calls are read from stdin, one a line. It stops at the first refusal.`,
		Example: `  deskhand call app_launch '{"name":"galculator"}' computer_type '{"text":"1+2="}' screen_zoom`,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if c.session, err = openSession(command.Context(), flags); err != nil {
				return err
			}
			defer c.session.Close()
			// A call that is held ends at once, and its repeat is another process. A virtual desktop does not last that long.
			if display := flags.realDisplay(); display != "" {
				c.session.guard.JoinSession("call "+display, safety.CallIdleTime)
			}
			c.out = command.OutOrStdout()
			if len(args) == 0 {
				err = c.fromLines(command.Context(), command.InOrStdin())
			} else {
				err = c.fromArguments(command.Context(), args)
			}
			if err == nil && c.refused {
				return errRefused
			}
			return err
		},
	}
	flags.addTo(command)
	command.Flags().StringVar(&c.folder, "out", ".", "the folder for images")
	command.Flags().BoolVar(&c.keepGoing, "keep-going", false, "go on after a refusal")
	root.AddCommand(command)
}

var errRefused = errors.New("a call was refused")

// caller prints the answers of a run of calls.
type caller struct {
	session   *session
	out       io.Writer
	folder    string
	keepGoing bool
	refused   bool
}

func (c *caller) fromArguments(ctx context.Context, args []string) error {
	for len(args) > 0 {
		name, arguments := args[0], ""
		if args = args[1:]; len(args) > 0 && strings.HasPrefix(strings.TrimSpace(args[0]), "{") {
			arguments, args = args[0], args[1:]
		}
		if err := c.call(ctx, name, arguments); err != nil {
			return err
		}
	}
	return nil
}

func (c *caller) fromLines(ctx context.Context, in io.Reader) error {
	scanner := bufio.NewScanner(in)
	scanner.Buffer(nil, maxCallLine)
	// Reading apart lets Ctrl+C end a run that is waiting for its next line.
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner.Scan() {
			lines <- scanner.Text()
		}
	}()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case line, ok := <-lines:
			if !ok {
				return scanner.Err()
			}
			name, arguments, _ := strings.Cut(strings.TrimSpace(line), " ")
			if name == "" || strings.HasPrefix(name, "#") {
				continue
			}
			if err := c.call(ctx, name, arguments); err != nil {
				return err
			}
		}
	}
}

func (c *caller) call(ctx context.Context, name, arguments string) error {
	result, err := c.session.toolbox.Call(ctx, name, json.RawMessage(strings.TrimSpace(arguments)))
	if err != nil {
		c.refused = true
		fmt.Fprintln(c.out, refusal.From(err))
		if c.keepGoing {
			return ctx.Err()
		}
		return errRefused
	}
	fmt.Fprintln(c.out, result.Text)
	if result.JPEG == nil {
		return nil
	}
	path, err := c.save(name, result.JPEG)
	if err != nil {
		return fmt.Errorf("cannot save the image: %w; choose another folder with --out", err)
	}
	fmt.Fprintln(c.out, "image:", path)
	return nil
}

// save never overwrites an earlier run's image.
func (c *caller) save(name string, jpeg []byte) (string, error) {
	if err := os.MkdirAll(c.folder, 0o755); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(c.folder, name+"-*.jpg")
	if err != nil {
		return "", err
	}
	_, err = file.Write(jpeg)
	return file.Name(), errors.Join(err, file.Close())
}
