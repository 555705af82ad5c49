package desktop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskhand/platform"
	"deskhand/vision"
)

// View says what to observe and how.
type View struct {
	// Window is an id, pid, title or app, or "screen". Empty means the one in front.
	Window string
	Mode   Mode
	// Query keeps only elements that contain it, and looks off screen too.
	Query       string
	MaxElements int
	Marks       bool
}

// Observe lists a window, takes its snapshot and makes it the current one.
func (d *Desktop) Observe(ctx context.Context, view View) (Answer, error) {
	view.Mode = cmp.Or(view.Mode, TreeMode)
	var forObserver []byte
	answer, err := d.withTurn(ctx, func(t *turn) (Answer, error) {
		w, err := t.chooseFront(ctx)
		if view.Window != "" {
			w, err = t.choose(ctx, view.Window)
		}
		if err != nil {
			return Answer{}, err
		}
		s, err := t.readAs(ctx, w, view.Mode)
		if err != nil {
			return Answer{}, err
		}
		p := t.newPage()
		p.room = cmp.Or(view.MaxElements, p.room)
		t.present(ctx, p, s, view)
		t.makeCurrent(w.ID)

		// Without a list to go by, the model needs the image whatever it asked for.
		blind := !s.hasTree && view.Mode == TreeMode || s.noOCR != nil
		var jpeg []byte
		if blind || view.Mode != TreeMode || view.Marks {
			jpeg = t.illustrate(ctx, p, s, view.Marks)
		}
		if view.Mode == VisionMode || blind && w.ID != platform.WholeScreen {
			forObserver = jpeg
		}
		if view.Mode == VisionMode && !blind && !view.Marks {
			jpeg = nil // the mode is for models that cannot see
		}
		return Answer{Text: p.String(), JPEG: jpeg}, nil
	})
	// An observer takes seconds, so the desktop is free again by now.
	if forObserver != nil {
		answer.Text += d.observerNote(ctx, forObserver, view.Query)
	}
	return answer, err
}

// present writes a whole scene on the page, and so renews its snapshot.
func (t *turn) present(ctx context.Context, p *page, s *scene, view View) {
	t.remember(s, view.Mode)
	p.add("%s", s.header())
	t.addCaveats(p, s, view.Mode)
	if s.window.ID == platform.WholeScreen {
		p.add("%s", t.listOf(func(w platform.Window) string {
			if w.State == platform.Minimized {
				return windowLine(w) + windowFlags(w)
			}
			return windowLine(w) + windowFlags(w) + " at " + span(s.space.boxToImage(w.Bounds))
		}))
	}
	if view.Query != "" {
		t.listMatches(ctx, p, s, view.Query)
		return
	}
	listed, blank := thinBlankCells(s.listed)
	if len(listed) > p.room {
		// What was just opened matters more than what is under it.
		listed = slices.Concat(filter(listed, s.inPopup), filter(listed, func(e platform.Element) bool { return !s.inPopup(e) }))
	}
	t.list(p, s, "", listed...)
	if len(blank) > 0 {
		p.add("(%d more empty cells, up to %s; an address works as a label)", len(blank), blank[len(blank)-1].Name)
	}
}

func (t *turn) addCaveats(p *page, s *scene, mode Mode) {
	if !t.toldLimits {
		t.toldLimits = true
		for _, limit := range t.system.Limits {
			p.add("(%s)", limit)
		}
	}
	if dialog, ok := t.modalOver(s.window); ok && t.allowed(dialog) {
		p.add("(behind the modal dialog %s)", windowLine(dialog))
	}
	if s.Incomplete != "" {
		p.add("(elements may be missing: %s)", s.Incomplete)
	}
	switch {
	case s.window.State == platform.Minimized:
		p.add("(minimized; window_manage focus restores it)")
	case t.lostTree(s):
		p.add("(input is refused until its elements can be read; wait, then observe again)")
	case s.byOCR && mode == VisionMode:
		p.add("(text read by OCR)")
	case s.byOCR:
		p.add("(no accessibility tree, so this is the image and its text read by OCR; input here is unverified)")
	case s.noOCR != nil && s.hasTree:
		p.add("(no OCR, so this is the plain list: %v)", s.noOCR)
	case s.noOCR != nil:
		p.add("(no accessibility tree, so use the image and x, y; no OCR: %v)", s.noOCR)
	case !s.hasTree && s.window.ID != platform.WholeScreen:
		p.add("(no accessibility tree, so use the image and x, y, or mode=vision)")
	}
	if !s.hasTree && s.window.Kind == platform.DialogWindow {
		// As in Chromium's file chooser, where Enter after a path chooses nothing.
		p.add("(the default button may be Cancel, so click a button rather than press Enter)")
	}
	if pane, ok := first(s.listed, s.isOpaque); ok && mode == TreeMode {
		p.add("(%s does not list what it shows; mode=vision reads it, or try another view of it)", title(pane.Role, pane.Name))
	}
}

// isOpaque reports whether e fills much of the window yet nothing in it is listed, as a canvas or some icon views do.
func (s *scene) isOpaque(e platform.Element) bool {
	return e.Role == platform.Group && 3*area(e.Bounds) > area(s.window.Content()) &&
		!slices.ContainsFunc(s.listed, func(other platform.Element) bool { return other.Ref != e.Ref && centre(other.Bounds).In(e.Bounds) })
}

func (t *turn) listMatches(ctx context.Context, p *page, s *scene, query string) {
	matches := filter(s.listed, func(e platform.Element) bool { return mentions(e, query) })
	if s.hasTree && !s.byOCR {
		others, incomplete := t.findOffscreen(ctx, s, query, p.room+1)
		matches = append(matches, others...)
		if incomplete != "" {
			p.add("(the search off screen is incomplete: %s)", incomplete)
		}
	}
	if len(matches) == 0 {
		p.add("nothing matches %s; leave query out to list all %d elements on screen", quote(query, maxName), len(s.listed))
	}
	t.list(p, s, "", matches...)
}

func mentions(e platform.Element, text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(strings.ToLower(e.Name), text) || strings.Contains(strings.ToLower(e.Value), text)
}

// findOffscreen gives the elements that contain text and are not on screen.
func (t *turn) findOffscreen(ctx context.Context, s *scene, text string, limit int) (found []platform.Element, incomplete string) {
	reading, err := t.find(ctx, s.window, text, limit)
	if err != nil {
		return nil, err.Error()
	}
	all := newScene(s.window, s.space, reading)
	return filter(reading.Elements, func(e platform.Element) bool {
		_, onScreen := s.index[e.Ref]
		return !onScreen && all.worthListing(e)
	}), reading.Incomplete
}

func (t *turn) find(ctx context.Context, w platform.Window, text string, limit int) (platform.Reading, error) {
	return promptly(ctx, func(ctx context.Context) (platform.Reading, error) { return t.system.Tree.Find(ctx, w, text, limit) })
}

// illustrate gives the image for a page, or says on the page why there is none.
func (t *turn) illustrate(ctx context.Context, p *page, s *scene, marks bool) []byte {
	var marked []platform.Element
	if marks {
		marked = p.elements
	}
	jpeg, err := t.picture(ctx, s, marked)
	if err != nil {
		p.add("(no image: %s)", t.explain(ctx, err))
	}
	return jpeg
}

// maxDescription keeps a talkative observer within the answer's size, in characters.
const maxDescription = 2000

func (d *Desktop) observerNote(ctx context.Context, jpeg []byte, question string) string {
	description, err := vision.Describe(ctx, jpeg, question, d.options.Settings().Vision)
	switch {
	case errors.Is(err, vision.ErrNoObserver):
		return ""
	case err != nil:
		return fmt.Sprintf("\n(no observer described the image: %s)", quote(err.Error(), maxDescription))
	}
	return fmt.Sprintf("\nThe observer %s describes the image:\n%s", description.Observer,
		quoteBlock(fmt.Sprintf("%.*s", maxDescription, description.Text)))
}
