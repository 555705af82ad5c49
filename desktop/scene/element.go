package scene

import (
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/platform"
)

// HasRef gives a test for one element.
func HasRef(ref platform.Ref) func(platform.Element) bool {
	return func(e platform.Element) bool { return e.Ref == ref }
}

// HasRole gives a test for elements of these roles.
func HasRole(roles ...platform.Role) func(platform.Element) bool {
	return func(e platform.Element) bool { return slices.Contains(roles, e.Role) }
}

// Kinds of element.
var (
	// IsControl: something to operate, listed even without a name.
	IsControl = HasRole(platform.Button, platform.Toggle, platform.Checkbox, platform.Radio, platform.Link,
		platform.Text, platform.Password, platform.Terminal, platform.Combobox, platform.Slider,
		platform.Spinner, platform.Date, platform.Tab, platform.MenuItem, platform.Item, platform.Cell)
	// IsPane: something to scroll or read as a whole, listed even without a name.
	IsPane = HasRole(platform.Document, platform.Table, platform.List, platform.Dialog)
	// IsStatic: text or a picture, unless it is also clickable.
	IsStatic   = HasRole(platform.Label, platform.Image, platform.Group, platform.Heading)
	IsMenuPart = HasRole(platform.Menu, platform.MenuItem)
	// isFurniture: never worth a line.
	isFurniture = HasRole(platform.Scrollbar, platform.Menubar, platform.Toolbar)
)

// IsField reports whether e takes typed text.
func IsField(e platform.Element) bool {
	return e.State.Has(platform.Editable) && e.Role != platform.Cell || e.Role == platform.Password || e.Role == platform.Terminal
}

// HoldsValue reports whether e has a value that can be set.
func HoldsValue(e platform.Element) bool {
	return IsField(e) || e.State.Has(platform.Swatch) || HasRole(platform.Checkbox, platform.Toggle, platform.Radio, platform.Text,
		platform.Combobox, platform.Slider, platform.Spinner, platform.Date, platform.Cell)(e)
}

// IsEditor reports whether e is text or a spreadsheet's cell that can be edited.
func IsEditor(e platform.Element) bool {
	return e.State.Has(platform.Editable) && e.Role != platform.Terminal && (e.Role != platform.Cell || IsSheetCell(e))
}

// SameField reports whether two elements are one field to a person, though a page may have made it anew.
func SameField(a, b platform.Element) bool {
	return a.Ref == b.Ref || IsField(a) && IsField(b) && a.Name != "" && a.Name == b.Name && a.Bounds.Overlaps(b.Bounds)
}

// IsOperable tells a control from a caption with the same words.
func IsOperable(e platform.Element) bool {
	return IsControl(e) || e.Role == platform.Menu || e.State.Has(platform.Clickable)
}

// Acts reports whether clicking e may do something, rather than choose or fill it.
func Acts(e platform.Element) bool {
	return HasRole(platform.Button, platform.Toggle, platform.Checkbox, platform.Link, platform.MenuItem, platform.Item)(e) ||
		e.State.Has(platform.Clickable) && (!IsControl(e) || e.Role == platform.Cell) && !IsPane(e) && e.Role != platform.Menu
}

// IsControlOfItsOwn reports whether inner, which is inside outer, does something else than outer
// when it is clicked, as a card's star or a tree item's child does.
func IsControlOfItsOwn(inner, outer platform.Element) bool {
	acts := HasRole(platform.Button, platform.Toggle, platform.Checkbox, platform.Radio, platform.Link, platform.Item, platform.MenuItem)
	holds := Acts(outer) && outer.Role != platform.Cell || outer.Role == platform.Tab
	return holds && acts(inner) && outer.Name != "" && Plain(inner.Name) != Plain(outer.Name) && 5*Area(inner.Bounds) < 4*Area(outer.Bounds)
}

// IsSheetCell reports whether e is a spreadsheet's cell.
func IsSheetCell(e platform.Element) bool {
	return e.Role == platform.Cell && !e.State.Has(platform.NamedByText) && isAddress(e.Name)
}

// IsBlankCell reports whether e is a spreadsheet's cell with nothing to say about it.
func IsBlankCell(e platform.Element) bool {
	return IsSheetCell(e) && e.Value == "" && !e.State.Has(platform.Selected|platform.Focused)
}

// isAddress reports whether a name is a cell's address, such as "AB12".
func isAddress(name string) bool {
	row := strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	return row != "" && row != name && strings.Trim(row, "0123456789") == ""
}

// Mentions reports whether e's name or value contains text, ignoring case.
func Mentions(e platform.Element, text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(strings.ToLower(e.Name), text) || strings.Contains(strings.ToLower(e.Value), text)
}

// RefSet gives the refs of elements, for quick look-ups.
func RefSet(elements []platform.Element) map[platform.Ref]bool {
	set := make(map[platform.Ref]bool, len(elements))
	for _, e := range elements {
		set[e.Ref] = true
	}
	return set
}

// maxCaptionWords tells a button's caption from a sentence, where no role says which it is.
const maxCaptionWords = 5

// IsCaption reports whether text is short enough to be a button's.
func IsCaption(text string) bool {
	// Chinese has no spaces, so length counts too.
	return len(strings.Fields(text)) <= maxCaptionWords && utf8.RuneCountInString(text) <= 8*maxCaptionWords
}

// EvenOut undoes what editors do to spaces and line ends in storing them.
func EvenOut(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n", "\u00a0", " ").Replace(text)
}
