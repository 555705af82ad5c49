//go:build linux

package main

import (
	_ "embed" // the peer's driver script
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

const (
	peerPackage = "@trycua/cua-driver@0.34.0"
	peerFolder  = ".cache/bench"
)

//go:embed peer.mjs
var peerScript []byte

// peer is cua-driver. Its package has no stdio server, so it is timed inside Node, and
// spared the hop that deskhand's times include.
type peer struct {
	process *exec.Cmd
	in      io.WriteCloser
	out     *json.Decoder
	// listBytes is the size of its tools' names, descriptions and input schemas.
	listBytes int
}

type peerAnswer struct {
	Ms    float64
	Bytes int
	Error string
	Data  struct{ Elements []peerElement }
}

type peerElement struct {
	Label, Role, Value string
	Token              string `json:"element_token"`
	Frame              struct{ W, H float64 }
}

func installPeer() {
	if _, err := os.Stat(filepath.Join(peerFolder, "node_modules/@trycua/cua-driver")); err != nil {
		fmt.Fprintln(os.Stderr, "installing", peerPackage, "in", peerFolder)
		check(os.MkdirAll(peerFolder, 0o755))
		must(exec.Command("npm", "install", "--no-audit", "--no-fund", "--prefix", peerFolder, peerPackage).Output())
	}
	check(os.WriteFile(filepath.Join(peerFolder, "peer.mjs"), peerScript, 0o644))
}

// startPeer returns once the peer has listed its tools.
func startPeer(env []string) *peer {
	p := &peer{process: exec.Command("node", "peer.mjs")}
	p.process.Dir = peerFolder
	p.process.Env = slices.Concat(env, []string{"CUA_DRIVER_RS_TELEMETRY_ENABLED=0", "CUA_TELEMETRY_ENABLED=0", "CUA_DRIVER_RS_UPDATE_CHECK=0", "DO_NOT_TRACK=1"})
	p.in, p.out = must(p.process.StdinPipe()), json.NewDecoder(must(p.process.StdoutPipe()))
	check(p.process.Start())
	var hello peerAnswer
	check(p.out.Decode(&hello))
	p.listBytes = hello.Bytes
	return p
}

func (p *peer) close() {
	_ = p.in.Close()
	_ = p.process.Wait()
}

// call takes arguments as the members of a JSON object.
func (p *peer) call(tool, arguments string) (answer peerAnswer) {
	must(fmt.Fprintf(p.in, `{"name":%q,"args":{%s}}`+"\n", tool, arguments))
	check(p.out.Decode(&answer))
	if answer.Error != "" {
		panic(fmt.Sprintf("cua-driver %s: %s", tool, answer.Error))
	}
	return answer
}

func (p *peer) tree(w window) peerAnswer {
	return p.call("get_window_state", w.forPeer()+`,"include_screenshot":false`)
}

func (p *peer) click(w window, seen peerAnswer, label string) peerAnswer {
	i := slices.IndexFunc(seen.Data.Elements, func(e peerElement) bool { return e.Label == label })
	return p.call("click", fmt.Sprintf(`%s,"element_token":%q`, w.forPeer(), seen.Data.Elements[i].Token))
}

func (a peerAnswer) took() time.Duration { return time.Duration(a.Ms * float64(time.Millisecond)) }

// shows reports whether a text field holds exactly value.
func (a peerAnswer) shows(value string) bool {
	return slices.ContainsFunc(a.Data.Elements, func(e peerElement) bool { return e.Role == "text" && e.Value == value })
}
