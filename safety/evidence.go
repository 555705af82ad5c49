package safety

// Certainty says how much of one part of the evidence could be found out. The zero value is
// Unknown, so that a part which nobody looked at never passes for a harmless one.
type Certainty int

// The degrees of certainty.
const (
	Unknown Certainty = iota
	// Partial: the search gave up, so there may be more than was found.
	Partial
	// Known: the search was complete, even if it found nothing.
	Known
)

// Reach says whether Action.Controls lists everything that the input can activate.
type Reach struct {
	Certainty Certainty
	// Why completes "the target cannot be checked, since ...", unless the reach is Known.
	Why string
}

// Control is an element that an action reaches.
type Control struct {
	ID, Role, Name string
	// Acts: this action activates it.
	Acts bool
	// Chosen: it is an entry of a closed drop-down, which this action may select.
	Chosen   bool
	Password bool
	// AtPassword: it lies in or right beside a password field.
	AtPassword bool
	// Dialog is the title and text of the dialog that holds it.
	Dialog string
	// InPage: it is part of a web page or another document.
	InPage bool
	// Link is the address that it leads to.
	Link string
	// Hints are what its maker called it, with spaces between: an id, classes, an icon's name.
	Hints string
	// Beside is the names of the buttons next to it, or of the other items in its menu, one a line.
	// A button with no name is given by its hints.
	Beside string
	// Undo: the app, or the page if it is in one, offers Undo.
	Undo bool
	// Editing: the keyboard is in a text or a cell that can be edited.
	Editing bool
	// OneLine: it is a field for one line of text, and Value is what any field holds. That is never stored.
	OneLine bool
	Value   string `json:"-"`
}

// Context is what an action applies to. The owner is shown it, and an approval holds only
// while it stays the same.
type Context struct {
	// Address is the URL of the page or document.
	Address Fact
	// Heading is the nearest heading before the target.
	Heading Fact
	// Row is the text of the table row or list item that holds the target.
	Row  Fact
	Form Form
}

// Fact is one piece of text from the screen.
type Fact struct {
	Text      string
	Certainty Certainty
}

// Form is the values that the action may submit.
type Form struct {
	Fields    []Field
	Certainty Certainty
}

// Field is one input of a form. A password's Value is empty.
type Field struct {
	Name, Value string
	// Hints are as a Control's.
	Hints string
}
