package windows

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

// cachedProperties come with every element, in the one round trip that fetches it.
var cachedProperties = []int32{
	win32.UIA_RuntimeIdPropertyId, win32.UIA_BoundingRectanglePropertyId, win32.UIA_ControlTypePropertyId,
	win32.UIA_NamePropertyId, win32.UIA_HelpTextPropertyId, win32.UIA_ClassNamePropertyId,
	win32.UIA_AcceleratorKeyPropertyId, win32.UIA_AccessKeyPropertyId, win32.UIA_NativeWindowHandlePropertyId,
	win32.UIA_HasKeyboardFocusPropertyId, win32.UIA_IsEnabledPropertyId, win32.UIA_IsPasswordPropertyId,
	win32.UIA_IsOffscreenPropertyId, win32.UIA_AriaRolePropertyId, win32.UIA_AriaPropertiesPropertyId,
	win32.UIA_IsInvokePatternAvailablePropertyId, win32.UIA_IsScrollPatternAvailablePropertyId,
	win32.UIA_IsScrollItemPatternAvailablePropertyId, win32.UIA_IsTextPatternAvailablePropertyId,
	win32.UIA_IsValuePatternAvailablePropertyId, win32.UIA_ValueValuePropertyId, win32.UIA_ValueIsReadOnlyPropertyId,
	win32.UIA_IsRangeValuePatternAvailablePropertyId, win32.UIA_RangeValueValuePropertyId,
	win32.UIA_RangeValueMinimumPropertyId, win32.UIA_RangeValueMaximumPropertyId, win32.UIA_RangeValueIsReadOnlyPropertyId,
	win32.UIA_IsTogglePatternAvailablePropertyId, win32.UIA_ToggleToggleStatePropertyId,
	win32.UIA_IsExpandCollapsePatternAvailablePropertyId, win32.UIA_ExpandCollapseExpandCollapseStatePropertyId,
	win32.UIA_IsSelectionItemPatternAvailablePropertyId, win32.UIA_SelectionItemIsSelectedPropertyId,
	win32.UIA_IsGridItemPatternAvailablePropertyId, win32.UIA_GridItemRowPropertyId, win32.UIA_WindowIsModalPropertyId,
	win32.UIA_LegacyIAccessibleStatePropertyId, win32.UIA_LegacyIAccessibleDefaultActionPropertyId,
	win32.UIA_AutomationIdPropertyId, win32.UIA_IsItemContainerPatternAvailablePropertyId,
}

var controlTypeRoles = map[int]platform.Role{
	win32.UIA_ButtonControlTypeId: platform.Button, win32.UIA_SplitButtonControlTypeId: platform.Button,
	win32.UIA_CheckBoxControlTypeId: platform.Checkbox, win32.UIA_RadioButtonControlTypeId: platform.Radio,
	win32.UIA_ComboBoxControlTypeId: platform.Combobox, win32.UIA_EditControlTypeId: platform.Text,
	win32.UIA_HyperlinkControlTypeId: platform.Link, win32.UIA_ImageControlTypeId: platform.Image,
	win32.UIA_ListControlTypeId: platform.List, win32.UIA_TreeControlTypeId: platform.List,
	win32.UIA_ListItemControlTypeId: platform.Item, win32.UIA_TreeItemControlTypeId: platform.Item,
	win32.UIA_MenuBarControlTypeId: platform.Menubar, win32.UIA_MenuControlTypeId: platform.Menu,
	win32.UIA_MenuItemControlTypeId: platform.MenuItem, win32.UIA_ProgressBarControlTypeId: platform.Progress,
	win32.UIA_ScrollBarControlTypeId: platform.Scrollbar, win32.UIA_SliderControlTypeId: platform.Slider,
	win32.UIA_SpinnerControlTypeId: platform.Spinner, win32.UIA_TabItemControlTypeId: platform.Tab,
	win32.UIA_TextControlTypeId: platform.Label, win32.UIA_ToolBarControlTypeId: platform.Toolbar,
	win32.UIA_DataGridControlTypeId: platform.Table, win32.UIA_TableControlTypeId: platform.Table,
	win32.UIA_DataItemControlTypeId: platform.Item, win32.UIA_HeaderControlTypeId: platform.Row,
	win32.UIA_HeaderItemControlTypeId: platform.Header, win32.UIA_DocumentControlTypeId: platform.Document,
}

// ariaRoles are the web's roles that have no control type of their own.
var ariaRoles = map[string]platform.Role{
	"heading": platform.Heading, "dialog": platform.Dialog, "alertdialog": platform.Dialog, "row": platform.Row,
	"cell": platform.Cell, "gridcell": platform.Cell, "columnheader": platform.Header, "rowheader": platform.Header,
}

// automation is the UI Automation source.
type automation struct {
	client win32.Automation
	// topLevelAt and hasKeyboard say whether the desktop-wide hit test and focus are a window's.
	topLevelAt  func(image.Point) win32.HWND
	hasKeyboard func(win32.HWND) bool
	// control gives the node for a standard button or edit control, or nil. Messages press
	// one without waiting for the dialog that it opens, and insert at its caret.
	control func(win32.HWND) node
}

func (a *automation) wrap(e win32.Element, err error) (node, error) {
	if err != nil {
		return nil, err
	}
	n := &uiaNode{source: a, element: e}
	n.described = n.describe()
	return n, nil
}

func (a *automation) root(h win32.HWND) (node, error) { return a.wrap(a.client.FromHandle(h)) }

func (a *automation) at(window win32.HWND, p image.Point) ([]node, error) {
	if a.topLevelAt(p) != window {
		return nil, nil
	}
	var chain []node
	e, err := a.client.FromPoint(p)
	for ; e != nil && err == nil && len(chain) < maxDepth; e, err = e.Parent() {
		n, _ := a.wrap(e, nil)
		if chain = append(chain, n); n.facts().window == window {
			break
		}
	}
	return chain, err
}

func (a *automation) focused(window win32.HWND) (node, error) {
	if !a.hasKeyboard(window) {
		return nil, nil
	}
	return a.wrap(a.client.Focused())
}

type uiaNode struct {
	source    *automation
	element   win32.Element
	described facts
}

func (n *uiaNode) is(id int32) bool         { return n.element.Property(id).Number != 0 }
func (n *uiaNode) number(id int32) int      { return int(n.element.Property(id).Number) }
func (n *uiaNode) property(id int32) string { return n.element.Property(id).Text }

func (n *uiaNode) facts() facts { return n.described }

func (n *uiaNode) describe() facts {
	kind := n.number(win32.UIA_ControlTypePropertyId)
	f := facts{
		window:  win32.HWND(uint32(n.number(win32.UIA_NativeWindowHandlePropertyId))),
		scrolls: n.is(win32.UIA_IsScrollPatternAvailablePropertyId),
		frame:   kind == win32.UIA_TitleBarControlTypeId || kind == win32.UIA_ToolTipControlTypeId,
		row:     n.number(win32.UIA_GridItemRowPropertyId),
		page:    kind == win32.UIA_DocumentControlTypeId,
		number:  n.numberRange(),
	}
	f.Role = n.role(kind)
	f.State = n.state(f.Role, kind)
	f.Value = n.value(f.Role)
	n.addMarkup(&f)
	f.Bounds = boxOf(n.element.Property(win32.UIA_BoundingRectanglePropertyId).Numbers)
	name, accelerator := cmp.Or(n.property(win32.UIA_NamePropertyId), n.property(win32.UIA_HelpTextPropertyId)), ""
	if kind == win32.UIA_MenuItemControlTypeId {
		name, accelerator, _ = strings.Cut(name, "\t")
	}
	f.Name = name
	f.Keys = shortcuts(n.property(win32.UIA_AccessKeyPropertyId), cmp.Or(n.property(win32.UIA_AcceleratorKeyPropertyId), accelerator))
	if id := n.element.Property(win32.UIA_RuntimeIdPropertyId).Numbers; len(id) > 0 {
		f.Ref = platform.Ref(fmt.Sprintf("uia%.0f", id))
	} else { // some items of old controls have none
		f.Ref = platform.Ref(fmt.Sprintf("uia %d %q %v", kind, f.Name, f.Bounds))
	}
	return f
}

// addMarkup adds what Details, Form and Choices need.
func (n *uiaNode) addMarkup(f *facts) {
	// A value that the page wrote itself is no address.
	if (f.Role == platform.Link || f.Role == platform.Document) && !strings.Contains(n.property(win32.UIA_AriaPropertiesPropertyId), "valuetext=") {
		f.address = n.property(win32.UIA_ValueValuePropertyId)
	}
	// In a browser the first two are the element's id and classes.
	f.hints = strings.Join([]string{
		n.property(win32.UIA_AutomationIdPropertyId), n.property(win32.UIA_ClassNamePropertyId), n.property(win32.UIA_HelpTextPropertyId),
	}, " ")
	aria := n.property(win32.UIA_AriaRolePropertyId)
	f.form = aria == "form" || aria == "search"
	f.busy = n.number(win32.UIA_LegacyIAccessibleStatePropertyId)&win32.STATE_SYSTEM_BUSY != 0
	f.virtual = n.is(win32.UIA_IsItemContainerPatternAvailablePropertyId)
}

// boxOf reads left, top, width and height. Elements that are nowhere report infinities.
func boxOf(v []float64) image.Rectangle {
	if len(v) != 4 || v[2] <= 0 || v[3] <= 0 || slices.ContainsFunc(v, func(n float64) bool { return !(math.Abs(n) < math.MaxInt32) }) {
		return image.Rectangle{}
	}
	return image.Rect(int(v[0]), int(v[1]), int(v[0]+v[2]), int(v[1]+v[3]))
}

func (n *uiaNode) writable() bool {
	return n.is(win32.UIA_IsValuePatternAvailablePropertyId) && !n.is(win32.UIA_ValueIsReadOnlyPropertyId)
}

func (n *uiaNode) expandable() bool {
	return n.is(win32.UIA_IsExpandCollapsePatternAvailablePropertyId) &&
		n.number(win32.UIA_ExpandCollapseExpandCollapseStatePropertyId) != win32.ExpandCollapseState_LeafNode
}

func (n *uiaNode) role(kind int) platform.Role {
	role := cmp.Or(ariaRoles[n.property(win32.UIA_AriaRolePropertyId)], controlTypeRoles[kind], platform.Group)
	class := n.property(win32.UIA_ClassNamePropertyId)
	switch {
	case n.is(win32.UIA_IsPasswordPropertyId) || n.number(win32.UIA_LegacyIAccessibleStatePropertyId)&win32.STATE_SYSTEM_PROTECTED != 0:
		return platform.Password
	case class == "TermControl":
		return platform.Terminal
	case role == platform.Document && (n.writable() || isEditClass(class)):
		return platform.Text
	case role == platform.Button && n.is(win32.UIA_IsTogglePatternAvailablePropertyId):
		return platform.Toggle
	case role == platform.MenuItem && n.expandable():
		return platform.Menu
	case role == platform.Item && kind == win32.UIA_DataItemControlTypeId && n.is(win32.UIA_IsGridItemPatternAvailablePropertyId):
		return platform.Cell
	case kind == win32.UIA_WindowControlTypeId && n.is(win32.UIA_WindowIsModalPropertyId):
		return platform.Dialog
	}
	return role
}

func (n *uiaNode) state(role platform.Role, kind int) platform.State {
	aria := n.property(win32.UIA_AriaPropertiesPropertyId)
	s := when(!n.is(win32.UIA_IsEnabledPropertyId), platform.Disabled) |
		when(n.is(win32.UIA_HasKeyboardFocusPropertyId), platform.Focused) |
		when(n.is(win32.UIA_IsOffscreenPropertyId), platform.Offscreen) |
		when(n.number(win32.UIA_LegacyIAccessibleStatePropertyId)&win32.STATE_SYSTEM_DEFAULT != 0, platform.Default) |
		when(role == platform.Dialog && (n.is(win32.UIA_WindowIsModalPropertyId) || strings.Contains(aria, "modal=true")), platform.Modal)
	if n.is(win32.UIA_IsTogglePatternAvailablePropertyId) {
		toggled := n.number(win32.UIA_ToggleToggleStatePropertyId)
		s |= when(toggled == win32.ToggleState_On, platform.Checked) | when(toggled == win32.ToggleState_Indeterminate, platform.Mixed)
	}
	if n.is(win32.UIA_SelectionItemIsSelectedPropertyId) {
		s |= when(role == platform.Radio, platform.Checked) | when(role != platform.Radio, platform.Selected)
	}
	if n.expandable() {
		collapsed := n.number(win32.UIA_ExpandCollapseExpandCollapseStatePropertyId) == win32.ExpandCollapseState_Collapsed
		s |= when(collapsed, platform.Collapsed) | when(!collapsed, platform.Expanded)
	}
	switch role {
	case platform.Text, platform.Password:
		s |= when(n.writable() || !n.is(win32.UIA_IsValuePatternAvailablePropertyId), platform.Editable) |
			when(kind == win32.UIA_DocumentControlTypeId || strings.Contains(aria, "multiline=true"), platform.Multiline)
	case platform.Cell, platform.Spinner:
		s |= when(n.writable(), platform.Editable)
	case platform.Combobox:
		s |= when(n.writable() && n.is(win32.UIA_IsTextPatternAvailablePropertyId), platform.Editable)
	case platform.Group, platform.Label, platform.Image:
		s |= when(n.is(win32.UIA_IsInvokePatternAvailablePropertyId), platform.Clickable)
	}
	return s
}

func (n *uiaNode) value(role platform.Role) string {
	switch {
	case role == platform.Password || role == platform.Link || role == platform.Document:
		return "" // the last two give their address
	case role == platform.Terminal:
		text, _ := n.element.VisibleText() // unread, it is a terminal without a value
		runes := []rune(strings.TrimRight(unixLines(text), " \n"))
		return string(runes[max(0, len(runes)-platform.MaxValue):])
	case n.is(win32.UIA_IsRangeValuePatternAvailablePropertyId):
		return fmt.Sprintf("%g", n.element.Property(win32.UIA_RangeValueValuePropertyId).Number)
	case role == platform.Text && !n.is(win32.UIA_IsValuePatternAvailablePropertyId):
		text, _ := n.text(2 * platform.MaxValue)
		return unixLines(text)
	}
	return unixLines(n.property(win32.UIA_ValueValuePropertyId))
}

func (n *uiaNode) fresh() (node, error) { return n.source.wrap(n.element.Refresh()) }

// parent is nil at the desktop.
func (n *uiaNode) parent() (node, error) {
	e, err := n.element.Parent()
	if e == nil {
		return nil, err
	}
	return n.source.wrap(e, err)
}

func (n *uiaNode) children() ([]node, error) {
	elements, err := n.element.Children()
	children := make([]node, len(elements))
	for i, e := range elements {
		children[i], _ = n.source.wrap(e, nil)
	}
	return children, err
}

func (n *uiaNode) text(limit int) (string, error) {
	switch {
	case n.is(win32.UIA_IsTextPatternAvailablePropertyId):
		return n.element.DocumentText(limit)
	case n.described.Role == platform.Text && n.is(win32.UIA_IsValuePatternAvailablePropertyId):
		return n.property(win32.UIA_ValueValuePropertyId), nil
	}
	return "", errNoAbility
}

func (n *uiaNode) reveal() error {
	if !n.is(win32.UIA_IsScrollItemPatternAvailablePropertyId) {
		return errNoAbility
	}
	return n.element.Do(win32.ScrollIntoView)
}

func (n *uiaNode) focus() error { return n.element.SetFocus() }

func (n *uiaNode) press() error {
	if control := n.source.control(n.described.window); control != nil {
		if err := control.press(); !errors.Is(err, platform.ErrUnsupported) {
			return err
		}
	}
	state := n.described.State
	switch {
	case n.is(win32.UIA_IsTogglePatternAvailablePropertyId):
		return n.element.Do(win32.Toggle)
	case n.is(win32.UIA_IsSelectionItemPatternAvailablePropertyId): // invoking a file would open it
		return n.element.Do(win32.Select)
	case n.is(win32.UIA_IsInvokePatternAvailablePropertyId):
		return n.element.Do(win32.Invoke)
	case state.Has(platform.Collapsed):
		return n.element.Do(win32.Expand)
	case state.Has(platform.Expanded):
		return n.element.Do(win32.Collapse)
	case n.property(win32.UIA_LegacyIAccessibleDefaultActionPropertyId) != "":
		return n.element.Do(win32.DoDefaultAction)
	}
	return errNoAbility
}

func (n *uiaNode) insert(text string, replace bool) error {
	if control := n.source.control(n.described.window); control != nil {
		return control.insert(text, replace)
	}
	// UI Automation can set a whole value, and has no way to insert at the caret.
	if !n.writable() || !replace && n.described.Value != "" {
		return errNoAbility
	}
	return n.element.SetValue(text)
}
