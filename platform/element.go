package platform

import "image"

// Ref names an element for its life, across windows and applications. Only the back end
// that made it can read it.
type Ref string

// MaxValue caps Element.Value, in characters: enough to show a field and to see it change,
// without hauling a whole document on every read. Tree.Text gives the rest.
const MaxValue = 2000

// TwoLines is the least height, in pixels, of text that has wrapped.
const TwoLines = 28

// Element is one accessible object at one moment.
type Element struct {
	Ref Ref
	// Parent is the nearest ancestor in the same Reading, or empty.
	Parent Ref
	Role   Role
	// Name is what a person would call it: its own text, else its label's, else its
	// description or placeholder. A spreadsheet cell's name is its address.
	Name string
	// Value is a field's text, a drop-down's choice or a slider's number, cut at MaxValue.
	// For a terminal it is the end of the text on screen. It is always empty for a Password.
	Value string
	// Row is the text of its table row, with tabs between the cells. Only Tree.Find may set it, and only off screen.
	Row string
	// Bounds is the part that is on screen, clipped by whatever scrolls it. It means
	// nothing when the element is Offscreen.
	Bounds image.Rectangle
	State  State
	// Keys are the chords that activate it, where the toolkit says: a mnemonic (Alt and a
	// letter; the bare letter in an open menu) and an accelerator. A closed menu carries
	// none of its items' keys; Tree.Find with empty text gives those items.
	Keys []Chord
}

// Details is what an element's place and markup say of it. A part that it lacks is empty.
type Details struct {
	// Address is the URL of the page or document that holds it, or that it is. Inside a frame
	// it is the frame's own.
	Address string
	// Link is where it, or the link round it, leads.
	Link string
	// Hints are what its maker called it, with spaces between: id, classes, icon name, tooltip
	// or description, input type and input name.
	Hints string
	// Length is how many characters a field holds, a Password too, if it is Counted.
	Length  int
	Counted bool
}

// State is a set of flags.
type State uint32

// The flags of an element.
const (
	Disabled State = 1 << iota
	Focused
	Checked
	Mixed
	Selected
	Expanded
	Collapsed
	Editable
	Multiline
	// Default marks the button that Enter presses.
	Default
	// Offscreen: scrolled away, or in a closed menu or a hidden tab.
	Offscreen
	// Clickable marks an element that has an action of its own though its role suggests none.
	Clickable
	// Modal marks a dialog inside the window, such as a web page's, that blocks the rest.
	Modal
	// Paragraph marks a field that is one paragraph of a longer text, so that no key selects
	// just it or goes to its end. Tree.Focus puts the caret there.
	Paragraph
	// KeepsText marks a cell whose text is added to by typing, not replaced. F2 opens its editor.
	KeepsText
	// Invalid marks a field whose application says that its value will not do.
	Invalid
	// Swatch marks a button that may be filled with a colour, and open a picker for it.
	Swatch
	// NamedByText marks a cell whose name is what it holds, even if that reads like an address, as "Q1" does.
	NamedByText
	// ReadOnly marks a page's field that takes a click, but no text.
	ReadOnly
	// InShape marks a Paragraph of a slide or drawing. Its text may be a prompt, which Tree.Focus does not clear.
	InShape
)

// Has reports whether any of the flags is set.
func (s State) Has(flags State) bool { return s&flags != 0 }

// Role is what an element is, in the same words on every system.
type Role string

// The roles. Anything else is a Group.
const (
	Button    Role = "button"
	Toggle    Role = "toggle"
	Checkbox  Role = "checkbox"
	Radio     Role = "radio"
	Link      Role = "link"
	Text      Role = "text" // a field or editor, also when read-only
	Password  Role = "password"
	Terminal  Role = "terminal"
	Combobox  Role = "combobox"
	Slider    Role = "slider"
	Spinner   Role = "spinbutton"
	Date      Role = "date" // also a time, month or week; its Value is in ISO 8601
	Scrollbar Role = "scrollbar"
	Progress  Role = "progress"
	Tab       Role = "tab"
	Menubar   Role = "menubar"
	Menu      Role = "menu" // an item that opens a menu, or the open menu itself
	MenuItem  Role = "menuitem"
	List      Role = "list" // also a tree
	Item      Role = "item" // of a list, tree or drop-down
	Table     Role = "table"
	Row       Role = "row"
	Header    Role = "header" // of a row or column
	Cell      Role = "cell"
	Label     Role = "label" // any static text
	Heading   Role = "heading"
	Image     Role = "image"
	Document  Role = "document"
	Dialog    Role = "dialog" // also an alert
	Toolbar   Role = "toolbar"
	Group     Role = "group"
)

// Roles are all of the above.
var Roles = []Role{
	Button, Toggle, Checkbox, Radio, Link, Text, Password, Terminal, Combobox, Slider, Spinner, Date, Scrollbar, Progress,
	Tab, Menubar, Menu, MenuItem, List, Item, Table, Row, Header, Cell, Label, Heading, Image, Document, Dialog, Toolbar, Group,
}
