//go:build linux && dist

package e2e

import (
	"archive/zip"
	"bytes"
	"crypto/sha512"
	"debug/buildinfo"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"deskhand/test/desk"
)

// built gives the files of `make dist` that match a pattern.
func built(t *testing.T, pattern string) []string {
	t.Helper()
	desk.Track(t)
	files := must(filepath.Glob(must(filepath.Abs("../../dist/" + pattern))))
	if len(files) == 0 {
		t.Fatalf("there is no dist/%s; run make dist", pattern)
	}
	return files
}

func (a *agent) addsOneAndTwo() {
	a.t.Helper()
	a.do("app_launch", `{"name":"galculator"}`)
	a.do("computer_batch", `{"steps":[{"action":"click","label":"1"},{"action":"click","label":"+"},{"action":"click","label":"2"},{"action":"click","label":"="}]}`).has(`value="3"`)
}

// npmRegistry serves the built packages on loopback, as they would be served once published.
func npmRegistry(t *testing.T) string {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	for _, file := range built(t, "npm/*.tgz") {
		manifest := must(exec.Command("tar", "-xOf", file, "package/package.json").Output())
		var p struct {
			Name, Version string
			Scripts       map[string]string
		}
		if check(t, json.Unmarshal(manifest, &p)); len(p.Scripts) > 0 {
			t.Errorf("%s has scripts: %v", p.Name, p.Scripts)
		}
		sum, path := sha512.Sum512(must(os.ReadFile(file))), "/files/"+filepath.Base(file)
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, file) })
		mux.HandleFunc("/"+strings.Replace(p.Name, "/", "%2f", 1), func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"name":%q,"dist-tags":{"latest":%q},"versions":{%[2]q:{"dist":{"tarball":%q,"integrity":"sha512-%s"},%s}}`,
				p.Name, p.Version, server.URL+path, base64.StdEncoding.EncodeToString(sum[:]), manifest[1:])
		})
	}
	return server.URL
}

func TestNpxRunsWhatServerJSONNames(t *testing.T) {
	var listed struct {
		Packages []struct {
			RuntimeHint, Identifier, Version string
			PackageArguments                 []struct{ Value string }
		}
	}
	check(t, json.Unmarshal(must(os.ReadFile(built(t, "server.json")[0])), &listed))
	p := listed.Packages[0]
	env := []string{"npm_config_registry=" + npmRegistry(t), "npm_config_update_notifier=false"}
	t.Chdir(t.TempDir())
	a := start(t, options{Bare: true, Env: env, Launcher: []string{p.RuntimeHint, "-y", p.Identifier + "@" + p.Version, p.PackageArguments[0].Value}})
	a.addsOneAndTwo()

	run := func(succeeds bool, argv ...string) reply {
		command := exec.Command(argv[0], argv[1:]...)
		command.Env = a.env
		return a.ownerSays(command, succeeds)
	}
	run(true, "npx", "-y", "deskhand", "--version").has(p.Version).lacks("unknown")
	run(false, "npx", "-y", "deskhand", "setup", "codex").has("npx's cache")

	prefix := t.TempDir()
	run(true, "npm", "install", "--global", "--prefix", prefix, "deskhand")
	installed := filepath.Join(prefix, "bin", "deskhand")
	run(true, installed, "setup", "codex", "--print").has("@deskhand/linux-")
	b := start(t, options{Bare: true, Launcher: []string{installed, "serve"}})
	pid := b.do("app_launch", `{"name":"galculator"}`).numbers(`pid=(\d+)`)[0]
	check(t, b.server.Process.Signal(syscall.SIGTERM))
	desk.Eventually(t, "a signal to the launcher to end the desktop", func() bool { return syscall.Kill(pid, 0) != nil })
}

func TestBundleRunsAsItsManifestSays(t *testing.T) {
	bundle := must(zip.OpenReader(built(t, "*.mcpb")[0]))
	defer bundle.Close()
	folder := filepath.Join(t.TempDir(), "Claude Extensions")
	check(t, os.CopyFS(folder, bundle))
	check(t, exec.Command("chmod", "-R", "a-x,u+X", folder).Run())
	type config struct {
		Command string
		Args    []string
	}
	var manifest struct {
		Server struct {
			Config struct {
				config
				Overrides struct{ Win32 config } `json:"platform_overrides"`
			} `json:"mcp_config"`
		}
	}
	text := strings.ReplaceAll(string(must(os.ReadFile(filepath.Join(folder, "manifest.json")))), "${__dirname}", folder)
	check(t, json.Unmarshal([]byte(text), &manifest))
	c := manifest.Server.Config
	must(os.Stat(c.Overrides.Win32.Command))
	t.Chdir(t.TempDir())
	start(t, options{Bare: true, Launcher: append([]string{c.Command}, c.Args...)}).addsOneAndTwo()
}

func TestArchiveAndDebRun(t *testing.T) {
	archive, deb := built(t, "*_linux_"+runtime.GOARCH+".tar.gz")[0], built(t, "*_"+runtime.GOARCH+".deb")[0]
	t.Chdir(t.TempDir())
	check(t, exec.Command("tar", "-xf", archive).Run())
	check(t, exec.Command("dpkg-deb", "--extract", deb, "root").Run())
	for _, path := range []string{"./deskhand", "root/usr/bin/deskhand"} {
		start(t, options{Bare: true, Launcher: []string{path, "serve"}}).addsOneAndTwo()
	}
}

// Only this machine's binary can be run, but each of the others says what it was built for.
func TestEachPackageHoldsItsOwnBinary(t *testing.T) {
	bundle := must(zip.OpenReader(built(t, "*.mcpb")[0]))
	defer bundle.Close()
	output := func(argv ...string) []byte { return must(exec.Command(argv[0], argv[1:]...).Output()) }
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, processor := range []string{"amd64", "arm64"} {
			inNode := strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(system + "-" + processor)
			name, archive := "deskhand", built(t, "*_"+system+"_"+processor+".*")[0]
			copies := map[string][]byte{}
			if system == "windows" {
				name += ".exe"
				zipped := must(zip.OpenReader(archive))
				copies["archive"] = must(fs.ReadFile(zipped, name))
				check(t, zipped.Close())
			} else {
				copies["archive"] = output("tar", "-xOf", archive, name)
			}
			copies["npm package"] = output("tar", "-xOf", built(t, "npm/deskhand-"+inNode+"-*.tgz")[0], "package/"+name)
			if inNode != "win32-arm64" {
				copies["bundle"] = must(fs.ReadFile(bundle, "server/"+inNode+"/"+name))
			}
			if system == "linux" {
				copies[".deb"] = output("sh", "-c", `dpkg-deb --fsys-tarfile "$0" | tar -xO ./usr/bin/deskhand`, built(t, "*_"+processor+".deb")[0])
			}
			for holder, content := range copies {
				info := must(buildinfo.Read(bytes.NewReader(content))).String()
				if !strings.Contains(info, "GOOS="+system) || !strings.Contains(info, "GOARCH="+processor) || !strings.Contains(info, "vcs.revision=") {
					t.Errorf("the %s for %s/%s holds:\n%s", holder, system, processor, info)
				}
			}
		}
	}
}
