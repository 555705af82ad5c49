//go:build linux

package atspi

import "deskhand/platform"

// role is a value of AtspiRole.
type role uint32

const (
	roleAlert             role = 2
	roleAnimation         role = 3
	roleCanvas            role = 6
	roleCheckBox          role = 7
	roleCheckMenuItem     role = 8
	roleColorChooser      role = 9
	roleColumnHeader      role = 10
	roleComboBox          role = 11
	roleDateEditor        role = 12
	roleDial              role = 15
	roleDialog            role = 16
	roleDrawingArea       role = 18
	roleFileChooser       role = 19
	roleFiller            role = 20
	roleFontChooser       role = 22
	roleFrame             role = 23
	roleIcon              role = 26
	roleImage             role = 27
	roleInternalFrame     role = 28
	roleLabel             role = 29
	roleLayeredPane       role = 30
	roleList              role = 31
	roleListItem          role = 32
	roleMenu              role = 33
	roleMenuBar           role = 34
	roleMenuItem          role = 35
	rolePageTab           role = 37
	rolePageTabList       role = 38
	rolePanel             role = 39
	rolePasswordText      role = 40
	rolePopupMenu         role = 41
	roleProgressBar       role = 42
	rolePushButton        role = 43
	roleRadioButton       role = 44
	roleRadioMenuItem     role = 45
	roleRootPane          role = 46
	roleRowHeader         role = 47
	roleScrollBar         role = 48
	roleScrollPane        role = 49
	roleSeparator         role = 50
	roleSlider            role = 51
	roleSpinButton        role = 52
	roleStatusBar         role = 54
	roleTable             role = 55
	roleTableCell         role = 56
	roleTableColumnHeader role = 57
	roleTableRowHeader    role = 58
	roleTerminal          role = 60
	roleText              role = 61
	roleToggleButton      role = 62
	roleToolBar           role = 63
	roleToolTip           role = 64
	roleTree              role = 65
	roleTreeTable         role = 66
	roleViewport          role = 68
	roleWindow            role = 69
	roleParagraph         role = 73
	roleEditBar           role = 77
	roleEntry             role = 79
	roleCaption           role = 81
	roleDocumentFrame     role = 82
	roleHeading           role = 83
	rolePage              role = 84
	roleLink              role = 88
	roleTableRow          role = 90
	roleTreeItem          role = 91
	roleSpreadsheet       role = 92
	rolePresentation      role = 93
	roleDocumentText      role = 94
	roleDocumentWeb       role = 95
	roleDocumentEmail     role = 96
	roleListBox           role = 98
	roleLevelBar          role = 103
	roleStatic            role = 116
	roleSubscript         role = 119
	roleSuperscript       role = 120
	rolePushButtonMenu    role = 129
	roleSwitch            role = 130
)

// portable gives the role's name on every system.
func (r role) portable() platform.Role {
	switch r {
	case rolePushButton, rolePushButtonMenu:
		return platform.Button
	case roleToggleButton, roleSwitch:
		return platform.Toggle
	case roleCheckBox:
		return platform.Checkbox
	case roleRadioButton:
		return platform.Radio
	case roleLink:
		return platform.Link
	case roleText, roleEntry, roleEditBar:
		return platform.Text
	case rolePasswordText:
		return platform.Password
	case roleTerminal:
		return platform.Terminal
	case roleComboBox:
		return platform.Combobox
	case roleSlider, roleDial:
		return platform.Slider
	case roleSpinButton:
		return platform.Spinner
	case roleScrollBar:
		return platform.Scrollbar
	case roleProgressBar, roleLevelBar:
		return platform.Progress
	case rolePageTab:
		return platform.Tab
	case roleMenuBar:
		return platform.Menubar
	case roleMenu, rolePopupMenu:
		return platform.Menu
	case roleMenuItem, roleCheckMenuItem, roleRadioMenuItem:
		return platform.MenuItem
	case roleList, roleListBox, roleTree:
		return platform.List
	case roleListItem, roleTreeItem:
		return platform.Item
	case roleTable, roleTreeTable:
		return platform.Table
	case roleTableRow:
		return platform.Row
	case roleColumnHeader, roleRowHeader, roleTableColumnHeader, roleTableRowHeader:
		return platform.Header
	case roleTableCell:
		return platform.Cell
	case roleLabel, roleStatic, roleParagraph, roleCaption, roleStatusBar:
		return platform.Label
	case roleHeading:
		return platform.Heading
	case roleImage, roleIcon, roleAnimation:
		return platform.Image
	case roleDocumentFrame, roleSpreadsheet, rolePresentation, roleDocumentText, roleDocumentWeb, roleDocumentEmail:
		return platform.Document
	case roleDialog, roleAlert, roleFileChooser, roleColorChooser, roleFontChooser:
		return platform.Dialog
	case roleToolBar:
		return platform.Toolbar
	}
	return platform.Group
}

// isControl reports whether a person operates such an element directly.
func isControl(r platform.Role) bool {
	switch r {
	case platform.Text, platform.Password, platform.Terminal, platform.Combobox, platform.Slider, platform.Spinner, platform.Date:
		return true
	}
	return isPressed(r)
}

// isPressed reports whether such an element is clicked, and named by the text inside it.
func isPressed(r platform.Role) bool {
	switch r {
	case platform.Button, platform.Toggle, platform.Checkbox, platform.Radio, platform.Link,
		platform.Tab, platform.Menu, platform.MenuItem, platform.Item, platform.Header, platform.Cell:
		return true
	}
	return false
}
