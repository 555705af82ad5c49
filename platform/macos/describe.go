//go:build unix

package macos

import (
	"cmp"
	"image"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"deskhand/platform/transcript"

	"deskhand/platform"
)

// nodeAttributes are read in one message for each element. Children are not among them,
// because a table can have a hundred thousand.
var nodeAttributes = []string{
	"AXRole", "AXSubrole", "AXParent", "AXPosition", "AXSize", "AXValue",
	"AXTitle", "AXTitleUIElement", "AXDescription", "AXPlaceholderValue", "AXHelp", "AXRoleDescription",
	"AXEnabled", "AXFocused", "AXSelected", "AXExpanded", "AXDisclosing", "AXModal", "AXElementBusy",
}

// itemAttributes are read for menu items besides.
var itemAttributes = []string{"AXChildren", "AXMenuItemMarkChar", "AXMenuItemCmdChar", "AXMenuItemCmdModifiers", "AXMenuItemCmdVirtualKey", "AXMenuItemCmdGlyph"}

var roles = map[string]platform.Role{
	"AXButton": platform.Button, "AXMenuButton": platform.Button, "AXColorWell": platform.Button, "AXDockItem": platform.Button,
	"AXDisclosureTriangle": platform.Toggle, "AXCheckBox": platform.Checkbox, "AXRadioButton": platform.Radio, "AXLink": platform.Link,
	"AXTextField": platform.Text, "AXTextArea": platform.Text, "AXDateField": platform.Text, "AXTimeField": platform.Text,
	"AXComboBox": platform.Combobox, "AXPopUpButton": platform.Combobox, "AXSlider": platform.Slider, "AXIncrementor": platform.Spinner,
	"AXScrollBar": platform.Scrollbar, "AXProgressIndicator": platform.Progress, "AXBusyIndicator": platform.Progress, "AXLevelIndicator": platform.Progress,
	"AXMenuBar": platform.Menubar, "AXMenuBarItem": platform.Menu, "AXMenu": platform.Menu, "AXMenuItem": platform.MenuItem,
	"AXList": platform.List, "AXOutline": platform.List, "AXBrowser": platform.List, "AXGrid": platform.List,
	"AXTable": platform.Table, "AXRow": platform.Row, "AXCell": platform.Cell,
	"AXStaticText": platform.Label, "AXHeading": platform.Heading, "AXImage": platform.Image, "AXWebArea": platform.Document,
	"AXSheet": platform.Dialog, "AXPopover": platform.Dialog, "AXToolbar": platform.Toolbar,
}

// subroles win over roles.
var subroles = map[string]platform.Role{
	"AXToggle": platform.Toggle, "AXToggleButton": platform.Toggle, "AXTabButton": platform.Tab,
	"AXOutlineRow": platform.Item, "AXSortButton": platform.Header, "AXContentList": platform.Group,
	"AXApplicationDialog": platform.Dialog, "AXApplicationAlertDialog": platform.Dialog,
}

// titleButtons are on every window, also on one that has no elements of its own.
var titleButtons = []string{"AXCloseButton", "AXMinimizeButton", "AXZoomButton", "AXFullScreenButton"}

// terminals are the bundle ids of terminal emulators, whose screens pass for text areas.
var terminals = []string{
	"com.apple.Terminal", "com.googlecode.iterm2", "com.mitchellh.ghostty", "dev.warp.Warp-Stable",
	"net.kovidgoyal.kitty", "org.alacritty", "com.github.wez.wezterm", "co.zeit.hyper",
}

// node is an element with its attributes.
type node struct {
	element element
	record
}

func (n node) role() string { return n.text("AXRole") }

func (n node) isTitleButton() bool { return slices.Contains(titleButtons, n.text("AXSubrole")) }

// isPassword looks at the role too, where Java and some other toolkits put it.
func (n node) isPassword() bool {
	return n.text("AXSubrole") == "AXSecureTextField" || n.role() == "AXSecureTextField" || n.role() == "AXPasswordField"
}

func (v *visit) node(e element) (node, error) {
	r, err := v.read(e, nodeAttributes...)
	return node{e, r}, err
}

// place is what an element inherits from its ancestors.
type place struct {
	// clip is where it can show, on the whole screen.
	clip   image.Rectangle
	parent platform.Ref
	inPage bool
}

// inside gives the place of n's children.
func (f found) inside(n node, at place) place {
	switch frame := f.sp.pixels(n.frame()); n.role() {
	case "AXWebArea", "AXScrollArea":
		at.inPage = at.inPage || n.role() == "AXWebArea"
		if !frame.Empty() {
			at.clip = at.clip.Intersect(frame)
		}
	}
	return at
}

// entering gives n's own place, which for a menu or the menu bar owes nothing to its parent.
func (f found) entering(n node, at place) place {
	switch frame := f.sp.pixels(n.frame()); n.role() {
	case "AXMenuBar":
		// The bar shows only the frontmost application's menus.
		if at.clip = (image.Rectangle{}); f.appRecord.is("AXFrontmost") {
			at.clip = f.sp.whole()
		}
	case "AXMenu":
		if at.inPage {
			break // a page's own menu is drawn within the page
		}
		// A closed menu may keep the frame that it last had.
		at.clip = image.Rectangle{}
		for _, area := range f.w.menuAreas() {
			if !frame.Empty() && centre(frame).In(area) || centre(area).In(frame) {
				at.clip = area
			}
		}
	}
	return at
}

func (f found) describe(n node, at place) (platform.Element, error) {
	e := platform.Element{Ref: f.refs.refOf(n.element), Parent: at.parent, Role: f.roleOf(n)}
	e.State = stateOf(n, e.Role)
	if shown := f.sp.pixels(n.frame()).Intersect(at.clip); shown.Empty() {
		e.State |= platform.Offscreen
	} else {
		e.Bounds = shown.Sub(f.w.Bounds.Min)
	}
	if f.same(n.element, f.w.record.element("AXDefaultButton")) {
		e.State |= platform.Default
	}
	e.Value = valueOf(n, e.Role)
	var err error
	if e.Name, err = f.nameOf(n, e.Role); fatal(err) {
		return e, err
	}
	if err := f.addAbilities(n, &e); fatal(err) {
		return e, err
	}
	return e, nil
}

func (f found) roleOf(n node) platform.Role {
	switch {
	case n.isPassword():
		return platform.Password
	case n.role() == "AXTextArea" && slices.Contains(terminals, f.bundle.id):
		return platform.Terminal
	default:
		return cmp.Or(subroles[n.text("AXSubrole")], roles[n.role()], platform.Group)
	}
}

func stateOf(n node, role platform.Role) (state platform.State) {
	checks := role == platform.Checkbox || role == platform.Radio || role == platform.Toggle
	// Containers often call themselves disabled, and nearly all of a page calls itself collapsed.
	container := role == platform.Group || role == platform.Document || role == platform.Label
	for flag, on := range map[platform.State]bool{
		platform.Disabled:  n.has("AXEnabled") && !n.is("AXEnabled") && !container,
		platform.Focused:   n.is("AXFocused"),
		platform.Checked:   checks && n.record["AXValue"].number == 1,
		platform.Mixed:     checks && n.record["AXValue"].number == 2,
		platform.Selected:  n.is("AXSelected") || role == platform.Tab && n.is("AXValue"),
		platform.Expanded:  n.is("AXExpanded") || n.is("AXDisclosing"),
		platform.Multiline: n.role() == "AXTextArea",
		platform.Modal:     role == platform.Dialog && n.is("AXModal"),
	} {
		if on {
			state |= flag
		}
	}
	return state
}

func valueOf(n node, role platform.Role) string {
	v := n.record["AXValue"]
	switch role {
	case platform.Password, platform.Label, platform.Heading, platform.Checkbox, platform.Radio, platform.Toggle, platform.Tab:
		return ""
	case platform.Terminal:
		// Two units a character at most, so a pair that is cut here is dropped below.
		runes := utf16.Decode(v.text[max(0, len(v.text)-2*platform.MaxValue-1):])
		return strings.TrimRight(string(runes[max(0, len(runes)-platform.MaxValue):]), " \n")
	}
	if v.kind == numberValue {
		return strconv.FormatFloat(v.number, 'f', -1, 32)
	}
	return transcript.Head(string(utf16.Decode(v.text[:min(len(v.text), 2*platform.MaxValue)])), platform.MaxValue)
}

func (f found) nameOf(n node, role platform.Role) (name string, err error) {
	if name = n.text("AXTitle"); role == platform.Label {
		name = cmp.Or(n.text("AXValue"), name)
	}
	if label := n.record.element("AXTitleUIElement"); name == "" && label != 0 {
		name, err = f.caption(label, 0)
	}
	name = cmp.Or(name, n.text("AXDescription"), n.text("AXPlaceholderValue"))
	// The guards know a button by its name, which on a page may be only in the text within it.
	if name == "" && slices.Contains([]platform.Role{platform.Cell, platform.Item, platform.Button, platform.Link}, role) {
		name, err = f.caption(n.element, 2)
	}
	if name == "" && n.isTitleButton() {
		name = n.text("AXRoleDescription")
	}
	return transcript.Head(strings.TrimSpace(cmp.Or(name, n.text("AXHelp"))), platform.MaxValue), err
}

// caption gives the first text in e, or up to some levels below it.
func (v *visit) caption(e element, levels int) (string, error) {
	r, err := v.read(e, "AXRole", "AXSubrole", "AXValue", "AXTitle", "AXChildren")
	if (node{e, r}).isPassword() {
		return "", nil
	}
	text := cmp.Or(r.text("AXValue"), r.text("AXTitle"))
	for _, child := range r["AXChildren"].elements {
		if text != "" || levels == 0 || fatal(err) {
			break
		}
		text, err = v.caption(child, levels-1)
	}
	return text, err
}

// addAbilities adds what takes another message, for the roles where it matters.
func (f found) addAbilities(n node, e *platform.Element) error {
	switch {
	case e.Role == platform.Text || e.Role == platform.Password || n.role() == "AXComboBox":
		editable, err := f.settable(n.element, "AXValue")
		if editable {
			e.State |= platform.Editable
		}
		return err
	case e.Role == platform.MenuItem:
		r, err := f.read(n.element, itemAttributes...)
		e.Keys = shortcutOf(r)
		if r.text("AXMenuItemMarkChar") != "" {
			e.State |= platform.Checked
		}
		if child := r.element("AXChildren"); child != 0 {
			if r, err = f.read(child, "AXRole"); r.text("AXRole") == "AXMenu" {
				e.Role = platform.Menu
			}
		}
		return err
	case e.Role == platform.Group && n.role() != "AXWindow" || e.Role == platform.Image:
		action, err := f.offered(n.element, "AXPress")
		if action != "" {
			e.State |= platform.Clickable
		}
		return err
	}
	return nil
}
