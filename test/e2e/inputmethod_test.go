//go:build linux && full

package e2e

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

// inputMethod is a real fcitx5 or IBus on a desk.
type inputMethod struct {
	*agent
	// turnOn has the focused field compose, and current names the method that it has.
	turnOn  func()
	current func() string
	name    string
}

func startWithModule(t *testing.T, module string) *agent {
	t.Helper()
	browser := must(json.Marshal(append([]string{"chromium"}, desk.ChromiumArgs(t)...)))
	return start(t, options{Settings: instant + "  apps:\n    browser: " + string(browser) + "\n", Desk: desk.Start(t, desk.Options{Env: []string{"GTK_IM_MODULE=" + module, "QT_IM_MODULE=" + module, "XMODIFIERS=@im=" + module}})})
}

// startFcitx gives fcitx5 a list of methods, among them pinyin.
func startFcitx(t *testing.T, methods ...string) inputMethod {
	t.Helper()
	a := startWithModule(t, "fcitx")
	profile := "[GroupOrder]\n0=Default\n[Groups/0]\nName=Default\nDefault Layout=us\nDefaultIM=pinyin\n"
	for i, method := range methods {
		profile += "[Groups/0/Items/" + string(rune('0'+i)) + "]\nName=" + method + "\n"
	}
	folder := filepath.Join(a.desktop.Home, ".config/fcitx5")
	check(t, os.MkdirAll(filepath.Join(folder, "conf"), 0o700))
	check(t, os.WriteFile(filepath.Join(folder, "profile"), []byte(profile), 0o600))
	check(t, os.WriteFile(filepath.Join(folder, "conf/pinyin.conf"), []byte("FirstRun=False\n"), 0o600))
	a.desktop.Run(t, "fcitx5", "--disable", "cloudpinyin,notifications")
	desk.Eventually(t, "fcitx5", func() bool { return strings.Contains(a.shell("xprop -root XIM_SERVERS"), "fcitx") })
	return inputMethod{agent: a, name: "pinyin", current: func() string { return a.shell("fcitx5-remote -n") }, turnOn: func() {
		desk.Eventually(t, "pinyin", func() bool { return a.shell("fcitx5-remote -s pinyin; fcitx5-remote -n") == "pinyin" })
	}}
}

func startIBus(t *testing.T, engine string) inputMethod {
	t.Helper()
	a := startWithModule(t, "ibus")
	a.desktop.Run(t, "ibus-daemon", "--xim", "--panel=disable", "--emoji-extension=disable")
	desk.Eventually(t, "IBus", func() bool { return strings.Contains(a.shell("xprop -root XIM_SERVERS"), "ibus") })
	return inputMethod{agent: a, name: engine, current: func() string { return a.shell("ibus engine") }, turnOn: func() {
		desk.Eventually(t, engine, func() bool { return a.shell("ibus engine "+engine+"; ibus engine") == engine })
	}}
}

// shell gives what a script prints, whether or not it fails.
func (a *agent) shell(script string) string {
	a.t.Helper()
	return strings.TrimSpace(a.desktop.Output(a.t, "sh", "-c", script+" || true"))
}

func (m inputMethod) isOn() {
	m.t.Helper()
	if now := m.current(); now != m.name {
		m.t.Fatalf("the input method is %q, and was %q", now, m.name)
	}
}

// sink opens an xterm that writes what it is sent to a file.
func (a *agent) sink() (file string) {
	a.t.Helper()
	file = filepath.Join(a.t.TempDir(), "typed")
	a.desktop.Run(a.t, "xterm", "-T", "sink", "-e", "sh", "-c", `stty -icanon; exec cat >"$0"`, file)
	a.observeWhen("sink", "sink")
	return file
}

func TestTypingWithAnInputMethodOn(t *testing.T) {
	t.Parallel()
	const text = `echo hello, "world" é中 1.5`
	for name, c := range map[string]struct {
		start func(*testing.T) inputMethod
		// prepare is what a person presses once, and keys are those that then make composed.
		prepare, keys, composed string
	}{
		"fcitx5":              {func(t *testing.T) inputMethod { return startFcitx(t, "keyboard-us", "pinyin") }, "", "n i space", "你"},
		"fcitx5, Pinyin only": {func(t *testing.T) inputMethod { return startFcitx(t, "pinyin") }, "", "n i space", "你"},
		"IBus, Pinyin":        {func(t *testing.T) inputMethod { return startIBus(t, "libpinyin") }, "", "n i space", "你"},
		"IBus, Hangul":        {func(t *testing.T) inputMethod { return startIBus(t, "hangul") }, "shift+space", "g k s space", "한 "},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := c.start(t)
			p := m.probe("Form")
			m.do("computer_click", `{"label":"User"}`)
			m.turnOn()
			person := func(keys string) { m.shell("xdotool key --delay 60 " + keys) }
			person(c.prepare + " " + c.keys)
			p.said(`text User "`+c.composed+`"`, 1)

			m.do("computer_type", `{"text":%s,"replace":true}`, js(text))
			p.said("text User "+js(text), 1)
			m.do("computer_key", `{"key":"n"}`)
			m.do("computer_key", `{"key":"."}`)
			p.said("text User "+js(text+"n."), 1)
			m.isOn()
			person(c.keys)
			p.said("text User "+js(text+"n."+c.composed), 1)

			file := m.sink()
			m.turnOn()
			m.do("computer_type", `{"text":%s}`, js(text+"\tls"))
			fileHolds(t, file, text+"\tls")
			m.isOn()
		})
	}
}

// Qt and Chromium each talk to an input method in their own way.
func TestInputMethodsInQtAndChromium(t *testing.T) {
	t.Parallel()
	const text = `echo hello, "world" é中 1.5`
	for name, begin := range map[string]func(*testing.T) inputMethod{
		"fcitx5": func(t *testing.T) inputMethod { return startFcitx(t, "keyboard-us", "pinyin") },
		"IBus":   func(t *testing.T) inputMethod { return startIBus(t, "libpinyin") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := begin(t)
			// A person's Pinyin before and after shows that the method is on.
			typesExactly := func(c controls, prefix string) {
				t.Helper()
				m.do("computer_click", `{"label":"Name"}`)
				m.turnOn()
				m.shell("xdotool key --delay 60 End n i space")
				c.hears(prefix + "Ada你")
				m.do("computer_type", `{"label":"Name","text":%s,"replace":true}`, js(text))
				m.isOn()
				m.shell("xdotool key --delay 60 n i space")
				c.hears(prefix + text + "你")
			}
			typesExactly(m.runControls("/usr/bin/python3", must(filepath.Abs("testdata/controls.py")), "qt"), "Name ")

			url, _, inputs := serveControls(t)
			m.browse(url, "Volume")
			typesExactly(controls{m.agent, inputs.String}, "name/")
		})
	}
}

func TestTheInputMethodIsPutBack(t *testing.T) {
	t.Parallel()
	for name, begin := range map[string]func(*testing.T) inputMethod{
		"fcitx5": func(t *testing.T) inputMethod { return startFcitx(t, "keyboard-us", "pinyin") },
		"IBus":   func(t *testing.T) inputMethod { return startIBus(t, "libpinyin") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := begin(t)
			file := m.sink()
			m.turnOn()
			typeAtLength := func(ctx context.Context) {
				before, _ := os.ReadFile(file)
				go m.send(ctx, "computer_type", `{"text":%s}`, js(strings.Repeat("hello ", 15_000))) //nolint:errcheck // it is cut short
				desk.Eventually(t, "the first keys", func() bool { typed, _ := os.ReadFile(file); return len(typed) > len(before) })
				if m.current() == m.name {
					t.Fatal("nothing is on loan")
				}
			}
			isBack := func(after string) {
				desk.Eventually(t, "the input method after "+after, func() bool { return m.current() == m.name })
			}
			// A mark comes after all the keys that were still queued.
			nothingWasConverted := func() {
				t.Helper()
				m.shell("xdotool search --name '^sink$' windowactivate --sync key ctrl+b")
				var typed string
				desk.Eventually(t, "the mark", func() bool {
					typed = string(must(os.ReadFile(file)))
					return strings.HasSuffix(typed, "\x02")
				})
				if rest := strings.Trim(typed, "helo \x02"); rest != "" {
					t.Errorf("the terminal got %.200q", rest)
				}
			}

			typeAtLength(t.Context())
			thief := m.desktop.Run(t, "xterm", "-T", "thief")
			m.observeWhen("thief", "thief")
			thief.Kill()
			isBack("another window took the keyboard")
			nothingWasConverted()

			m.do("screen_observe", `{"window":"sink"}`)
			typeAtLength(t.Context())
			m.kill()
			isBack("a kill")
			m.noKeeperIsLeft()
			nothingWasConverted()
		})
	}
}
