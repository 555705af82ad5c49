//go:build linux

package atspi

import (
	"image"

	"deskhand/platform/linux/atspi/wire"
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
	pictured     = "org.a11y.atspi.Image"
	selection    = "org.a11y.atspi.Selection"
	table        = "org.a11y.atspi.Table"
	textual      = "org.a11y.atspi.Text"
	valued       = "org.a11y.atspi.Value"

	screenCoordinates = 0
	windowCoordinates = 1
	labelFor          = 1
	labelledBy        = 2
	flowsTo           = 10
	flowsFrom         = 11
	controllerFor     = 3
	scrollAnywhere    = 6
)

var (
	getAttributes    = wire.NewMethod(accessible, "GetAttributes", "")
	getChildAtIndex  = wire.NewMethod(accessible, "GetChildAtIndex", "i")
	getChildren      = wire.NewMethod(accessible, "GetChildren", "")
	getIndexInParent = wire.NewMethod(accessible, "GetIndexInParent", "")
	getInterfaces    = wire.NewMethod(accessible, "GetInterfaces", "")
	getRelationSet   = wire.NewMethod(accessible, "GetRelationSet", "")
	getRole          = wire.NewMethod(accessible, "GetRole", "")
	getState         = wire.NewMethod(accessible, "GetState", "")

	doAction      = wire.NewMethod(action, "DoAction", "i")
	getActionName = wire.NewMethod(action, "GetName", "i")
	getKeyBinding = wire.NewMethod(action, "GetKeyBinding", "i")

	getDocumentAttributes = wire.NewMethod("org.a11y.atspi.Document", "GetAttributes", "")
	getURI                = wire.NewMethod("org.a11y.atspi.Hyperlink", "GetURI", "i")
	getLinkObject         = wire.NewMethod("org.a11y.atspi.Hyperlink", "GetObject", "i")
	getLink               = wire.NewMethod("org.a11y.atspi.Hypertext", "GetLink", "i")
	getNLinks             = wire.NewMethod("org.a11y.atspi.Hypertext", "GetNLinks", "")

	getPeerAddress = wire.NewMethod(application, "GetApplicationBusAddress", "")
	getMatches     = wire.NewMethod(collection, "GetMatches", "(aiia{ss}iaiiasib)uib")

	getAccessibleAtPoint = wire.NewMethod(component, "GetAccessibleAtPoint", "iiu")
	contains             = wire.NewMethod(component, "Contains", "iiu")
	getExtents           = wire.NewMethod(component, "GetExtents", "u")
	grabFocus            = wire.NewMethod(component, "GrabFocus", "")
	scrollToPoint        = wire.NewMethod(component, "ScrollToPoint", "uii")
	scrollTo             = wire.NewMethod(component, "ScrollTo", "u")

	deleteText        = wire.NewMethod(editableText, "DeleteText", "ii")
	insertText        = wire.NewMethod(editableText, "InsertText", "isi")
	setTextContents   = wire.NewMethod(editableText, "SetTextContents", "s")
	getText           = wire.NewMethod(textual, "GetText", "ii")
	getOffsetAtPoint  = wire.NewMethod(textual, "GetOffsetAtPoint", "iiu")
	getRangeExtents   = wire.NewMethod(textual, "GetRangeExtents", "iiu")
	getNSelections    = wire.NewMethod(textual, "GetNSelections", "")
	getSelection      = wire.NewMethod(textual, "GetSelection", "i")
	setCaretOffset    = wire.NewMethod(textual, "SetCaretOffset", "i")
	getStringAtOffset = wire.NewMethod(textual, "GetStringAtOffset", "iu")

	addSelection        = wire.NewMethod(textual, "AddSelection", "ii")
	setSelection        = wire.NewMethod(textual, "SetSelection", "iii")
	scrollSubstringTo   = wire.NewMethod(textual, "ScrollSubstringTo", "iiu")
	getCharacterExtents = wire.NewMethod(textual, "GetCharacterExtents", "iu")
	getImageSize        = wire.NewMethod(pictured, "GetImageSize", "")

	getSelectedChild = wire.NewMethod(selection, "GetSelectedChild", "i")
	selectChild      = wire.NewMethod(selection, "SelectChild", "i")

	getAccessibleAt  = wire.NewMethod(table, "GetAccessibleAt", "ii")
	getColumnHeader  = wire.NewMethod(table, "GetColumnHeader", "i")
	getColumnAtIndex = wire.NewMethod(table, "GetColumnAtIndex", "i")
	getRowAtIndex    = wire.NewMethod(table, "GetRowAtIndex", "i")
)

// A property is the encoded arguments of the Get that reads it.
var (
	propChildCount       = wire.Property(accessible, "ChildCount")
	propDescription      = wire.Property(accessible, "Description")
	propImageDescription = wire.Property(pictured, "ImageDescription")
	propName             = wire.Property(accessible, "Name")
	propParent           = wire.Property(accessible, "Parent")
	propToolkitName      = wire.Property(application, "ToolkitName")
	propSelectedCount    = wire.Property(selection, "NSelectedChildren")
	propActionCount      = wire.Property(action, "NActions")
	propColumns          = wire.Property(table, "NColumns")
	propRows             = wire.Property(table, "NRows")
	propCaretOffset      = wire.Property(textual, "CaretOffset")
	propCharacterCount   = wire.Property(textual, "CharacterCount")
	propCurrentValue     = wire.Property(valued, "CurrentValue")
	propMaximumValue     = wire.Property(valued, "MaximumValue")
	propMinimumIncrement = wire.Property(valued, "MinimumIncrement")
	propMinimumValue     = wire.Property(valued, "MinimumValue")
)

// wholeText is the range of all of a text, for ATK.
var wholeText = wire.Ints(0, -1)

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
	stateResizable     states = 1 << 21
	stateSelected      states = 1 << 23
	stateSensitive     states = 1 << 24
	stateShowing       states = 1 << 25
	stateVertical      states = 1 << 29
	stateVisible       states = 1 << 30
	stateIndeterminate states = 1 << 32
	stateInvalid       states = 1 << 36
	stateDefault       states = 1 << 39
	stateReadOnly      states = 1 << 43
)

func (s states) has(flags states) bool { return s&flags != 0 }

func readStates(d *wire.Decoder) states {
	d.Int() // The length of an array that always has two words.
	return states(d.Uint32()) | states(d.Uint32())<<32
}

// rule says which descendants a GetMatches is for. The zero value takes all.
type rule struct {
	// states must all be had, and one of roles, if there are any.
	states states
	roles  []role
	// tag is the name of an HTML element. It is slow to test, and is tested last.
	tag string
}

// encode gives the arguments that ask for up to limit matches, in document order.
func (m rule) encode(limit int) wire.Encoder {
	const all, anyOf, canonical = 1, 2, 1
	e := wire.Ints(8, int(uint32(m.states)), int(m.states>>32), all)
	var attributes wire.Encoder
	if m.tag != "" {
		attributes = attributes.Text("tag").Text(m.tag)
	}
	e = append(e.Ints(len(attributes)).Align(8), attributes...).Ints(all)
	if len(m.roles) == 0 {
		e = e.Ints(0, all)
	} else {
		var set [5]int
		for _, is := range m.roles {
			set[is/32] |= 1 << (is % 32)
		}
		e = e.Ints(4 * len(set)).Ints(set[:]...).Ints(anyOf)
	}
	e = e.Ints(0, all) // interfaces
	return e.Ints(0, canonical, limit, 1)
}

// abilities is the set of optional interfaces that an object has. Calling one that it lacks
// makes GTK log a critical warning.
type abilities uint8

const (
	canAct abilities = 1 << iota
	canEdit
	canSelect
	hasImage
	hasTable
	hasText
	hasValue
)

func (a abilities) has(flags abilities) bool { return a&flags != 0 }

func readAbilities(d *wire.Decoder) (a abilities) {
	d.Array(4, func() {
		switch string(d.Bytes()) {
		case action:
			a |= canAct
		case editableText:
			a |= canEdit
		case selection:
			a |= canSelect
		case pictured:
			a |= hasImage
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

// readRectangle reads x, y, width and height. A negative size means that there is none.
func readRectangle(d *wire.Decoder) image.Rectangle {
	at := image.Pt(d.Int(), d.Int())
	size := image.Pt(d.Int(), d.Int())
	if size.X < 0 || size.Y < 0 {
		return image.Rectangle{}
	}
	return image.Rectangle{Min: at, Max: at.Add(size)}
}
