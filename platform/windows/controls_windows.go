package windows

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

// controls is the source for windows of which UI Automation knows nothing. It walks their
// child windows, asks the standard controls by message, and the others through MSAA.
type controls struct{}

func (controls) root(h win32.HWND) (node, error) { return newControl(h) }

func (controls) at(window win32.HWND, p image.Point) ([]node, error) {
	var chain []node
	for h := window; ; {
		n, err := newControl(h)
		if err != nil {
			return nil, err
		}
		chain = slices.Insert(chain, 0, n)
		child := h.ChildAt(p)
		if child == 0 || child == h {
			return chain, nil
		}
		h = child
	}
}

func (controls) focused(window win32.HWND) (node, error) {
	h := window.ThreadInfo().HwndFocus
	if h == 0 || h.Ancestor(win32.GA_ROOT) != window {
		return nil, nil
	}
	return newControl(h)
}

// standardControl gives the node of a plain Win32 button or edit control, or of Notepad's, or nil.
func standardControl(h win32.HWND) node {
	if class := h.Class(); baseClass(class) != "button" && baseClass(class) != "edit" && !garblesKeys(class) {
		return nil
	}
	n, _ := newControl(h)
	return n
}

// unanswered is the error for a message that a window did not take.
func unanswered(h win32.HWND, err error) error {
	switch {
	case err == nil:
		return nil
	case !h.Exists():
		return errElementGone
	}
	return errFrozen
}

// control is a window as an element.
type control struct {
	described facts
	// custom is the MSAA object of a window that is no standard control, if it has one.
	custom *msaaNode
}

func newControl(h win32.HWND) (node, error) {
	if !h.Exists() {
		return nil, errElementGone
	}
	c := &control{}
	f := &c.described
	ref := platform.Ref(fmt.Sprintf("hwnd %x", uintptr(h)))
	f.Role, f.State = standardRole(h.Class(), h.Long(win32.GWL_STYLE))
	if f.Role == "" {
		f.Role = platform.Group
		if c.custom = accessiblePart(h, win32.OBJID_CLIENT, ref); c.custom != nil {
			*f = c.custom.facts()
		}
	} else if err := c.ask(h); err != nil {
		return nil, unanswered(h, err)
	}
	f.Ref, f.window, f.Bounds = ref, h, h.Rect()
	f.scrolls = !isTopLevel(h) || f.Role == platform.List
	f.State &^= platform.Focused | platform.Offscreen
	f.State |= when(h.ThreadInfo().HwndFocus == h, platform.Focused) | when(!h.Visible(), platform.Offscreen) |
		when(h.Long(win32.GWL_STYLE)&win32.WS_DISABLED != 0, platform.Disabled)
	return c, nil
}

func accessiblePart(h win32.HWND, part int, ref platform.Ref) *msaaNode {
	object, err := h.Accessible(part)
	if err != nil {
		return nil
	}
	n, _ := newMSAANode(object, ref)
	return n
}

// ask fills in what a standard control says of itself.
func (c *control) ask(h win32.HWND) error {
	f := &c.described
	if f.Role == platform.Text {
		mask, err := h.Send(win32.EM_GETPASSWORDCHAR, 0, 0) // it can be set without the style
		if err != nil {
			return err
		}
		if mask != 0 {
			f.Role = platform.Password
		}
	}
	var text string
	var err error
	if f.Role != platform.Password && f.Role != platform.Image {
		if text, err = h.Text(2 * platform.MaxValue); err != nil {
			return err
		}
	}
	var answer int
	switch f.Role {
	case platform.Checkbox, platform.Radio:
		answer, err = h.Send(win32.BM_GETCHECK, 0, 0)
		f.State |= when(answer == win32.BST_CHECKED, platform.Checked) | when(answer == win32.BST_INDETERMINATE, platform.Mixed)
	case platform.Combobox:
		answer, err = h.Send(win32.CB_GETDROPPEDSTATE, 0, 0)
		f.State |= when(answer != 0, platform.Expanded) | when(answer == 0, platform.Collapsed)
	}
	switch f.Role {
	case platform.Text, platform.Password, platform.Combobox, platform.List:
		f.Value = unixLines(text)
		f.Name, f.Keys = labelOf(h)
	case platform.Slider:
		var numbers [3]float64
		for i, message := range []uint32{win32.TBM_GETPOS, win32.TBM_GETRANGEMIN, win32.TBM_GETRANGEMAX} {
			if answer, err = h.Send(message, 0, 0); err != nil {
				return err
			}
			numbers[i] = float64(int32(answer))
		}
		f.number, f.Value = &platform.Range{Now: numbers[0], Min: numbers[1], Max: numbers[2], Step: 1}, fmt.Sprintf("%.0f", numbers[0])
		f.Name, f.Keys = labelOf(h)
	case platform.Label:
		if f.Name = unixLines(text); h.Long(win32.GWL_STYLE)&win32.SS_NOPREFIX == 0 {
			f.Name, _ = caption(text)
		}
	default:
		f.Name, f.Keys = caption(text)
	}
	return err
}

// labelOf follows the convention of dialogs: a field's label comes just before it.
func labelOf(h win32.HWND) (string, []platform.Chord) {
	before := h.Related(win32.GW_HWNDPREV)
	if role, _ := standardRole(before.Class(), before.Long(win32.GWL_STYLE)); role != platform.Label || isTopLevel(h) {
		return "", nil
	}
	text, _ := before.Text(platform.MaxValue)
	return caption(text)
}

func (c *control) facts() facts { return c.described }

func (c *control) fresh() (node, error) { return newControl(c.described.window) }

func (c *control) children() ([]node, error) {
	h := c.described.window
	var children []node
	var err error
	switch {
	case c.custom != nil:
		children, _ = c.custom.children() // the child windows below may still say something
	case c.described.Role == platform.List:
		return listItems(h)
	}
	if isTopLevel(h) && h.HasMenu() {
		if bar := accessiblePart(h, win32.OBJID_MENU, c.described.Ref+" menu"); bar != nil {
			children = slices.Insert(children, 0, node(bar))
		}
	}
	for _, child := range h.Children() {
		n, failure := newControl(child)
		if failure == nil {
			children = append(children, n)
		} else if child.Exists() {
			err = failure
			break
		}
	}
	return children, err
}

func (c *control) text(limit int) (string, error) {
	if c.custom != nil {
		return c.custom.text(limit)
	}
	if c.described.Role != platform.Text {
		return "", errNoAbility
	}
	text, err := c.described.window.Text(limit)
	return text, unanswered(c.described.window, err)
}

func (c *control) reveal() error { return errNoAbility }

func (c *control) focus() error {
	return c.described.window.SharingInput(c.described.window.SetFocus)
}

func (c *control) press() error {
	switch role := c.described.Role; {
	case c.custom != nil:
		return c.custom.press()
	case role == platform.Button || role == platform.Checkbox || role == platform.Radio:
		return c.described.window.Post(win32.BM_CLICK, 0, 0)
	}
	return errNoAbility
}

func (c *control) insert(text string, replace bool) error {
	if c.custom != nil {
		return c.custom.insert(text, replace)
	}
	h := c.described.window
	if replace {
		if err := h.SelectAll(); err != nil {
			return unanswered(h, err)
		}
	}
	return unanswered(h, h.ReplaceSelection(windowsLines(text)))
}

// maxListItems bounds a list box's reading, which takes four messages an item.
const maxListItems = 1000

// listItem is an item of a list box or a drop-down.
type listItem struct {
	described facts
	list      win32.HWND
	index     int
}

func listItems(list win32.HWND) ([]node, error) {
	count, err := list.Send(win32.LB_GETCOUNT, 0, 0)
	var items []node
	for i := 0; i < min(count, maxListItems) && err == nil; i++ {
		var item node
		if item, err = (&listItem{list: list, index: i}).fresh(); err == nil {
			items = append(items, item)
		}
	}
	return items, unanswered(list, err)
}

func (l *listItem) fresh() (node, error) {
	selected, err := l.list.Send(win32.LB_GETSEL, uintptr(l.index), 0)
	if err != nil || int32(selected) < 0 {
		return nil, cmp.Or(unanswered(l.list, err), errElementGone)
	}
	now := &listItem{list: l.list, index: l.index}
	f := &now.described
	f.Ref, f.Role = platform.Ref(fmt.Sprintf("hwnd %x item %d", uintptr(l.list), l.index)), platform.Item
	f.State = when(selected > 0, platform.Selected) | when(!l.list.Visible(), platform.Offscreen)
	// An owner-drawn list without strings would answer with a pointer of its own.
	if style := l.list.Long(win32.GWL_STYLE); style&(win32.LBS_OWNERDRAWFIXED|win32.LBS_OWNERDRAWVARIABLE) == 0 || style&win32.LBS_HASSTRINGS != 0 {
		if f.Name, err = l.list.ItemText(l.index); err != nil {
			return nil, unanswered(l.list, err)
		}
	}
	box, err := l.list.ItemRect(l.index)
	client := l.list.Client()
	f.Bounds = box.Add(client.Min).Intersect(client)
	return now, unanswered(l.list, err)
}

func (l *listItem) reveal() error {
	_, err := l.list.Send(win32.LB_SETTOPINDEX, uintptr(l.index), 0)
	return unanswered(l.list, err)
}

func (l *listItem) facts() facts              { return l.described }
func (l *listItem) children() ([]node, error) { return nil, nil }
func (l *listItem) text(int) (string, error)  { return "", errNoAbility }
func (l *listItem) focus() error              { return errNoAbility }
func (l *listItem) press() error              { return errNoAbility }
func (l *listItem) insert(string, bool) error { return errNoAbility }

// garblesKeys tells the editor of Windows 11's Notepad, which repeats and drops characters that come as
// keys, even 20 ms apart.
func garblesKeys(class string) bool { return baseClass(class) == "richeditd2dpt" }
