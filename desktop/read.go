package desktop

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"deskhand/internal/refusal"
	"deskhand/platform"
)

const (
	// pageBytes leaves room under the 40 kB limit for the marks that start each line.
	pageBytes = 12000
	// maxRead is a book's worth of characters; a sheet or log can be endless.
	maxRead = 1_000_000
)

// Read gives one page of the whole text of a window or element. Pages count from 1.
func (d *Desktop) Read(ctx context.Context, window string, element, page int) (Answer, error) {
	return d.withTurn(ctx, func(t *turn) (Answer, error) {
		w, e, err := t.subject(ctx, window, element)
		if err != nil {
			return Answer{}, err
		}
		if e != nil && e.Role == platform.Password {
			return Answer{}, refusal.New(refusal.PasswordField, "element %d is a password field, which is never read. Ask the user", element)
		}
		// One character past the page shows whether another follows.
		text, source, err := t.fullText(ctx, w, e, min(page*pageBytes+1, maxRead))
		if err != nil {
			return Answer{}, err
		}
		body, err := paginate(text, page)
		return Answer{Text: windowLine(w) + source + "\n" + body}, err
	})
}

func (t *turn) fullText(ctx context.Context, w platform.Window, e *platform.Element, limit int) (text, source string, err error) {
	if e != nil && isOCR(e.Ref) {
		return e.Name, "", nil
	}
	var ref platform.Ref
	if e != nil {
		ref = e.Ref
	} else {
		s, err := t.read(ctx, w)
		if err != nil {
			return "", "", err
		}
		if !s.hasTree {
			s = t.withOCR(ctx, s)
			return joinRows(s.listed), " (read by OCR: only what is on screen)", s.noOCR
		}
		if pane, ok := s.mainContent(); ok {
			ref, source = pane.Ref, ", "+t.mention(s, pane)
		}
	}
	text, err = t.system.Tree.Text(ctx, w, ref, limit)
	if utf8.RuneCountInString(text) >= maxRead {
		source += fmt.Sprintf(" (cut at %d characters)", maxRead)
	}
	return text, source, err
}

// mainContent gives the document, editor or table that fills most of a window: what a
// person means by its text, rather than the captions of its toolbars.
func (s *scene) mainContent() (platform.Element, bool) {
	return first(s.Elements, func(e platform.Element) bool {
		content := hasRole(platform.Document, platform.Terminal, platform.Table)(e) || e.State.Has(platform.Multiline)
		return content && s.dialogs() == 0 && 2*area(e.Bounds) > area(s.window.Content())
	})
}

// joinRows lays pieces of text out as lines.
func joinRows(elements []platform.Element) string {
	var text strings.Builder
	for i, e := range elements {
		switch {
		case i == 0:
		case e.Bounds.Min.Y < centre(elements[i-1].Bounds).Y:
			text.WriteString("\t")
		default:
			text.WriteString("\n")
		}
		text.WriteString(e.Name)
	}
	return text.String()
}

// paginate gives one page of text, quoted. Pages end at a line's end where there is one.
func paginate(text string, page int) (string, error) {
	if text == "" && page == 1 {
		return "(no text)", nil
	}
	for n := 1; text != ""; n++ {
		end := len(text)
		if end > pageBytes {
			for end = pageBytes; end > pageBytes-utf8.UTFMax && !utf8.RuneStart(text[end]); {
				end--
			}
			if line := strings.LastIndexByte(text[:end], '\n'); line > pageBytes/2 {
				end = line + 1
			}
		}
		switch {
		case n < page:
			text = text[end:]
		case end < len(text):
			return fmt.Sprintf("%s\n(more on page=%d)", quoteBlock(strings.TrimSuffix(text[:end], "\n")), page+1), nil
		default:
			return quoteBlock(text), nil
		}
	}
	return "", refusal.New(refusal.InvalidArgument, "the text ends before page %d. Ask for an earlier page", page)
}
