//go:build linux

package atspi

import (
	"image"
	"strings"
	"time"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

// toolkit is how one family of applications departs from AT-SPI as it is written. Each has a
// file, and the rest of the package names none. A value serves one application.
type toolkit interface {
	traits() traits
	// greet asks what the application must be asked before it publishes anything.
	greet(p *wire.Pipeline)
	// fit finds the space in which a top-level's extents are w. scale is the last that was seen.
	fit(extents image.Rectangle, w platform.Window, scale float64) fit
	// met is told each path that the application gives out.
	met(path string)
	// strayPopups gives the window's pop-ups that the tree does not lead to.
	strayPopups(r *reader) []*node
	// strayMenus gives the same where nothing says that there are any, or where.
	strayMenus(r *reader) []*node

	// afterRole and afterExtents follow up on what has just been read of n, and extraRounds is
	// how many more round trips that takes.
	afterRole(r *reader, n *node)
	afterExtents(r *reader, n *node)
	extraRounds(n *node) int
	// showing reports whether the toolkit itself takes n to be shown.
	showing(n *node) bool
	// childless reports whether n is of a kind that has no children.
	childless(r *reader, n *node) bool
	// closed reports whether nothing inside n shows, whatever its children say.
	closed(n *node) bool
	// correct mends n.box and n.shift, and reports whether n turns out to be a pop-up.
	correct(r *reader, n *node) (floats bool)
	// clickable gives the part of n.seen that takes a click.
	clickable(r *reader, n *node) image.Rectangle
	// textIn gives the text that a click at p on n, an object of a page, is for, where n does not tell it.
	textIn(r *reader, n *node, p image.Point) *node

	// kind refines n's portable role.
	kind(n *node, kind platform.Role) platform.Role
	// describe asks what only this toolkit needs asked of n.
	describe(r *reader, n *node)
	// askChoice reads what a drop-down shows, if it takes the toolkit's own way.
	askChoice(r *reader, n *node) (asked bool)
	// cleanName takes out of a name what a person would not call the element.
	cleanName(n *node, kind platform.Role)
	// cleanSources does the same for what may stand in for a name.
	cleanSources(s *nameSources)
	// finish has the last word on n's element.
	finish(n *node, e *platform.Element)
	// redundant reports whether n is a mere part of above, its nearest listed ancestor.
	redundant(n, above *node) bool
	// narrowed reports whether the application tells only of the part that has the focus.
	narrowed(r *reader) bool
}

// traits are the differences that need no code of their own.
type traits struct {
	// lag is how long it may hold back a change to its tree.
	lag time.Duration
	// browser: it holds web pages, and can search and hit-test them itself.
	browser bool
	// publishesWhole: once a page has any content, it has all of it, with positions and text.
	publishesWhole bool
	// busOnly: it has no socket of its own.
	busOnly bool
	// relative: its extents are true only relative to the window, whose position it does not know.
	relative bool
	// longTitles: a top-level's name may go on after the window's title.
	longTitles bool
	// keysUntold: it does not say which mnemonics and default buttons it has.
	keysUntold bool
	// composite: its tabs and buttons are built from plain labels and buttons.
	composite bool
	// textRuns: each run of an object's text is also a child of it, with the text as its name.
	textRuns bool
	// namelessLabels: a label's text may be missing from its name.
	namelessLabels bool
	// tabsHidePages: a tab's page is its child, and claims to be visible though another is selected.
	tabsHidePages bool
	// hiddenKeepsState: only afterExtents can tell that a widget is hidden.
	hiddenKeepsState bool
	// disablesOuterOnly: only the widget that was disabled says so, not what is inside it.
	disablesOuterOnly bool
	// plainContainers: any container may have a name, clips its children, and may scroll.
	plainContainers bool
	// barHoldsSlider: a scroll bar's value is on its first child.
	barHoldsSlider bool
	// recyclesRows: a list has objects for no more than recycledRows of its items.
	recyclesRows bool
	// listsLackBars: lists and tables publish no scroll bar.
	listsLackBars bool
	// focusMarksCurrent: the current tab, item or cell says that it is focused, wherever the focus is.
	focusMarksCurrent bool
	// pageKeepsFocus: an element of a page goes on claiming the focus once the browser's own control has it.
	pageKeepsFocus bool
	// hitTestGuesses: a hit test is answered at once with a guess, and only later with the truth.
	hitTestGuesses bool
	// scrollsEveryPane: scrolling to a point puts an element that far from the top of each pane round it.
	scrollsEveryPane bool
	// countsUTF16: the length of inserted text is in UTF-16 units, not bytes.
	countsUTF16 bool
	// miscountsSelection: it reports a selection too early for each emoji before it.
	miscountsSelection bool
	// stallsOnSelection: it makes a new selection, but never answers the request for it.
	stallsOnSelection bool
	// staleControls: a page's numbers, sliders and drop-downs may not tell what they now hold.
	staleControls bool
	// fixedDecimals: a spin button shows as many decimals as it takes.
	fixedDecimals bool
	// wholeSliders: a slider takes only whole numbers.
	wholeSliders bool
	// hidesColumns: a table has cells, with no width, for the columns that it hides.
	hidesColumns bool
	// falseParents: an object may name a parent that is not in the tree.
	falseParents bool
	// anchorsPopups: on Wayland, a pop-up's extents count from the widget that opened it.
	anchorsPopups bool
	// ownTitleBar: on Wayland, its extents leave out the title bar and border that it draws.
	ownTitleBar bool
	// headersApart: a table's column headings lie outside it, and a walk meets them there.
	headersApart bool
	// onlyWheelScrolls: a scroll bar ignores a new value.
	onlyWheelScrolls bool
	// garblesEmoji: a character past U+FFFF spoils text that is inserted, and a text that holds one reads as empty.
	garblesEmoji bool
	// costlyRows: each cell or item takes long to make, so only those on screen are asked for.
	costlyRows bool
	// proxiesShareFocus: a widget that hands its focus to a field claims it too.
	proxiesShareFocus bool
	// innerMenus: an open menu may have no window of its own.
	innerMenus bool
}

func toolkitNamed(name string) toolkit {
	switch {
	case name == "GTK": // GTK 3 spells it in lower case.
		return gtk4{}
	case name == "GAIL":
		return gtk2{}
	case strings.EqualFold(name, "Qt"):
		return &qt{}
	case strings.EqualFold(name, "Chromium"):
		return chromium{}
	case strings.EqualFold(name, "Gecko"):
		return firefox{}
	case name == "J2SE-access-bridge":
		return &swing{}
	}
	return gtk3{}
}

// coordinates is the kind that the toolkit reports truly.
func (t *traits) coordinates() int {
	if t.relative {
		return windowCoordinates
	}
	return screenCoordinates
}

func (t *traits) point(p image.Point) wire.Encoder { return wire.Ints(p.X, p.Y, t.coordinates()) }

// standard is a toolkit without quirks, which the others embed.
type standard struct{}

func (standard) traits() traits                                 { return traits{} }
func (standard) greet(*wire.Pipeline)                           {}
func (standard) met(string)                                     {}
func (standard) strayPopups(*reader) []*node                    { return nil }
func (standard) strayMenus(*reader) []*node                     { return nil }
func (standard) afterRole(*reader, *node)                       {}
func (standard) afterExtents(*reader, *node)                    {}
func (standard) extraRounds(*node) int                          { return 0 }
func (standard) showing(n *node) bool                           { return n.states.has(stateShowing) }
func (standard) childless(*reader, *node) bool                  { return false }
func (standard) closed(*node) bool                              { return false }
func (standard) correct(*reader, *node) bool                    { return false }
func (standard) clickable(_ *reader, n *node) image.Rectangle   { return n.seen }
func (standard) kind(_ *node, kind platform.Role) platform.Role { return kind }
func (standard) textIn(*reader, *node, image.Point) *node       { return nil }
func (standard) describe(*reader, *node)                        {}
func (standard) askChoice(*reader, *node) bool                  { return false }
func (standard) cleanName(*node, platform.Role)                 {}
func (standard) cleanSources(*nameSources)                      {}
func (standard) finish(*node, *platform.Element)                {}
func (standard) redundant(_, _ *node) bool                      { return false }
func (standard) narrowed(*reader) bool                          { return false }

func (standard) fit(extents image.Rectangle, w platform.Window, scale float64) fit {
	return fitOutline(extents, w, scale, false)
}
