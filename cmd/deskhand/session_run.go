package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"deskhand/internal/config"
	"deskhand/safety"
	"deskhand/server/named"
	"deskhand/tools"
)

const (
	// startLimit bounds a start that takes a few hundredths of a second, since it opens no desktop.
	startLimit = 30 * time.Second
	// startPoll is small beside that.
	startPoll = 5 * time.Millisecond
)

// defaultSize is a virtual desktop's.
var defaultSize = image.Pt(1280, 800)

// claimed keeps the session's lock from the collector. Only the end of the process frees the name,
// so that whoever waits for that finds no process left.
var claimed *named.Session

func sessionRunCommand() *cobra.Command {
	var flags sessionFlags
	var detach bool
	command := &cobra.Command{
		Use:    "run",
		Short:  "Be a named session; its first client starts this",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			home, err := config.FindHome()
			if err := cmp.Or(err, named.CheckName(string(flags.name))); err != nil {
				return err
			}
			folder := named.In(home, string(flags.name))
			if detach {
				return detachSession(command.Context(), home, folder, flags)
			}
			return runSession(command.Context(), folder, flags.displayFlags)
		},
	}
	flags.addTo(command)
	command.Flags().BoolVar(&detach, "detach", false, "start it in the background, and wait until it answers")
	return command
}

func detachSession(ctx context.Context, home config.Home, folder named.Folder, flags sessionFlags) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// The last log may tell why its session died.
	_ = os.Rename(folder.Log(), folder.Log()+".old")
	log, err := os.OpenFile(folder.Log(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	child, err := startLasting(func() *exec.Cmd {
		child := exec.Command(self, flags.runArgs()...)
		// It must not keep its first client's folder in use.
		child.Dir, child.Stdout, child.Stderr = filepath.VolumeName(self)+string(filepath.Separator), log, log
		child.Env = append(os.Environ(), "DESKHAND_HOME="+home.Chosen)
		return child
	})
	if err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- child.Wait() }()
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for !folder.Answers(ctx) {
		select {
		case <-time.After(startPoll):
		case err := <-exited:
			output, _ := os.ReadFile(folder.Log())
			return errors.New(cmp.Or(strings.TrimSpace(string(output)), fmt.Sprint("it ended at once: ", err)))
		case <-ctx.Done():
			return fmt.Errorf("it does not answer; see %s", folder.Log())
		}
	}
	return nil
}

// desktop describes what the flags choose.
func (f *displayFlags) desktop() named.Desktop {
	if display := f.realDisplay(); display != "" {
		return named.Desktop{Display: display}
	}
	return named.Desktop{Display: named.Virtual, Size: cmp.Or(f.size.Point, defaultSize)}
}

// nameAfter has the owner see a named session's name where a project's would be.
func (s *session) nameAfter(folder named.Folder) {
	who := s.guard.Agent()
	who.Project = folder.Name
	s.guard.SetAgent(who)
}

func runSession(ctx context.Context, folder named.Folder, flags displayFlags) (err error) {
	// A bare name must not move an agent from its own desktop to the owner's.
	if last := folder.Last(); last.Display == named.Virtual && runtime.GOOS == "linux" {
		if flags.display == autoDisplay {
			flags.display = virtualDisplay
		}
		flags.size.Point = cmp.Or(flags.size.Point, last.Size)
	}
	if claimed, err = folder.Claim(ctx, buildVersion(), flags.desktop()); err != nil {
		return err
	}
	flags.profiles = folder.Profiles()
	s, err := openSession(ctx, flags)
	if err != nil {
		return err
	}
	s.nameAfter(folder)
	xDisplay := flags.display
	if xDisplay == autoDisplay || xDisplay == waylandDisplay() {
		xDisplay = os.Getenv("DISPLAY")
	}
	stop := s.runInBackground(ctx)
	return claimed.Serve(ctx, named.Parts{
		Call: func(ctx context.Context, tool string, arguments json.RawMessage) (tools.Result, error) {
			// The console names the desktop after its latest caller.
			if who := s.guard.AgentOf(ctx); who != s.guard.Agent() {
				s.guard.SetAgent(who)
				go s.renameServer()
			}
			return s.toolbox.Call(ctx, tool, arguments)
		},
		Meet:    func(host safety.Host) { s.guard.AddHost(host, xDisplay) },
		Windows: s.desktop.CountWindows,
		Private: s.desktop.Private,
		Close: func() {
			stop()
			s.Close()
		},
	})
}
