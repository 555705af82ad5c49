package safety

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"deskhand/internal/config"
	"deskhand/safety/secret"
)

const (
	// maxFields is more than a payment or a message has. A change to any further one still makes a new question.
	maxFields = 20
	// maxValue shows a short message whole.
	maxValue = 300
	// maxCommand shows a script of some fifty lines whole, since its end matters as much as its start.
	maxCommand = 4000
)

// Details are what the owner is shown of an action while it waits. Secrets are masked, and the rest
// is text from the screen, which whoever shows it must keep as text.
type Details struct {
	Kinds   []config.Kind `json:"kinds,omitempty"`
	Window  string        `json:"window,omitempty"`
	Address string        `json:"address,omitempty"`
	Heading string        `json:"heading,omitempty"`
	Row     string        `json:"row,omitempty"`
	Fields  []FieldValue  `json:"fields,omitempty"`
	// MoreFields counts the filled fields that are left out.
	MoreFields int `json:"moreFields,omitempty"`
	// Text is what would be typed, other than a command.
	Text    string `json:"text,omitempty"`
	Command string `json:"command,omitempty"`
	// Unread names the parts that could not be read in full: "address", "row", "form" and "command".
	Unread []string `json:"unread,omitempty"`
	// Offer is what an answer for the whole session would allow. It is nil where there can be none.
	Offer *Permit `json:"offer,omitempty"`
}

// FieldValue is a filled field of a form.
type FieldValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func detailsOf(a Action, v verdict) Details {
	shown := func(text string) string { return shorten(secret.Mask(text), maxValue) }
	d := Details{
		Kinds: v.kinds(), Offer: offerFor(a, v),
		Address: shorten(secret.MaskAddress(a.Context.Address.Text), maxValue), Heading: shown(a.Context.Heading.Text), Row: shown(a.Context.Row.Text),
	}
	if a.App.Title != a.App.Name {
		d.Window = shown(a.App.Title)
	}
	for _, field := range a.Context.Form.Fields {
		if secret.CardField(field.Name, field.Hints) && field.Value != "" {
			field.Value = secret.Token.Mark()
		}
		switch {
		case field.Value == "":
		case len(d.Fields) == maxFields:
			d.MoreFields++
		default:
			d.Fields = append(d.Fields, FieldValue{shown(field.Name), shown(field.Value)})
		}
	}
	if command := secret.Mask(a.Command); command == "" {
		d.Text = shown(a.Text)
	} else if d.Command = shorten(command, maxCommand); utf8.RuneCountInString(command) > maxCommand {
		d.Unread = append(d.Unread, "command")
	}
	if _, known := a.site(); !known && a.App.isIn(browsers) {
		d.Unread = append(d.Unread, "address")
	}
	if a.Context.Row.Certainty == Partial {
		d.Unread = append(d.Unread, "row")
	}
	if a.Context.Form.Certainty == Partial {
		d.Unread = append(d.Unread, "form")
	}
	if a.TakesCommands() && a.Runs() && a.Command == "" {
		d.Unread = append(d.Unread, "command")
	}
	return d
}

// kinds gives each kind that is asked about once, and not the empty one.
func (v verdict) kinds() []config.Kind {
	return slices.DeleteFunc(slices.Clone(config.AllKinds), func(kind config.Kind) bool {
		return !slices.ContainsFunc(v.asks, func(f finding) bool { return f.kind == kind })
	})
}

// Lines gives the details as labelled lines. Each text from the screen is quoted, so none can pass for a line of its own.
func (d Details) Lines() (lines []string) {
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, label+": "+strconv.Quote(text))
		}
	}
	if len(d.Kinds) > 0 {
		lines = append(lines, "Kind: "+joinKinds(d.Kinds, ", "))
	}
	add("Address", d.Address)
	add("Heading", d.Heading)
	add("Row", d.Row)
	for _, field := range d.Fields {
		add("Field "+strconv.Quote(field.Name), field.Value)
	}
	if d.MoreFields > 0 {
		lines = append(lines, fmt.Sprintf("Fields not shown: %d", d.MoreFields))
	}
	add("Text", d.Text)
	add("Command", d.Command)
	if len(d.Unread) > 0 {
		lines = append(lines, "Not known in full: "+strings.Join(d.Unread, ", "))
	}
	return lines
}

// headline asks about an action without its details, so it can be stored.
func headline(a Action, reason string) string {
	where := ""
	if a.Verb != ReadClipboard {
		where = " in " + a.App.describe()
	}
	if a.App.Title != "" && a.App.Title != a.App.Name {
		where += ", window " + quote(a.App.Title)
	}
	return fmt.Sprintf("Allow %s%s? It needs approval because %s.", a.describe(), where, reason)
}

func (p *Approval) setDetails(d Details) {
	p.Details, p.Question = d, p.Headline
	for _, line := range d.Lines() {
		p.Question += " " + line + "."
	}
}

// Prompt is Question with a line for each detail.
func (p Approval) Prompt() string {
	return strings.Join(append([]string{p.Headline}, p.Lines()...), "\n  ")
}

// Details and pictures are files, because a deleted row lingers in SQLite's free pages.
func (g *Guard) questionDir() string { return filepath.Join(g.home.StateDir, "questions") }

func (g *Guard) questionFile(id string) string { return filepath.Join(g.questionDir(), id+".json") }

func (g *Guard) pictureDir() string { return filepath.Join(g.home.StateDir, "pictures") }

func (g *Guard) pictureFile(id string) string { return filepath.Join(g.pictureDir(), id+".jpg") }

func (g *Guard) saveDetails(p Approval) error {
	text, err := json.Marshal(p.Details)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(g.questionDir(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(g.questionFile(p.ID), text, 0o600)
}

// loadDetails gives none for a question that has no file, as one from an older release.
func (g *Guard) loadDetails(id string) (d Details) {
	if text, err := os.ReadFile(g.questionFile(id)); err == nil {
		_ = json.Unmarshal(text, &d)
	}
	return d
}

// removeStrayFiles clears away what was kept for questions that no longer wait, as when a process
// died, or a question was answered while its picture was being taken.
func (t *transaction) removeStrayFiles(pending []Approval) {
	for _, dir := range []string{t.guard.questionDir(), t.guard.pictureDir()} {
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			// The name may also be that of another process's write in progress.
			if !slices.ContainsFunc(pending, func(p Approval) bool { return strings.Contains(file.Name(), p.ID) }) {
				_ = os.Remove(filepath.Join(dir, file.Name()))
			}
		}
	}
}
