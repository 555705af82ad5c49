package atspi

import (
	"image"
	"strings"
)

// The AT-SPI methods, properties and constants in use.

const (
	registryName = "org.a11y.atspi.Registry"
	rootPath     = "/org/a11y/atspi/accessible/root"
	nullPath     = "/org/a11y/atspi/null"

	accessible   = "org.a11y.atspi.Accessible"
	action       = "org.a11y.atspi.Action"
	application  = "org.a11y.atspi.Application"
	collection   = "org.a11y.atspi.Collection"
	component    = "org.a11y.atspi.Component"
	editableText = "org.a11y.atspi.EditableText"
	selection    = "org.a11y.atspi.Selection"
	table        = "org.a11y.atspi.Table"
	textual      = "org.a11y.atspi.Text"
	valued       = "org.a11y.atspi.Value"
	properties   = "org.freedesktop.DBus.Properties"

	screenCoordinates = 0
	windowCoordinates = 1
	labelledBy        = 2
	controllerFor     = 3
	scrollAnywhere    = 6
)

var (
	getProperty = &method{properties, "Get", "ss"}
	setProperty = &method{properties, "Set", "ssv"}

	getAttributes    = &method{accessible, "GetAttributes", ""}
	getChildAtIndex  = &method{accessible, "GetChildAtIndex", "i"}
	getChildren      = &method{accessible, "GetChildren", ""}
	getIndexInParent = &method{accessible, "GetIndexInParent", ""}
	getInterfaces    = &method{accessible, "GetInterfaces", ""}
	getRelationSet   = &method{accessible, "GetRelationSet", ""}
	getRole          = &method{accessible, "GetRole", ""}
	getState         = &method{accessible, "GetState", ""}

	doAction      = &method{action, "DoAction", "i"}
	getActionName = &method{action, "GetName", "i"}
	getKeyBinding = &method{action, "GetKeyBinding", "i"}

	getDocumentAttributes = &method{"org.a11y.atspi.Document", "GetAttributes", ""}
	getURI                = &method{"org.a11y.atspi.Hyperlink", "GetURI", "i"}

	getPeerAddress = &method{application, "GetApplicationBusAddress", ""}
	getMatches     = &method{collection, "GetMatches", "(aiia{ss}iaiiasib)uib"}

	getAccessibleAtPoint = &method{component, "GetAccessibleAtPoint", "iiu"}
	contains             = &method{component, "Contains", "iiu"}
	getExtents           = &method{component, "GetExtents", "u"}
	grabFocus            = &method{component, "GrabFocus", ""}
	scrollTo             = &method{component, "ScrollTo", "u"}

	deleteText        = &method{editableText, "DeleteText", "ii"}
	insertText        = &method{editableText, "InsertText", "isi"}
	getText           = &method{textual, "GetText", "ii"}
	getNSelections    = &method{textual, "GetNSelections", ""}
	getSelection      = &method{textual, "GetSelection", "i"}
	setCaretOffset    = &method{textual, "SetCaretOffset", "i"}
	getStringAtOffset = &method{textual, "GetStringAtOffset", "iu"}

	getSelectedChild = &method{selection, "GetSelectedChild", "i"}
	selectChild      = &method{selection, "SelectChild", "i"}

	getAccessibleAt = &method{table, "GetAccessibleAt", "ii"}
	getColumnHeader = &method{table, "GetColumnHeader", "i"}
	getRowAtIndex   = &method{table, "GetRowAtIndex", "i"}
)

// A property is the encoded arguments of the Get that reads it.
var (
	propChildCount     = property(accessible, "ChildCount")
	propDescription    = property(accessible, "Description")
	propName           = property(accessible, "Name")
	propParent         = property(accessible, "Parent")
	propToolkitName    = property(application, "ToolkitName")
	propSelectedCount  = property(selection, "NSelectedChildren")
	propActionCount    = property(action, "NActions")
	propColumns        = property(table, "NColumns")
	propRows           = property(table, "NRows")
	propCaretOffset    = property(textual, "CaretOffset")
	propCharacterCount = property(textual, "CharacterCount")
	propCurrentValue   = property(valued, "CurrentValue")
	propMaximumValue   = property(valued, "MaximumValue")
	propMinimumValue   = property(valued, "MinimumValue")
)

// wholeText is the range of all of a text, for ATK.
var wholeText = ints(0, -1)

func property(iface, name string) encoder { return encoder{}.text(iface).text(name) }

// get reads a property; reply finds the decoder inside the variant.
func (p *pipeline) get(path string, prop encoder, reply func(*decoder)) {
	p.ask(path, getProperty, prop, func(d *decoder) {
		d.signature()
		reply(d)
	})
}

// states is AT-SPI's set of state flags.
type states uint64

const (
	stateActive        states = 1 << 1
	stateBusy          states = 1 << 3
	stateChecked       states = 1 << 4
	stateCollapsed     states = 1 << 5
	stateDefunct       states = 1 << 6
	stateEditable      states = 1 << 7
	stateEnabled       states = 1 << 8
	stateExpandable    states = 1 << 9
	stateExpanded      states = 1 << 10
	stateFocusable     states = 1 << 11
	stateFocused       states = 1 << 12
	stateHasTooltip    states = 1 << 13
	stateModal         states = 1 << 16
	stateMultiLine     states = 1 << 17
	statePressed       states = 1 << 20
	stateSelected      states = 1 << 23
	stateSensitive     states = 1 << 24
	stateShowing       states = 1 << 25
	stateVisible       states = 1 << 30
	stateIndeterminate states = 1 << 32
	stateDefault       states = 1 << 39
	stateReadOnly      states = 1 << 43
)

func (s states) has(flags states) bool { return s&flags != 0 }

func (d *decoder) states() states {
	d.int() // The length of an array that always has two words.
	return states(d.uint32()) | states(d.uint32())<<32
}

// matchRule gives the arguments of a GetMatches for every descendant that has all of want
// and, if there are any, one of roles; in document order, up to limit of them.
func matchRule(want states, roles []role, limit int) encoder {
	const all, anyOf, canonical = 1, 2, 1
	e := ints(8, int(uint32(want)), int(want>>32), all)
	e = e.ints(0).align(8).ints(all) // attributes
	if len(roles) == 0 {
		e = e.ints(0, all)
	} else {
		var set [5]int
		for _, is := range roles {
			set[is/32] |= 1 << (is % 32)
		}
		e = e.ints(4 * len(set)).ints(set[:]...).ints(anyOf)
	}
	e = e.ints(0, all) // interfaces
	return e.ints(0, canonical, limit, 1)
}

// abilities is the set of optional interfaces that an object has. Calling one that it lacks
// makes GTK log a critical warning.
type abilities uint8

const (
	canAct abilities = 1 << iota
	canEdit
	canSelect
	hasTable
	hasText
	hasValue
)

func (a abilities) has(flags abilities) bool { return a&flags != 0 }

func (d *decoder) abilities() (a abilities) {
	d.array(4, func() {
		switch string(d.bytes()) {
		case action:
			a |= canAct
		case editableText:
			a |= canEdit
		case selection:
			a |= canSelect
		case table:
			a |= hasTable
		case textual:
			a |= hasText
		case valued:
			a |= hasValue
		}
	})
	return a
}

// toolkit is a family of applications with the same habits.
type toolkit int

const (
	// gtk3 also stands for anything else that goes through ATK, such as LibreOffice and Java.
	gtk3 toolkit = iota
	gtk4
	qt
	chromium
	firefox
)

func toolkitNamed(name string) toolkit {
	switch {
	case name == "GTK": // GTK 3 spells it in lower case.
		return gtk4
	case strings.EqualFold(name, "Qt"):
		return qt
	case strings.EqualFold(name, "Chromium"):
		return chromium
	case strings.EqualFold(name, "Gecko"):
		return firefox
	}
	return gtk3
}

func (k toolkit) isBrowser() bool { return k == chromium || k == firefox }

// coordinates is the kind that the toolkit reports truly.
func (k toolkit) coordinates() int {
	if k == gtk4 {
		return windowCoordinates
	}
	return screenCoordinates
}

func (k toolkit) point(p image.Point) encoder { return ints(p.X, p.Y, k.coordinates()) }
