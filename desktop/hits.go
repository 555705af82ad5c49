package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/platform"
	"deskhand/refusal"
	"deskhand/safety"
)

// What an action will really hit, whatever the model called it. The guard judges this.

const (
	// maxCaptionWords tells a button's caption from a sentence, where only pixels say which.
	maxCaptionWords = 5
	// maxQuestionElements tells a dialog that asks one question from a page of settings,
	// whose captions say nothing about what its OK does.
	maxQuestionElements = 16
	// maxHiddenSearch bounds the look for accelerators and default buttons that are off
	// screen. LibreOffice's menus, the largest, hold about a thousand items.
	maxHiddenSearch = 3000
)

// acts reports whether clicking e may do something, rather than tick or fill it.
func acts(e platform.Element) bool {
	return hasRole(platform.Button, platform.Toggle, platform.Link, platform.MenuItem, platform.Item)(e) ||
		e.State.Has(platform.Clickable) && !isControl(e) && !isPane(e) && e.Role != platform.Menu
}

func (s *scene) control(e platform.Element, activated bool) safety.Control {
	c := safety.Control{ID: string(e.Ref), Role: string(e.Role), Name: e.Name, Acts: activated, Password: e.Role == platform.Password}
	if isMenuPart(e) || s.inPopup(e) || isOCR(e.Ref) {
		c.ID = "" // these get new refs while the owner thinks
	}
	if activated {
		c.Dialog = s.dialogText(e)
	}
	return c
}

// dialogText gives the question that e answers, if it is in a dialog.
func (s *scene) dialogText(e platform.Element) string {
	heading, parts := s.window.Title, s.listed
	if dialog, ok := first(s.ancestors(e), hasRole(platform.Dialog)); ok {
		heading = dialog.Name
		parts = filter(parts, func(part platform.Element) bool { return s.within(part, dialog.Ref) })
	} else if s.window.Kind != platform.DialogWindow && len(parts) > maxQuestionElements {
		return ""
	}
	lines := []string{heading}
	if len(parts) <= maxQuestionElements {
		for _, part := range parts {
			if isStatic(part) && part.Ref != e.Ref || part.Role == platform.Text && !isField(part) {
				lines = append(lines, strings.TrimSpace(part.Name+" "+part.Value))
			}
		}
	}
	return strings.Join(lines, "\n")
}

// hit is what is at a point.
type hit struct {
	// chain is the innermost element and its ancestors.
	chain    []platform.Element
	controls []safety.Control
	// blind: the tree could not say.
	blind bool
}

// operable gives the innermost element of the chain that a click operates.
func (h hit) operable() (platform.Element, bool) { return first(h.chain, isOperable) }

// hitAt finds what a press at a spot reaches. The element that was asked for counts as well.
func (r *run) hitAt(ctx context.Context, sp spot) (hit, error) {
	if !sp.hasTree {
		return r.hitText(ctx, sp), nil
	}
	chain, err := promptly(ctx, func(ctx context.Context) ([]platform.Element, error) {
		return r.system.Tree.ElementAt(ctx, sp.window, sp.point)
	})
	if errors.Is(err, platform.ErrUnsupported) || errors.Is(err, platform.ErrGone) {
		chain, err = sp.chainAt(sp.point), nil
	}
	if err != nil {
		return hit{}, fmt.Errorf("%s: %w", appName(sp.window), err)
	}
	h := hit{chain: chain}
	e, ok := h.operable()
	if ok {
		h.controls = append(h.controls, sp.control(e, acts(e)))
	}
	if ok && acts(e) && e.Name == "" {
		// A clickable box with no name of its own is known by the text in it.
		for _, caption := range filter(sp.Elements, func(inner platform.Element) bool { return inner.Name != "" && sp.within(inner, e.Ref) }) {
			if isCaption(caption.Name) {
				h.controls = append(h.controls, sp.control(caption, true))
			}
		}
	}
	if under, found := first(sp.chainAt(sp.point), isOperable); !ok && found {
		// A toolkit's own hit test can stop at a container.
		h.controls = append(h.controls, sp.control(under, acts(under)))
	}
	if asked := sp.element; asked != nil && (!ok || asked.Ref != e.Ref) {
		h.controls = append(h.controls, sp.control(*asked, acts(*asked) || isOCR(asked.Ref) && !ok && isCaption(asked.Name)))
	}
	return h, nil
}

func isCaption(text string) bool {
	// Chinese has no spaces, so length counts too.
	return len(strings.Fields(text)) <= maxCaptionWords && utf8.RuneCountInString(text) <= 8*maxCaptionWords
}

// chainAt hit-tests by the bounds that were read, for a toolkit that cannot.
func (s *scene) chainAt(p image.Point) []platform.Element {
	under := narrow(filter(s.Elements, func(e platform.Element) bool { return p.In(e.Bounds) }), s.inPopup)
	if len(under) == 0 {
		return nil
	}
	inner := under[len(under)-1]
	return append([]platform.Element{inner}, s.ancestors(inner)...)
}

func (r *run) hitText(ctx context.Context, sp spot) hit {
	h := hit{blind: true}
	if sp.window.ID == platform.WholeScreen {
		return h
	}
	s := r.withOCR(ctx, sp.scene)
	if e, ok := s.textNear(sp.point); ok && isCaption(e.Name) {
		h.controls = []safety.Control{s.control(e, true)}
	}
	return h
}

// checkHit refuses a press that would land on something else than was meant, or do nothing.
func (r *run) checkHit(sp spot, h hit) error {
	e, ok := h.operable()
	if sp.element == nil || isOCR(sp.element.Ref) {
		if ok && e.State.Has(platform.Disabled) {
			return errDisabled(r.mention(sp.scene, e))
		}
		return nil
	}
	asked := *sp.element
	if slices.ContainsFunc(h.chain, hasRef(asked.Ref)) {
		return nil
	}
	// Pages often lay a styled label over the real control, so only another control, a
	// dialog or a menu counts as being in the way.
	cover, covered := first(h.chain, func(other platform.Element) bool {
		inTheWay := isControl(other) || other.Role == platform.Dialog || sp.inPopup(other)
		return inTheWay && !sp.within(asked, other.Ref) && !sp.within(other, asked.Ref)
	})
	if covered {
		return refusal.New(refusal.Covered, "%s is under %s, so nothing was sent. Close that, or scroll", sp.words, r.mention(sp.scene, cover))
	}
	return nil
}

// focus is where keys go.
type focus struct {
	platform.Element
	// known is false when nothing has the focus, or the window does not say.
	known bool
}

func (r *run) focusIn(ctx context.Context, s *scene) (focus, error) {
	if !s.hasTree {
		return focus{}, nil
	}
	e, err := promptly(ctx, func(ctx context.Context) (platform.Element, error) { return r.system.Tree.Focused(ctx, s.window) })
	if errors.Is(err, platform.ErrGone) || errors.Is(err, platform.ErrUnsupported) {
		return focus{}, nil
	}
	if err != nil {
		return focus{}, fmt.Errorf("%s: %w", appName(s.window), err)
	}
	return focus{Element: e, known: true}, nil
}

// keyHits gives the controls that chords would reach or activate, with the focus at f.
func (r *run) keyHits(ctx context.Context, s *scene, f focus, chords ...platform.Chord) ([]safety.Control, error) {
	var activated []platform.Element
	for _, chord := range chords {
		found, err := r.activatedBy(ctx, s, f, chord)
		if err != nil {
			return nil, err
		}
		activated = append(activated, found...)
	}
	var controls []safety.Control
	for _, e := range activated {
		if c := s.control(e, true); !e.State.Has(platform.Disabled) && !slices.Contains(controls, c) {
			controls = append(controls, c)
		}
	}
	if slices.ContainsFunc(activated, s.inPopup) {
		return append(controls, r.underMenu(s)...), nil
	}
	switch {
	case f.known && !slices.ContainsFunc(activated, hasRef(f.Ref)):
		controls = append(controls, s.control(f.Element, false))
	case !f.known:
		// Nothing says that the caret is not in one of them.
		for _, e := range filter(s.Elements, hasRole(platform.Password)) {
			controls = append(controls, s.control(e, false))
		}
	}
	return controls, nil
}

// underMenu gives the password field, if it is one, that a menu's Paste or Copy would work on.
func (r *run) underMenu(s *scene) []safety.Control {
	if seen := r.snapshots[s.window.ID]; seen != nil && seen.inPassword {
		return []safety.Control{{Role: string(platform.Password), Password: true}}
	}
	return nil
}

func (r *run) activatedBy(ctx context.Context, s *scene, f focus, chord platform.Chord) ([]platform.Element, error) {
	menu := filter(s.Elements, s.inPopup)
	bare := chord.Modifiers&^platform.Shift == 0
	var found []platform.Element
	if chord.Key == platform.KeyEnter || chord.Key == platform.KeySpace {
		found = filter(menu, func(e platform.Element) bool { return acts(e) && e.State.Has(platform.Selected|platform.Focused) })
		if f.known && acts(f.Element) {
			found = append(found, f.Element)
		}
	}
	takesEnter := f.State.Has(platform.Multiline) && bare || f.Role == platform.Terminal || bare && hasRole(platform.Button, platform.Link, platform.MenuItem)(f.Element)
	if chord.Key == platform.KeyEnter && !takesEnter && !slices.ContainsFunc(menu, isMenuPart) {
		defaults, err := r.defaultButtons(ctx, s, f)
		if err != nil {
			return nil, err
		}
		found = append(found, defaults...)
	}
	if bare && len(menu) == 0 && f.known && (isField(f.Element) || f.Role == platform.Cell) && !isFunctionKey(chord.Key) {
		return found, nil // it is text, or an editing key
	}

	// Open menus and many message boxes take a mnemonic without its Alt.
	mnemonic := platform.Chord{Modifiers: platform.Alt, Key: chord.Key}
	bound := func(e platform.Element) bool {
		return (acts(e) || e.Role == platform.Menu) && (slices.Contains(e.Keys, chord) || bare && slices.Contains(e.Keys, mnemonic))
	}
	if len(menu) > 0 {
		return append(found, filter(menu, bound)...), nil
	}
	found = append(found, filter(s.Elements, bound)...)
	if bare && utf8.RuneCountInString(string(chord.Key)) == 1 || isNavigation(chord) {
		return found, nil // a closed menu's bare letters are mnemonics, which need it open
	}
	items, err := r.closedMenuItems(ctx, s)
	return append(found, filter(items, func(e platform.Element) bool { return slices.Contains(e.Keys, chord) })...), err
}

func isFunctionKey(key platform.Key) bool { return len(key) > 1 && key[0] == 'f' }

// isNavigation reports whether a chord only moves the focus or the caret, or backs out.
func isNavigation(chord platform.Chord) bool {
	return chord.Modifiers&(platform.Alt|platform.Super) == 0 && slices.Contains([]platform.Key{
		platform.KeyTab, platform.KeyEscape, platform.KeyLeft, platform.KeyRight, platform.KeyUp, platform.KeyDown,
		platform.KeyHome, platform.KeyEnd, platform.KeyPageUp, platform.KeyPageDown,
	}, chord.Key)
}

// defaultButtons gives what Enter in a field presses. A web form's may be below the fold.
func (r *run) defaultButtons(ctx context.Context, s *scene, f focus) ([]platform.Element, error) {
	isDefault := func(e platform.Element) bool { return e.State.Has(platform.Default) && acts(e) }
	buttons := filter(s.Elements, isDefault)
	inPage := f.known && slices.ContainsFunc(s.ancestors(f.Element), hasRole(platform.Document))
	if !inPage && len(buttons) == 0 && s.window.Kind == platform.DialogWindow && len(s.listed) <= maxQuestionElements {
		// Some toolkits do not say which it is, so it could be any.
		return filter(s.Elements, hasRole(platform.Button)), nil
	}
	if !inPage {
		return filter(buttons, func(e platform.Element) bool {
			return !f.known || !slices.ContainsFunc(s.ancestors(e), hasRole(platform.Document))
		}), nil
	}
	if !isControl(f.Element) || f.Role == platform.Cell {
		return nil, nil
	}
	// A page can hold many forms. A form's button follows its fields, as a rule.
	if next, ok := firstAfter(s.Elements, f.Ref, isDefault); ok {
		return []platform.Element{next}, nil
	}
	all, err := r.find(ctx, s.window, "", maxHiddenSearch)
	if next, ok := firstAfter(all.Elements, f.Ref, isDefault); ok {
		return []platform.Element{next}, nil
	}
	return append(buttons, filter(all.Elements, isDefault)...), err
}

func firstAfter(elements []platform.Element, ref platform.Ref, match func(platform.Element) bool) (platform.Element, bool) {
	i := slices.IndexFunc(elements, hasRef(ref))
	if i < 0 {
		return platform.Element{}, false
	}
	return first(elements[i:], match)
}

// closedMenuItems gives the menu items that accelerators can reach.
func (r *run) closedMenuItems(ctx context.Context, s *scene) ([]platform.Element, error) {
	seen := r.snapshots[s.window.ID]
	if seen != nil && seen.menuItems != nil {
		return seen.menuItems, nil
	}
	if !slices.ContainsFunc(s.Elements, hasRole(platform.Menubar, platform.Menu)) {
		return nil, nil
	}
	all, err := r.find(ctx, s.window, "", maxHiddenSearch)
	if err != nil {
		return nil, err
	}
	items := []platform.Element{}
	for _, e := range all.Elements {
		if e.Role == platform.MenuItem && len(e.Keys) > 0 {
			e.State = platform.Offscreen // whether it is disabled will have changed by the next key
			items = append(items, e)
		}
	}
	if seen != nil && all.Incomplete == "" {
		seen.menuItems = items
	}
	return items, nil
}
