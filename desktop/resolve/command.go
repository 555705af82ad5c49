package resolve

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/desktop/session"
	"deskhand/internal/list"
	"deskhand/platform"
	"deskhand/safety"
	"deskhand/safety/secret"
)

// InTerminal reports whether keys for a window go to a terminal's screen.
func (r *Resolver) InTerminal(s *scene.Scene) bool {
	focus, _ := s.Element(s.Focus())
	return focus.Role == platform.Terminal || !s.HasTree && session.AppOf(s.Window).IsTerminal()
}

// AddCommand says what a plan's input to a terminal or a Run dialog would run.
func (r *Resolver) AddCommand(ctx context.Context, p *plan.Plan) {
	s, err := r.view.Scene(ctx, p.Window.ID)
	if err != nil {
		return
	}
	a, seen := &p.Evidence, r.view.Snapshot(s.Window)
	if seen == nil {
		seen = new(session.Snapshot)
	}
	if under := seen.BeneathPopups; a.Pastes() && len(s.Window.Popups) > 0 && under != nil && r.InTerminal(under) {
		a.Controls = append(a.Controls, safety.Control{Role: string(platform.Terminal)})
	}
	enters := a.Verb == safety.Type || utf8.RuneCountInString(strings.TrimPrefix(a.Chord, "shift+")) == 1 || a.Pastes()
	if !a.TakesCommands() || !enters && !a.Runs() {
		return
	}
	text, known := a.Text, true
	if a.Pastes() {
		text, known = r.pasted(ctx, a)
	}
	if a.App.IsRunDialog() && s.HasTree {
		field, _ := list.First(s.Elements, scene.IsField)
		if in := p.Input.Text; in != nil && in.Replace {
			field.Value = ""
		}
		a.Command = field.Value + text
		return
	}

	shown, exact := r.lineOnScreen(ctx, s)
	if enters && secret.PasswordPrompt(shown) && seen.Line.Typed == "" {
		a.Controls = append(a.Controls, safety.Control{Role: string(platform.Password), Password: true})
	}
	typed := seen.Line.Typed
	switch {
	case !known:
		a.Context.Row.Text = shown
	case exact && (seen.Line.Edited || strings.HasSuffix(strings.TrimRight(shown, " "), strings.TrimRight(typed, " "))):
		// The screen does not show the spaces at a line's end.
		gap := typed[len(strings.TrimRight(typed, " ")):]
		if shown = strings.TrimRight(shown, " "); typed == "" && strings.TrimRight(shown, "$#%>❯:") != shown {
			gap = " "
		}
		a.Command = shown + gap + text
	case seen.Line.Edited || typed+text == "":
		a.Command = strings.TrimSpace(shown + " " + text)
	default:
		// The screen's last line is only OCR's reading, or is not the input line, as under a status bar.
		if a.Command = typed + text; !seen.Line.FromStart {
			a.Context.Row.Text = shown
		}
	}
}

// lineOnScreen gives the last line of a terminal that has any text, and whether that is exact.
func (r *Resolver) lineOnScreen(ctx context.Context, s *scene.Scene) (line string, exact bool) {
	terminals := list.Filter(s.Elements, scene.HasRole(platform.Terminal))
	terminals = scene.Narrow(terminals, func(e platform.Element) bool { return e.State.Has(platform.Focused) })
	var screen string
	if exact = len(terminals) > 0; exact {
		screen = terminals[0].Value
	} else if !s.HasTree {
		// OCR reads a caret, which may blink, as one of these.
		screen = strings.TrimRight(strings.ReplaceAll(scene.JoinRows(r.view.WithOCR(ctx, s).Listed), "\t", " "), " |_")
	}
	for _, line := range slices.Backward(strings.Split(screen, "\n")) {
		if strings.TrimSpace(line) != "" {
			return line, exact
		}
	}
	return "", exact
}

// pasted gives the text that a paste would insert, if that may be told. The other ways to paste
// take the selection, which cannot be read.
func (r *Resolver) pasted(ctx context.Context, a *safety.Action) (text string, known bool) {
	entry, byMenu := list.First(a.Controls, func(c safety.Control) bool { return c.Acts && c.Role == string(platform.MenuItem) })
	if !strings.HasSuffix(a.Chord, "+v") && (!byMenu || strings.Contains(strings.TrimSpace(entry.Name), " ")) {
		return "", false
	}
	text, err := r.view.Clipboard(ctx)
	// The approval is for this text, even where the question cannot show it.
	a.Controls = append(a.Controls, safety.Control{Hints: fmt.Sprintf("%x", sha256.Sum256([]byte(text)))})
	return text, err == nil && r.view.Guard.MayReadClipboard()
}

// NoteInput keeps track of a terminal's input line, after a plan's input was sent.
func (r *Resolver) NoteInput(p plan.Plan, o plan.Outcome) {
	w, _ := r.view.Window(p.Window.ID)
	seen, a := r.view.Snapshot(w), p.Evidence
	if seen == nil || !a.TakesCommands() {
		return
	}
	switch line := &seen.Line; {
	case p.Input.Text != nil:
		text := p.Input.Text.Text[:o.Delivered]
		if end := strings.LastIndexAny(text, "\r\n"); end >= 0 {
			*line, text = session.InputLine{FromStart: true}, text[end+1:]
		}
		line.Typed, line.Edited = line.Typed+text, line.Edited || strings.Contains(text, "\t")
	case a.Chord == "enter" || a.Chord == "ctrl+c":
		*line = session.InputLine{FromStart: true}
	case a.Verb == safety.Key || a.Pastes():
		line.Edited = true
	}
}
