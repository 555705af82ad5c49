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
)

// maxCallLine fits the longest argument that a tool takes.
const maxCallLine = 16 << 20

// loneHint is for a run that seems to count on what an earlier one saw.
const loneHint = "Each run of `deskhand call` starts afresh. To keep the desktop and its element numbers from one run to the next, give each `--session NAME`."

func init() {
	var flags sessionFlags
	var c caller
	command := &cobra.Command{
		Use:   "call [TOOL [JSON]]...",
		Short: "Call the tools from a shell",
		Long: `Call the tools from a shell. Element numbers, and a virtual desktop, last until the run ends,
or with --session from one run to the next.
With no arguments, calls are read from stdin, one a line. It stops at the first refusal.`,
		Example: `  deskhand call app_launch '{"name":"galculator"}' computer_type '{"text":"1+2="}' screen_zoom`,
		RunE: func(command *cobra.Command, args []string) error {
			box, closeTools, err := openTools(command.Context(), flags)
			if err != nil {
				return err
			}
			defer closeTools()
			c.tools, c.lone = box, flags.name == ""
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
	tools     toolCaller
	out       io.Writer
	folder    string
	keepGoing bool
	refused   bool
	// lone is set for a run with no named session.
	lone bool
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
	result, err := c.tools.Call(ctx, name, json.RawMessage(strings.TrimSpace(arguments)))
	if err != nil {
		c.refused = true
		fmt.Fprintln(c.out, refusal.From(err))
		if c.lone && refusal.Is(err, refusal.NoSnapshot) {
			fmt.Fprintln(c.out, loneHint)
		}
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
