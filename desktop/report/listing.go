package report

import (
	"slices"

	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/platform"
)

// Listing is a whole window, with what the model should know about it.
type Listing struct {
	Scene *scene.Scene
	Mode  scene.Mode
	// Limits are the desktop's, if they have not been told yet.
	Limits []string
	// Modal is the dialog that keeps input from the window.
	Modal *platform.Window
	// LostTree: a fault hides the window's elements.
	LostTree bool
	// Windows is the list that goes with the whole screen.
	Windows string

	// Query, if set, keeps only the elements that contain it. Offscreen and Passages are further
	// matches, and SearchIncomplete says why there may be more.
	Query            string
	Offscreen        []platform.Element
	Passages         []Passage
	SearchIncomplete string
}

// Listing writes a whole window.
func (p *Page) Listing(l Listing) {
	s := l.Scene
	p.Add("%s", words.Header(s))
	p.caveats(l)
	if l.Windows != "" {
		p.Add("%s", l.Windows)
	}
	if l.Query != "" {
		p.matches(l)
		return
	}
	listed, blank := scene.ThinBlankCells(s.Shown())
	if len(listed) > p.room {
		// What was just opened matters more than what is under it.
		listed = slices.Concat(list.Filter(listed, s.InPopup), list.Filter(listed, func(e platform.Element) bool { return !s.InPopup(e) }))
	}
	p.fold(s, "", listed...)
	if len(blank) > 0 {
		p.Add("(%d more empty cells, up to %s; an address works as a label)", len(blank), blank[len(blank)-1])
	}
	p.selection(s, platform.Selection{})
}

func (p *Page) caveats(l Listing) {
	s := l.Scene
	for _, limit := range l.Limits {
		p.Add("(%s)", limit)
	}
	if l.Modal != nil {
		p.Add("(behind the modal dialog %s)", words.Window(*l.Modal))
	}
	if s.Incomplete != "" {
		p.Add("(elements may be missing: %s)", s.Incomplete)
	}
	switch {
	case s.Window.Elsewhere:
		p.Add("(on another workspace; any input, or window_manage focus, goes there)")
	case s.Window.State == platform.Minimized:
		p.Add("(minimized; window_manage focus restores it)")
	case l.LostTree:
		p.Add("(input is refused until its elements can be read; wait, then observe again)")
	case s.Grid != nil:
		p.Add("(no accessibility tree, so this is the image and the terminal's exact text; input here is unverified)")
	case s.ByOCR && l.Mode == scene.VisionMode:
		p.Add("(text read by OCR)")
	case s.ByOCR:
		p.Add("(no accessibility tree, so this is the image and its text read by OCR; input here is unverified)")
	case s.NoOCR != nil && s.HasTree:
		p.Add("(no OCR, so this is the plain list: %v)", s.NoOCR)
	case s.NoOCR != nil:
		p.Add("(no accessibility tree, so use the image and x, y; no OCR: %v)", s.NoOCR)
	case !s.HasTree && s.Window.ID != platform.WholeScreen:
		p.Add("(no accessibility tree, so use the image and x, y, or mode=vision)")
	}
	if !s.HasTree && s.Window.Kind == platform.DialogWindow {
		// There are file choosers where Enter after a path chooses nothing.
		p.Add("(the default button may be Cancel, so click a button rather than press Enter)")
	}
	if l.Mode != scene.VisionMode && l.Query == "" {
		p.canvases(s)
	}
}

// canvases gives the bounds of each area whose content is only pixels.
func (p *Page) canvases(s *scene.Scene) {
	pane, named := list.First(s.Listed, s.IsOpaque)
	if named {
		p.Add("(%s does not list what it shows in %s; mode=vision reads it)", words.Title(pane.Role, pane.Name), words.Span(s.Space.BoxToImage(pane.Bounds)))
	}
	for _, area := range s.Canvases {
		if s.HasTree && (!named || !area.Overlaps(pane.Bounds)) {
			p.Add("(canvas at %s; mode=native shows it)", words.Span(s.Space.BoxToImage(area)))
		}
	}
}
