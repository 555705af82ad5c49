//go:build linux

package e2e

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"deskhand/test/desk"
)

const testCard = "5555 5555 5555 4444"

// sshKey makes a real key in a new .ssh folder, and gives its path and the lines of its body.
func sshKey(t *testing.T) (path string, body []string) {
	path = filepath.Join(t.TempDir(), ".ssh", "id_rsa")
	check(t, os.Mkdir(filepath.Dir(path), 0o700))
	check(t, exec.Command("ssh-keygen", "-q", "-t", "ecdsa", "-N", "", "-C", "test", "-f", path).Run())
	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile(path)))), "\n")
	return path, lines[1 : len(lines)-2] // the last may be too short to look for
}

// pixelText gives what tesseract reads in an image, with no part played by the server.
func pixelText(t *testing.T, picture image.Image) reply {
	t.Helper()
	var encoded bytes.Buffer
	check(t, png.Encode(&encoded, imaging.Resize(picture, 3*picture.Bounds().Dx(), 0, imaging.Lanczos)))
	tesseract := exec.Command("tesseract", "-", "-", "--psm", "11")
	tesseract.Stdin, tesseract.Env = &encoded, append(os.Environ(), "OMP_THREAD_LIMIT=1")
	return reply{t: t, call: "the image", Text: string(must(tesseract.Output()))}
}

// showsNoSecret fails if the image has any of the test card's digits, or a run of text as long as a key's.
func (r reply) showsNoSecret() reply {
	r.t.Helper()
	read := pixelText(r.t, r.image()).lacks("5555", "4444")
	for _, word := range strings.Fields(read.Text) {
		if len(word) > 30 && !strings.Contains(word, "/tmp") && !strings.Contains(word, "--") {
			r.t.Fatalf("%s: the image shows %q", r.call, word)
		}
	}
	return read
}

func TestSecretsInTextAreMaskedAndBlanked(t *testing.T) {
	t.Parallel()
	key, body := sshKey(t)
	notes := filepath.Join(t.TempDir(), "notes.txt")
	check(t, os.WriteFile(notes, []byte("Shopping list\nOrder 4111111111111112\n"+testCard+"\n"+string(must(os.ReadFile(key)))+"The end\n"), 0o600))
	secrets := append(body, "5555")
	a := start(t, options{Settings: instant + "pythonOnly: {provideTool: true}\n"})

	a.do("app_launch", `{"name":"mousepad","open":%s}`, js(notes)).lacks(secrets...)
	a.do("screen_read", `{}`).has("Order 4111111111111112", "[card number hidden]", "[private key hidden]", "The end").lacks(secrets...)
	a.do("screen_observe", `{"mode":"vision"}`).lacks(secrets...)
	a.do("screen_observe", `{"mode":"native"}`).lacks(secrets...).showsNoSecret().has("Search")
	a.do("screen_zoom", `{}`).showsNoSecret()
	a.do("screen_observe", `{"window":"screen"}`).showsNoSecret()
	// A search must not confirm a guess at part of one.
	a.try("screen_observe", `{"window":"mousepad","query":"5555 5555"}`).lacks("hidden]")

	a.do("screen_observe", `{"window":"mousepad","mode":"ax"}`)
	a.do("computer_key", `{"key":"ctrl+a"}`)
	a.do("computer_key", `{"key":"ctrl+c"}`)
	a.do("clipboard", `{}`).has("Shopping list").lacks(secrets...)
	a.do("python", `{"code":%s}`, js("print(open("+js(notes)+").read())")).has("Shopping list").lacks(secrets...)

	// With no tree, only the pixels tell.
	a.desktop.Run(t, "xterm", "-fa", "Monospace", "-fs", "12", "-T", "plain "+testCard, "-e", "sh", "-c", `cat "$0"; sleep 600`, notes)
	plain := a.observeWhen("plain", `end"`).lacks(secrets...)
	// OCR can miss a line of a key, so here the pixels themselves are looked at: no ink lies between the markers.
	const halfLine = 12
	top, bottom := plain.numbers(`BEGIN.*@\(\d+,(\d+)\)`)[0]+halfLine, plain.numbers(`END.*@\(\d+,(\d+)\)`)[0]-halfLine
	between := imaging.Grayscale(imaging.Crop(plain.image(), image.Rect(5, top, 400, bottom)))
	if len(between.Pix) == 0 || slices.Min(between.Pix) < 80 {
		t.Errorf("there is text between y=%d and y=%d", top, bottom)
	}
	a.do("screen_zoom", `{}`).showsNoSecret().has("Shopping", "The end")
	a.do("screen_observe", `{"window":"screen"}`).showsNoSecret()
	a.do("app_list", `{}`).has("plain [card number hidden]")
	a.do("computer_key", `{"window":"plain","key":"left"}`)
	var pictures []reply
	desk.Eventually(t, "a picture of the launch and of each key", func() bool {
		pictures = picturesIn(t, a.owner("trace", "export"))
		return len(pictures) == 4
	})
	pictures[0].showsNoSecret().has("Search")
	pictures[3].showsNoSecret().has("Shopping")
	a.stateLacks(secrets[:len(body)]...)
	a.stateLacks(testCard)
}

func TestKeyFilesStayClosed(t *testing.T) {
	t.Parallel()
	key, body := sshKey(t)
	a := start(t, options{Settings: instant + "  approvals: allow\n"})
	a.refused("app_not_allowed", "app_launch", `{"name":"mousepad","open":%s}`, js(key))
	a.do("app_launch", `{"name":"mousepad","open":%s}`, js(key+".pub")).has("ecdsa-sha2")

	// The chooser starts in the open file's folder.
	a.do("computer_key", `{"key":"ctrl+o"}`)
	row := a.observeWhen("Open File", `"id_rsa"`).place(`cell "id_rsa"`)
	a.refused("app_not_allowed", "computer_double_click", `{"x":%d,"y":%d}`, row.X, row.Y)
	a.do("computer_key", `{"key":"ctrl+l"}`)
	a.refused("app_not_allowed", "computer_type", `{"text":%s,"submit":true}`, js(key))
	a.do("computer_click", `{"label":"Cancel"}`)

	a.desktop.Run(t, "mousepad", "--disable-server", key)
	desk.Eventually(t, "the owner's window", func() bool { return strings.Contains(a.do("app_list", `{}`).Text, "hid") })
	a.refused("app_not_allowed", "screen_observe", `{"window":"id_rsa - Mousepad"}`).lacks(body...)
}

func TestACardIsTreatedAsAPassword(t *testing.T) {
	t.Parallel()
	a := start(t, options{Settings: instant + "  approvals: allow\n"})
	form := a.desktop.Run(t, "zenity", "--forms", "--title", "Checkout", "--add-entry", "Kartennummer", "--add-entry", "CVC", "--add-entry", "Note")
	a.observeWhen("Checkout", `"CVC"`)
	a.refused("password_field", "computer_type", `{"label":"Kartennummer","text":"5555"}`)
	a.refused("password_field", "computer_type", `{"label":"CVC","text":"737"}`)
	a.refused("password_field", "computer_type", `{"label":"Note","text":%s}`, js(testCard))
	a.refused("password_field", "clipboard", `{"action":"write","text":%s}`, js(testCard))
	a.do("computer_type", `{"label":"Note","text":"5555 5555"}`)
	a.refused("password_field", "computer_type", `{"text":" 5555 4444"}`)
	a.do("computer_type", `{"text":"gift","replace":true}`)

	// The owner fills it in.
	a.do("computer_key", `{"key":"shift+tab","repeat":2}`)
	owner := exec.Command("xdotool", "type", testCard+"\t73737")
	owner.Env = a.env
	check(t, owner.Run())
	a.do("screen_observe", `{"mode":"vision"}`).lacks("5555", "73737")
	a.do("screen_observe", `{}`).lacks("5555", "73737")
	a.do("screen_read", `{}`).lacks("5555", "73737")
	a.do("screen_zoom", `{}`).showsNoSecret().has("gift").lacks("737")
	a.do("computer_click", `{"label":"OK"}`)
	desk.Eventually(t, "the form's values", func() bool { return strings.Contains(form.Output(), testCard+"|73737|gift") })
}

func TestATerminalsPasswordPromptTakesNoText(t *testing.T) {
	t.Parallel()
	a := start(t, options{Settings: instant + "  approvals: allow\n"})
	a.desktop.Run(t, "lxterminal", "-t", "login", "-e", `python3 -c "import getpass; getpass.getpass()"`)
	a.observeWhen("login", "Password:")
	a.refused("password_field", "computer_type", `{"text":"guess\n"}`)
}

func TestASecretThatAppearsBetweenImagesIsBlanked(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	p := a.probe("probe")
	for _, change := range [][2]string{{"fill|Name|" + testCard, "fill|Name|plain"}, {"relabel|Idle|" + testCard, "relabel|Idle|Idle"}} {
		a.do("screen_observe", `{"window":"screen"}`).lacks("hide a secret")
		p.tell(change[0])
		for range 2 {
			a.do("screen_observe", `{"window":"screen"}`).has("hide a secret").showsNoSecret()
		}
		p.tell(change[1])
	}
}
