//go:build linux && full

package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

// sshTo starts an sshd of the test's own on loopback, and gives the command that reaches it.
func sshTo(a *agent) []string {
	t, folder := a.t, a.t.TempDir()
	unpacked := must(filepath.Abs("../../.cache/sshd/usr"))
	key, config, users := filepath.Join(folder, "key"), filepath.Join(folder, "sshd_config"), filepath.Join(folder, "passwd")
	check(t, exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Run())
	settings := fmt.Sprintf("HostKey %s\nAuthorizedKeysFile %[1]s.pub\nStrictModes no\nSetEnv %s\n", key, strings.Join(a.env, " "))
	// Since OpenSSH 9.8 the server is several programs.
	for setting, program := range map[string]string{"SshdSessionPath": "sshd-session", "SshdAuthPath": "sshd-auth"} {
		if found, _ := filepath.Glob(filepath.Join(unpacked, "lib", "openssh", program)); found != nil {
			settings += setting + " " + found[0] + "\n"
		}
	}
	check(t, os.WriteFile(config, []byte(settings), 0o600))
	check(t, os.WriteFile(users, fmt.Appendf(nil, "agent:x:%d:%d::%s:/bin/sh\nsshd:*:65534:65534::/:/bin/false\n", os.Getuid(), os.Getgid(), folder), 0o600))
	if os.Geteuid() == 0 {
		check(t, os.MkdirAll("/run/sshd", 0o755)) // which its service would have made
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	// As inetd would, so that no port has to be guessed.
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			socket, _ := connection.(*net.TCPConn).File()
			sshd := exec.Command(filepath.Join(unpacked, "sbin", "sshd"), "-i", "-f", config, "-E", filepath.Join(folder, "log"))
			sshd.Env = []string{"LD_PRELOAD=libnss_wrapper.so", "NSS_WRAPPER_PASSWD=" + users, "NSS_WRAPPER_GROUP=/etc/group"}
			sshd.Stdin, sshd.Stdout = socket, socket
			if sshd.Start() == nil {
				go func() { _ = sshd.Wait() }()
			}
			_, _ = socket.Close(), connection.Close()
		}
	}()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return []string{"ssh", "-T", "-F", "/dev/null", "-i", key, "-p", port, "-o", "BatchMode=yes", "-o", "LogLevel=ERROR",
		"-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=/dev/null", "agent@127.0.0.1"}
}

func TestASessionOutlivesItsSSHConnection(t *testing.T) {
	t.Parallel()
	remote := newShell(t, t.TempDir(), instant)
	over := options{Bare: true, Launcher: append(sshTo(remote), binary, "serve", "--session", "work", "--display", "virtual")}

	first := start(t, over)
	launched := first.do("app_launch", `{"name":"galculator"}`)
	first.do("computer_type", `{"text":"6*7"}`)
	check(t, first.server.Process.Kill())
	desk.Eventually(t, "the session to lose its client", func() bool {
		return strings.Contains(strings.ReplaceAll(remote.owner("session", "list", "--json"), " ", ""), `"clients":0`)
	})

	second := start(t, over)
	second.do("screen_observe", `{"window":"%d"}`, launched.window())
	second.do("computer_click", `{"label":"="}`).has(`value="42"`)
}
