package safety

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"deskhand/internal/refusal"
	"deskhand/safety/secret"
)

// App is the application, and the window of it, that an action goes to.
type App struct {
	// Name is empty when the app could not be identified.
	Name string
	// Aliases are its other names: program, window class, bundle id.
	Aliases []string
	PID     int
	Window  uint64
	Title   string
	// Address is the URL of the page or document that the window shows, where that is known.
	Address string
	// Terminal: known to be one. The common ones are also recognised by name.
	Terminal bool
}

// Verb is the kind of an action.
type Verb string

// The verbs.
const (
	Launch         Verb = "launch"
	Hover          Verb = "hover"
	Scroll         Verb = "scroll"
	Click          Verb = "click"
	Drag           Verb = "drag"
	Key            Verb = "key"
	Type           Verb = "type"
	Manage         Verb = "manage"
	ReadClipboard  Verb = "read_clipboard"
	WriteClipboard Verb = "write_clipboard"
	// RunPython is the python tool, which the stop switch and the audit log also cover.
	RunPython Verb = "run_python"
)

// operates reports whether the verb can make an app do something, beyond showing more of itself.
func (v Verb) operates() bool { return v == Click || v == Drag || v == Key || v == Type }

// Action is one thing about to be done to the desktop.
type Action struct {
	Verb Verb
	App  App
	// Into is the window where a drag ends, if that is another one.
	Into *App
	// Controls is everything that the action will really hit, found live.
	Controls []Control
	Reach    Reach
	Context  Context
	// Unverified: the window has no tree, and Controls, if any, come from OCR.
	Unverified bool
	// Chord is platform.Chord.String(), for Key.
	Chord string
	// Detail is the rest of what makes it this action, and is safe to log: "double", "right"
	// or "middle" for a click or drag, "close" for Manage, the file or URL for Launch.
	Detail     string
	TextLength int
	// Text is what the action types, pastes or puts on the clipboard. It is never stored.
	Text string `json:"-"`
	// Command is the command line that the action would run or add to. The owner is shown it,
	// and it is never logged.
	//
	// For input to a terminal or a Run dialog, it is what already stands on the input line,
	// followed by the Text that the action types or pastes. For Launch, it is the program and its
	// arguments if they run in a terminal, and otherwise empty. Input that could run a command
	// is asked about even if this is empty, as one whose command is not known.
	Command string `json:"-"`
	// Secret is set if what the action types is a stored secret. Text is then empty.
	Secret *SecretUse `json:",omitempty"`
	// Picture gives a JPEG of the target. It is called only when the action is held.
	Picture func() []byte `json:"-"`
}

// Outcome is how a delivered action ended. Code is empty if it went well.
type Outcome struct {
	Code    refusal.Code
	Changed bool
	// NothingSent: a condition failed before any input, so an approval for it still stands.
	NothingSent bool
}

// Fingerprint is equal only for the same action on the same, unchanged target. The title
// counts, since it often says which folder, message or account the action applies to.
func (a Action) Fingerprint() string {
	a.App.Aliases, a.App.Address, a.Reach.Why = nil, "", ""
	// What surrounds a control decides whether to ask, but is not part of what was asked.
	a.Controls = append([]Control(nil), a.Controls...)
	for i := range a.Controls {
		a.Controls[i].Beside, a.Controls[i].Undo, a.Controls[i].Editing = "", false, false
	}
	text, _ := json.Marshal(a) // it holds only text, numbers and lists
	sum := sha256.Sum256(fmt.Appendf(text, "%q%q", a.Text, a.Command))
	return hex.EncodeToString(sum[:])
}

// describe says what the action does, without the app and without anything typed.
func (a Action) describe() string {
	words := []string{strings.ReplaceAll(string(a.Verb), "_", " ")}
	switch {
	case a.Secret != nil:
		words = append(words, "secret", strconv.Quote(a.Secret.Name))
	case a.Verb == Type || a.Verb == WriteClipboard || a.Verb == RunPython:
		words = append(words, fmt.Sprintf("%d characters", a.TextLength))
	case a.Verb == Key && utf8.RuneCountInString(strings.TrimPrefix(a.Chord, "shift+")) == 1:
		// Text can be typed one key at a time.
		words = append(words, "(a character)")
	case a.Verb == Key:
		words = append(words, a.Chord)
	}
	if a.Detail != "" {
		words = append(words, "("+strings.Trim(quote(secret.MaskAddress(a.Detail)), `"`)+")")
	}
	if target := a.target().describe(); target != "" {
		words = append(words, "on", target)
	}
	return strings.Join(words, " ")
}

// target is the control to name: the one that is activated, else the first.
func (a Action) target() Control {
	if len(a.Controls) == 0 {
		return Control{}
	}
	return a.Controls[max(0, slices.IndexFunc(a.Controls, func(c Control) bool { return c.Acts }))]
}

func (c Control) describe() string {
	// Some toolkits name a field after its contents.
	if c.Name == "" || c.Password || c.Name == c.Value {
		return c.Role
	}
	return strings.TrimSpace(c.Role + " " + quote(c.Name))
}

func (app App) describe() string {
	if app.Name == "" {
		return "an unidentified app"
	}
	return quote(app.Name)
}

// maxQuoted keeps a question or a log line short enough to read.
const maxQuoted = 160

// quote keeps text from a screen on one line, out of a terminal's control, and free of secrets.
func quote(text string) string { return strconv.Quote(shorten(secret.Mask(text), maxQuoted)) }

func shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) > limit {
		return string([]rune(text)[:limit]) + "…"
	}
	return text
}
