package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"deskhand/internal/install"
	"deskhand/internal/refusal"
	"deskhand/platform"
	"deskhand/tools"
)

const (
	// selftestText has what goes wrong first: an accent, Chinese, and an emoji beyond 16 bits.
	selftestText = "Café 你好 😀"
	// selftestPatience is how long a result may take to show on a slow machine.
	selftestPatience = 15 * time.Second
	// selftestHold outlasts the usual wait before a key repeats.
	selftestHold = 800 * time.Millisecond
	selftestPoll = 200 * time.Millisecond
)

// editors are each system's own, in the order tried.
var editors = map[string][]string{
	"windows": {"Notepad"},
	"darwin":  {"TextEdit"},
	"linux":   {"mousepad", "gedit", "org.gnome.TextEditor", "featherpad", "kwrite", "kate", "xed", "pluma"},
}

// trial drives an editor through the tools, under the owner's own guards. The file that the
// editor saves is the truth.
type trial struct {
	session *session
	file    string
	// window and field are the editor's id and its text field's number, once they are known.
	window string
	field  int
	// saved is what the file held when it was last checked.
	saved string
}

// toolArguments are those of every tool that the trial calls.
type toolArguments struct {
	Name    string `json:"name,omitempty"`
	Open    string `json:"open,omitempty"`
	Window  string `json:"window,omitempty"`
	Element int    `json:"element,omitempty"`
	Text    string `json:"text,omitempty"`
	Key     string `json:"key,omitempty"`
	Action  string `json:"action,omitempty"`
	Value   string `json:"value,omitempty"`
	HoldMs  int64  `json:"hold_ms,omitempty"`
}

func selftest(ctx context.Context, out io.Writer, flags displayFlags) error {
	fmt.Fprintf(out, "deskhand %s\n%s (%s/%s)\nLeave the mouse and keyboard alone until it ends.\n", versionAndCommit(), systemVersion(), runtime.GOOS, runtime.GOARCH)
	return shareable(driveEditor(ctx, out, flags))
}

func driveEditor(ctx context.Context, out io.Writer, flags displayFlags) error {
	// With a byte order mark, every editor saves as UTF-8.
	file, err := os.CreateTemp("", "deskhand-selftest-*.txt")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString("\uFEFFselftest")
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	t := &trial{file: file.Name()}
	if t.session, err = openSession(ctx, flags); err != nil {
		return err
	}
	defer t.session.Close()

	c := &checkup{out: out}
	if runtime.GOOS == "darwin" {
		c.need("permissions", "Accessibility and Screen Recording are granted", shareable(checkPermissions(ctx, flags)))
	}
	for _, step := range []struct {
		name, proves string
		run          func(context.Context) error
		// optional: a system may declare that it lacks this.
		optional bool
	}{
		{"launch", "the editor opened a file", t.launch, false},
		{"elements", "its text field is listed, with the file's text", t.observe, false},
		{"capture", "a zoom gave an image", t.zoom, runtime.GOOS == "linux"}, // KWin without OpenGL gives none
		{"click", "the field was clicked", t.click, false},
		{"type", selftestText + " was typed and read back", t.write, false},
		{"keys", "the save shortcut put exactly that in the file", t.saveTyped, false},
		{"hold", "a key was held, and let go", t.hold, true},
		{"select", "a word was selected, and typing replaced just that", t.selectWord, true},
		{"set", "the field was set to other text", t.set, true},
		{"close", "the window went", t.close, false},
	} {
		if c.failed { // each step builds on the one before
			c.say("skip", step.name, "not tried")
		} else if err := step.run(ctx); step.optional && isMissing(err) {
			c.say("none", step.name, shareable(err).Error())
		} else {
			c.need(step.name, step.proves, shareable(err))
		}
	}
	if c.failed {
		return errors.New("the self-test failed; see FAIL above, and close the editor if it is still open")
	}
	return nil
}

// checkPermissions comes first, since without them the editor's window would merely not be found.
func checkPermissions(ctx context.Context, flags displayFlags) error {
	open, _, err := newOpener(flags)
	if err != nil {
		return err
	}
	backend, err := open(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = backend.Close() }() // it holds nothing down
	screen, err := backend.Screen.Whole(ctx)
	if err != nil {
		return err
	}
	_, inputErr := backend.Input.Pointer(ctx, screen)
	_, captureErr := backend.Screen.Capture(ctx, screen)
	return errors.Join(inputErr, captureErr)
}

func (t *trial) call(ctx context.Context, tool string, arguments toolArguments) (tools.Result, error) {
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return tools.Result{}, err
	}
	result, err := t.session.toolbox.Call(ctx, tool, encoded)
	if err != nil {
		return result, fmt.Errorf("%s: %w", tool, refusal.From(err))
	}
	return result, nil
}

// patiently tries until try succeeds, and otherwise gives its last error.
func patiently(ctx context.Context, try func() error) error {
	for limit := time.Now().Add(selftestPatience); ; time.Sleep(selftestPoll) {
		if err := try(); err == nil || ctx.Err() != nil || time.Now().After(limit) {
			return err
		}
	}
}

// title is the part of the file's name that every editor shows.
func (t *trial) title() string { return strings.TrimSuffix(filepath.Base(t.file), ".txt") }

func (t *trial) launch(ctx context.Context) error {
	for _, editor := range editors[runtime.GOOS] {
		_, err := t.call(ctx, "app_launch", toolArguments{Name: editor, Open: t.file})
		if err != nil && refusal.From(err).Code == refusal.NotFound {
			continue
		}
		if err != nil {
			return err
		}
		// Found by its title, so that no document of the user's is ever typed into.
		t.window = t.title()
		return patiently(ctx, func() error {
			_, err := t.call(ctx, "screen_observe", toolArguments{Window: t.window})
			return err
		})
	}
	names := strings.Join(editors[runtime.GOOS], ", ")
	if runtime.GOOS == "linux" {
		return fmt.Errorf("no editor was found (%s); %w", names, install.Missing("mousepad"))
	}
	return fmt.Errorf("no editor was found; install %s", names)
}

// shows waits until a field's value starts with text, and notes its number.
func (t *trial) shows(ctx context.Context, text string) error {
	field := regexp.MustCompile(`\[(\d+)\] text .*value="(\\ufeff|\x{FEFF})?` + regexp.QuoteMeta(text))
	return patiently(ctx, func() error {
		seen, err := t.call(ctx, "screen_observe", toolArguments{Window: t.window})
		if err != nil {
			return err
		}
		found := field.FindStringSubmatch(seen.Text)
		if found == nil {
			return ownText{fmt.Errorf("no field holds %q; %d elements are listed, and %d are text fields", text,
				strings.Count(seen.Text, "] "), strings.Count(seen.Text, "] text "))}
		}
		t.field, err = strconv.Atoi(found[1])
		return err
	})
}

func (t *trial) observe(ctx context.Context) error { return t.shows(ctx, "selftest") }

func (t *trial) zoom(ctx context.Context) error {
	zoomed, err := t.call(ctx, "screen_zoom", toolArguments{Element: t.field})
	if err == nil && len(zoomed.JPEG) == 0 {
		return errors.New("screen_zoom gave no image")
	}
	return err
}

func (t *trial) click(ctx context.Context) error {
	_, err := t.call(ctx, "computer_click", toolArguments{Window: t.window, Element: t.field})
	return err
}

func (t *trial) shortcut(ctx context.Context, key platform.Key) error {
	chord := platform.Chord{Modifiers: platform.Ctrl, Key: key}
	if runtime.GOOS == "darwin" {
		chord.Modifiers = platform.Super
	}
	_, err := t.call(ctx, "computer_key", toolArguments{Window: t.window, Key: chord.String()})
	return err
}

func (t *trial) write(ctx context.Context) error {
	if err := t.shortcut(ctx, "a"); err != nil {
		return err
	}
	if _, err := t.call(ctx, "computer_type", toolArguments{Window: t.window, Text: selftestText}); err != nil {
		return err
	}
	return t.shows(ctx, selftestText)
}

// save waits until the editor has written a text that is right.
func (t *trial) save(ctx context.Context, right func(string) bool) error {
	if err := t.shortcut(ctx, "s"); err != nil {
		return err
	}
	return patiently(ctx, func() error {
		saved, err := os.ReadFile(t.file)
		if t.saved = strings.Trim(string(saved), "\uFEFF\r\n"); err == nil && !right(t.saved) {
			return ownText{fmt.Errorf("the file holds %q", saved)}
		}
		return err
	})
}

func (t *trial) saveExactly(ctx context.Context, want string) error {
	return t.save(ctx, func(saved string) bool { return saved == want })
}

func (t *trial) saveTyped(ctx context.Context) error { return t.saveExactly(ctx, selftestText) }

// hold uses a digit, since a held letter opens a menu of accents on macOS. A key that was still down would go on past the "!".
func (t *trial) hold(ctx context.Context) error {
	if _, err := t.call(ctx, "computer_key", toolArguments{Window: t.window, Key: "7", HoldMs: selftestHold.Milliseconds()}); err != nil {
		return err
	}
	if _, err := t.call(ctx, "computer_type", toolArguments{Window: t.window, Text: "!"}); err != nil {
		return err
	}
	return t.save(ctx, regexp.MustCompile("^"+selftestText+"7+!$").MatchString)
}

func (t *trial) selectWord(ctx context.Context) error {
	const word, other = "你好", "世界"
	if _, err := t.call(ctx, "computer_select", toolArguments{Window: t.window, Text: word}); err != nil {
		return err
	}
	if _, err := t.call(ctx, "computer_type", toolArguments{Window: t.window, Text: other}); err != nil {
		return err
	}
	return t.saveExactly(ctx, strings.Replace(t.saved, word, other, 1))
}

func (t *trial) set(ctx context.Context) error {
	const text = "Set anew"
	if err := t.shows(ctx, strings.Fields(selftestText)[0]); err != nil {
		return err
	}
	if _, err := t.call(ctx, "computer_set", toolArguments{Window: t.window, Element: t.field, Value: text}); err != nil {
		return err
	}
	return t.saveExactly(ctx, text)
}

func (t *trial) close(ctx context.Context) error {
	if _, err := t.call(ctx, "window_manage", toolArguments{Window: t.window, Action: "close"}); err != nil {
		return err
	}
	return patiently(ctx, func() error {
		running, err := t.call(ctx, "app_list", toolArguments{})
		if err == nil && strings.Contains(running.Text, t.title()) {
			return errors.New("the window is still open")
		}
		return err
	})
}
