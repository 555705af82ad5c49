package control

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"deskhand/internal/agent"
	"deskhand/internal/config"
)

// childHome makes the test binary play a server, so that a test can kill one.
const childHome = "CONTROL_TEST_HOME"

var errEnough = errors.New("enough")

func TestMain(m *testing.M) {
	if dir := os.Getenv(childHome); dir != "" {
		server, err := Register(config.Home{StateDir: dir}, agent.Identity{Project: "child"}, nil)
		fmt.Println(err)
		_, _ = io.Copy(io.Discard, os.Stdin)
		runtime.KeepAlive(server)
		return
	}
	os.Exit(m.Run())
}

func homes(t *testing.T) map[string]config.Home {
	short, err := os.MkdirTemp("", "c")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(short) })
	return map[string]config.Home{
		"short home": {StateDir: short},
		"long home":  {StateDir: filepath.Join(short, strings.Repeat("很长的 name ", 9)+"end")},
	}
}

func register(t *testing.T, home config.Home, screen Screen) (*Server, Registration) {
	t.Helper()
	server, err := Register(home, agent.Identity{Project: "project"}, screen)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server, onlyServer(t, home)
}

func onlyServer(t *testing.T, home config.Home) Registration {
	t.Helper()
	running, err := List(home)
	if err != nil || len(running) != 1 {
		t.Fatalf("List = %v, %v; want one server", running, err)
	}
	return running[0]
}

func wantNoTrace(t *testing.T, home config.Home, entry Registration) {
	t.Helper()
	if running, err := List(home); err != nil || len(running) != 0 {
		t.Errorf("List = %v, %v; want none", running, err)
	}
	folder := string(registryOf(home))
	if files, _ := os.ReadDir(folder); len(files) != 0 {
		t.Errorf("left behind: %v", files)
	}
	if spare := filepath.Dir(entry.Socket); spare != folder {
		if _, err := os.Stat(spare); err == nil {
			t.Errorf("left behind: %s", spare)
		}
	}
}

func limited(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	t.Cleanup(cancel)
	return ctx
}

func TestFramesFlowOnlyWhileWatched(t *testing.T) {
	for name, home := range homes(t) {
		t.Run(name, func(t *testing.T) {
			frame := bytes.Repeat([]byte{0xff, '\n', 0}, 200_000)
			ended := make(chan struct{})
			server, entry := register(t, home, func(ctx context.Context, send func(View) error) error {
				defer close(ended)
				err := send(View{Frame: frame})
				<-ctx.Done()
				return err
			})
			if entry.PID != os.Getpid() || entry.Label != "project" {
				t.Errorf("registered as %+v", entry)
			}
			if folder, err := os.Stat(filepath.Dir(entry.Socket)); err != nil || runtime.GOOS != "windows" && folder.Mode().Perm() != 0o700 {
				t.Errorf("the socket's folder is not private: %v, %v", folder, err)
			}

			ctx := limited(t)
			err := entry.WatchScreen(ctx, func(v View) error {
				if !bytes.Equal(v.Frame, frame) {
					t.Error("the frame arrived changed")
				}
				return errEnough
			})
			if !errors.Is(err, errEnough) {
				t.Fatal(err)
			}
			select {
			case <-ended:
			case <-ctx.Done():
				t.Fatal("the screen is still watched after its watcher left")
			}
			server.Close()
			wantNoTrace(t, home, entry)
		})
	}
}

func TestEventsArriveAndCloseHangsUp(t *testing.T) {
	server, entry := register(t, homes(t)["short home"], nil)
	ctx := limited(t)
	heard := make(chan Event)
	result := make(chan error, 1)
	go func() {
		result <- entry.WatchEvents(ctx, func(e Event) error {
			select {
			case heard <- e:
			default:
			}
			return nil
		})
	}()
	for got := Event(""); got != ApprovalAsked; {
		server.Publish(ApprovalAsked)
		select {
		case got = <-heard:
		case err := <-result:
			t.Fatal(err)
		case <-time.After(10 * time.Millisecond):
		}
	}
	server.Close()
	if err := <-result; err == nil || !strings.Contains(err.Error(), "lost server") {
		t.Errorf("after Close: %v", err)
	}
}

func TestStalledWatcherBlocksNothing(t *testing.T) {
	server, entry := register(t, homes(t)["short home"], func(_ context.Context, send func(View) error) error {
		for {
			if err := send(View{Frame: make([]byte, 1<<20)}); err != nil {
				return err
			}
		}
	})
	ctx := limited(t)
	stalled := make(chan struct{})
	go func() {
		_ = entry.WatchScreen(ctx, func(View) error {
			close(stalled)
			<-ctx.Done()
			return ctx.Err()
		})
	}()
	<-stalled
	server.Close()
	if ctx.Err() != nil {
		t.Error("Close waited for the watcher")
	}
}

func TestKilledServerIsClearedAway(t *testing.T) {
	for name, home := range homes(t) {
		t.Run(name, func(t *testing.T) {
			child := exec.CommandContext(t.Context(), os.Args[0])
			child.Env = append(os.Environ(), childHome+"="+home.StateDir)
			_, inErr := child.StdinPipe()
			out, outErr := child.StdoutPipe()
			if err := errors.Join(inErr, outErr, child.Start()); err != nil {
				t.Fatal(err)
			}
			if line, _ := bufio.NewReader(out).ReadString('\n'); line != "<nil>\n" {
				t.Fatalf("the child could not register: %s", line)
			}
			entry := onlyServer(t, home)
			if err := child.Process.Kill(); err != nil {
				t.Fatal(err)
			}
			_ = child.Wait()
			wantNoTrace(t, home, entry)
		})
	}
}

func TestDamagedRegistrationRemovesOnlyItself(t *testing.T) {
	home := homes(t)["short home"]
	r := registryOf(home)
	bystander := filepath.Join(home.StateDir, "notes.txt")
	if err := errors.Join(
		os.MkdirAll(string(r), 0o700),
		os.WriteFile(bystander, nil, 0o600),
		os.WriteFile(r.file("cut", ".json"), []byte(`{"id":`), 0o600),
		os.WriteFile(r.file("odd", ".json"), fmt.Appendf(nil, `{"socket":%q}`, bystander), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	wantNoTrace(t, home, Registration{Socket: r.file("odd", ".sock")})
	if _, err := os.Stat(bystander); err != nil {
		t.Error(err)
	}
}
