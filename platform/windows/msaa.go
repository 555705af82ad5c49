package windows

import (
	"cmp"
	"fmt"
	"strings"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

var msaaRoles = map[uint32]platform.Role{
	win32.ROLE_SYSTEM_PUSHBUTTON: platform.Button, win32.ROLE_SYSTEM_SPLITBUTTON: platform.Button,
	win32.ROLE_SYSTEM_BUTTONDROPDOWN: platform.Button, win32.ROLE_SYSTEM_BUTTONMENU: platform.Button,
	win32.ROLE_SYSTEM_CHECKBUTTON: platform.Checkbox, win32.ROLE_SYSTEM_RADIOBUTTON: platform.Radio,
	win32.ROLE_SYSTEM_LINK: platform.Link, win32.ROLE_SYSTEM_TEXT: platform.Text, win32.ROLE_SYSTEM_STATICTEXT: platform.Label,
	win32.ROLE_SYSTEM_COMBOBOX: platform.Combobox, win32.ROLE_SYSTEM_DROPLIST: platform.Combobox,
	win32.ROLE_SYSTEM_SLIDER: platform.Slider, win32.ROLE_SYSTEM_SPINBUTTON: platform.Spinner,
	win32.ROLE_SYSTEM_SCROLLBAR: platform.Scrollbar, win32.ROLE_SYSTEM_PROGRESSBAR: platform.Progress,
	win32.ROLE_SYSTEM_PAGETAB: platform.Tab, win32.ROLE_SYSTEM_MENUBAR: platform.Menubar,
	win32.ROLE_SYSTEM_MENUPOPUP: platform.Menu, win32.ROLE_SYSTEM_MENUITEM: platform.MenuItem,
	win32.ROLE_SYSTEM_LIST: platform.List, win32.ROLE_SYSTEM_OUTLINE: platform.List,
	win32.ROLE_SYSTEM_LISTITEM: platform.Item, win32.ROLE_SYSTEM_OUTLINEITEM: platform.Item,
	win32.ROLE_SYSTEM_TABLE: platform.Table, win32.ROLE_SYSTEM_ROW: platform.Row, win32.ROLE_SYSTEM_CELL: platform.Cell,
	win32.ROLE_SYSTEM_COLUMNHEADER: platform.Header, win32.ROLE_SYSTEM_ROWHEADER: platform.Header,
	win32.ROLE_SYSTEM_GRAPHIC: platform.Image, win32.ROLE_SYSTEM_DOCUMENT: platform.Document,
	win32.ROLE_SYSTEM_DIALOG: platform.Dialog, win32.ROLE_SYSTEM_ALERT: platform.Dialog, win32.ROLE_SYSTEM_TOOLBAR: platform.Toolbar,
}

// msaaNode is an MSAA object. MSAA has no identity, so its Ref is its path from its window.
type msaaNode struct {
	object win32.Accessible
	about  win32.Description
	ref    platform.Ref
}

func newMSAANode(object win32.Accessible, ref platform.Ref) (*msaaNode, error) {
	about, err := object.Describe()
	if err != nil {
		return nil, err
	}
	return &msaaNode{object, about, ref}, nil
}

func (n *msaaNode) facts() facts {
	is := func(state uint32) bool { return n.about.State&state != 0 }
	var f facts
	f.Ref, f.Bounds, f.Value = n.ref, n.about.Location, unixLines(n.about.Value)
	f.Role = cmp.Or(msaaRoles[n.about.Role], platform.Group)
	name, accelerator, _ := strings.Cut(n.about.Name, "\t")
	f.Name, f.Keys = name, shortcuts(n.about.Shortcut, accelerator)
	switch {
	case is(win32.STATE_SYSTEM_PROTECTED):
		f.Role, f.Value = platform.Password, ""
	case f.Role == platform.MenuItem && is(win32.STATE_SYSTEM_HASPOPUP):
		f.Role = platform.Menu
	}
	f.scrolls = f.Role == platform.List || f.Role == platform.Table || f.Role == platform.Document
	f.State = when(is(win32.STATE_SYSTEM_UNAVAILABLE), platform.Disabled) |
		when(is(win32.STATE_SYSTEM_FOCUSED), platform.Focused) |
		when(is(win32.STATE_SYSTEM_CHECKED|win32.STATE_SYSTEM_PRESSED), platform.Checked) |
		when(is(win32.STATE_SYSTEM_MIXED), platform.Mixed) |
		when(is(win32.STATE_SYSTEM_SELECTED), platform.Selected) |
		when(is(win32.STATE_SYSTEM_EXPANDED), platform.Expanded) |
		when(is(win32.STATE_SYSTEM_COLLAPSED), platform.Collapsed) |
		when(is(win32.STATE_SYSTEM_DEFAULT), platform.Default) |
		when(is(win32.STATE_SYSTEM_INVISIBLE|win32.STATE_SYSTEM_OFFSCREEN), platform.Offscreen) |
		when((f.Role == platform.Text || f.Role == platform.Password) && !is(win32.STATE_SYSTEM_READONLY), platform.Editable) |
		when(f.Role == platform.Group && n.about.DefaultAction != "", platform.Clickable)
	return f
}

func (n *msaaNode) fresh() (node, error) {
	now, err := newMSAANode(n.object, n.ref)
	if err != nil {
		return nil, errElementGone // a child that has gone is merely an invalid argument
	}
	return now, nil
}

func (n *msaaNode) children() ([]node, error) {
	objects, err := n.object.Children()
	var children []node
	for i, object := range objects {
		// Child windows are walked as windows, and some objects answer nothing at all.
		child, err := newMSAANode(object, platform.Ref(fmt.Sprintf("%s/%d", n.ref, i)))
		if err == nil && child.about.Role != win32.ROLE_SYSTEM_WINDOW {
			children = append(children, child)
		}
	}
	return children, err
}

func (n *msaaNode) text(int) (string, error) {
	if n.about.Role != win32.ROLE_SYSTEM_TEXT {
		return "", errNoAbility
	}
	return n.about.Value, nil
}

func (n *msaaNode) reveal() error { return errNoAbility }

func (n *msaaNode) focus() error { return n.object.TakeFocus() }

func (n *msaaNode) press() error {
	if n.about.DefaultAction == "" {
		return errNoAbility
	}
	return n.object.DoDefaultAction()
}

func (n *msaaNode) insert(text string, replace bool) error {
	if !replace && n.about.Value != "" {
		return errNoAbility
	}
	return n.object.SetValue(text)
}
