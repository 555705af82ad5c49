package windows

import (
	"errors"
	"image"
	"math"
	"slices"
	"testing"
	"testing/synctest"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
	"deskhand/test/desk"
)

var somewhere = [4]float64{-490, 110, 80, 20}

func names(elements []platform.Element) (all []string) {
	for _, e := range elements {
		all = append(all, e.Name)
	}
	return all
}

func equal[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func holding(text string) properties {
	return properties{win32.UIA_IsValuePatternAvailablePropertyId: yes, win32.UIA_ValueValuePropertyId: {Text: text}}
}

func TestOnlyWhatShowsIsListed(t *testing.T) {
	desk.Track(t)
	away := fake(win32.UIA_ListItemControlTypeId, "away", [4]float64{-490, 250, 80, 20}, nil)
	tr, _ := fakeTree(
		fake(win32.UIA_TitleBarControlTypeId, "title bar", somewhere, nil),
		fake(win32.UIA_WindowControlTypeId, "its dialog", somewhere, properties{win32.UIA_NativeWindowHandlePropertyId: {Number: float64(fakeDialog)}}),
		fake(0, "no size", [4]float64{math.Inf(1), math.NaN(), 1, 1}, nil,
			fake(win32.UIA_ListControlTypeId, "list", [4]float64{-500, 100, 100, 100}, properties{win32.UIA_IsScrollPatternAvailablePropertyId: yes},
				fake(win32.UIA_ListItemControlTypeId, "half", [4]float64{-490, 190, 80, 20}, nil), away)))
	found := must(tr.Elements(t.Context(), fakeWindow)).Elements
	equal(t, names(found), "list", "half")
	if half := must(tr.Element(t.Context(), fakeWindow, found[1].Ref)); half.Bounds != image.Rect(10, 90, 90, 100) || found[1].Parent != found[0].Ref || found[0].Parent != "" || away.asked {
		t.Errorf("half is %+v, the list is %+v, and the hidden item was walked: %v", half, found[0], away.asked)
	}
	hidden := must(tr.Find(t.Context(), fakeWindow, "AWAY", 5)).Elements
	if len(hidden) != 1 || !hidden[0].State.Has(platform.Offscreen) {
		t.Fatalf("found %+v", hidden)
	}
	away.failure = win32.HRESULT(win32.UIA_E_ELEMENTNOTAVAILABLE)
	is(t, tr.Reveal(t.Context(), fakeWindow, hidden[0].Ref), platform.ErrGone)
}

func TestRolesAndStates(t *testing.T) {
	desk.Track(t)
	for _, c := range []struct {
		kind  int
		more  properties
		role  platform.Role
		state platform.State
		value string
	}{
		{win32.UIA_ButtonControlTypeId, properties{win32.UIA_LegacyIAccessibleStatePropertyId: {Number: win32.STATE_SYSTEM_DEFAULT}}, platform.Button, platform.Default, ""},
		{win32.UIA_ButtonControlTypeId, properties{win32.UIA_IsTogglePatternAvailablePropertyId: yes, win32.UIA_ToggleToggleStatePropertyId: yes}, platform.Toggle, platform.Checked, ""},
		{win32.UIA_RadioButtonControlTypeId, properties{win32.UIA_SelectionItemIsSelectedPropertyId: yes, win32.UIA_IsEnabledPropertyId: {}}, platform.Radio, platform.Checked | platform.Disabled, ""},
		{win32.UIA_MenuItemControlTypeId, properties{win32.UIA_IsExpandCollapsePatternAvailablePropertyId: yes}, platform.Menu, platform.Collapsed, ""},
		{win32.UIA_DocumentControlTypeId, holding("a\r\nb"), platform.Text, platform.Editable | platform.Multiline, "a\nb"},
		{win32.UIA_EditControlTypeId, properties{win32.UIA_IsPasswordPropertyId: yes, win32.UIA_ValueValuePropertyId: {Text: "secret"}}, platform.Password, platform.Editable, ""},
		{win32.UIA_TextControlTypeId, properties{win32.UIA_ClassNamePropertyId: {Text: "TermControl"}}, platform.Terminal, 0, `C:\>dir`},
		{0, properties{win32.UIA_AriaRolePropertyId: {Text: "dialog"}, win32.UIA_AriaPropertiesPropertyId: {Text: "modal=true"}}, platform.Dialog, platform.Modal, ""},
	} {
		tr, _ := fakeTree(fake(c.kind, "x", somewhere, c.more))
		if e := must(tr.Elements(t.Context(), fakeWindow)).Elements[0]; e.Role != c.role || e.State != c.state || e.Value != c.value {
			t.Errorf("got %+v, want %s with %b and %q", e, c.role, c.state, c.value)
		}
	}
}

func TestHitTestAndFocus(t *testing.T) {
	desk.Track(t)
	button := fake(win32.UIA_ButtonControlTypeId, "Delete", somewhere, properties{win32.UIA_HasKeyboardFocusPropertyId: yes})
	page := fake(win32.UIA_DocumentControlTypeId, "page", [4]float64{-500, 100, 400, 300}, nil, button)
	tr, a := fakeTree(page, fake(win32.UIA_ButtonControlTypeId, "beneath", [4]float64{-490, 110, 30, 10}, nil))
	a.under = page // a browser's first answer
	equal(t, names(must(tr.ElementAt(t.Context(), fakeWindow, image.Pt(15, 15)))), "Delete", "page", "Window")
	if got := must(tr.Focused(t.Context(), fakeWindow)); got.Name != "Delete" {
		t.Errorf("behind another window, the focus is on %+v", got)
	}
	// A guard must not take "did not answer" for "nothing there".
	a.focus, page.failure = page, win32.HRESULT(win32.UIA_E_TIMEOUT)
	_, err := tr.Focused(t.Context(), fakeWindow)
	is(t, err, platform.ErrFrozen)
	_, err = tr.ElementAt(t.Context(), fakeWindow, image.Pt(15, 15))
	is(t, err, platform.ErrFrozen)
}

func TestATitleBarAloneIsNoTree(t *testing.T) {
	desk.Track(t)
	tr, _ := fakeTree(fake(win32.UIA_TitleBarControlTypeId, "", somewhere, nil))
	if reading := must(tr.Elements(t.Context(), fakeWindow)); len(reading.Elements) > 0 || reading.Incomplete != "" {
		t.Errorf("got %+v", reading)
	}
	_, err := tr.Focused(t.Context(), fakeWindow)
	is(t, err, platform.ErrUnsupported)
	next, _ := fakeTree(fake(win32.UIA_ButtonControlTypeId, "OK", somewhere, nil))
	tr.sources = append(tr.sources, next.sources...)
	equal(t, names(must(tr.Elements(t.Context(), fakeWindow)).Elements), "OK")
}

func TestAFrozenApplicationGivesWhatThereIs(t *testing.T) {
	desk.Track(t)
	synctest.Test(t, func(t *testing.T) {
		stuck := fake(0, "stuck", somewhere, nil)
		stuck.frozen = make(chan struct{})
		defer close(stuck.frozen)
		tr, _ := fakeTree(stuck, fake(0, "never", somewhere, nil))
		reading := must(tr.Elements(t.Context(), fakeWindow))
		equal(t, names(reading.Elements), "stuck")
		equal(t, []string{reading.Incomplete}, errFrozen.Error())
	})
}

func TestTextAndActions(t *testing.T) {
	desk.Track(t)
	cell := func(text string, row float64) *fakeElement {
		return fake(win32.UIA_DataItemControlTypeId, text, somewhere, properties{win32.UIA_IsGridItemPatternAvailablePropertyId: yes, win32.UIA_GridItemRowPropertyId: {Number: row}})
	}
	button := fake(win32.UIA_ButtonControlTypeId, "OK", somewhere, properties{win32.UIA_IsInvokePatternAvailablePropertyId: yes}, fake(win32.UIA_TextControlTypeId, "OK", somewhere, nil))
	tr, _ := fakeTree(button, fake(win32.UIA_EditControlTypeId, "", somewhere, holding("old")),
		fake(win32.UIA_EditControlTypeId, "", somewhere, properties{win32.UIA_IsPasswordPropertyId: yes, win32.UIA_IsTextPatternAvailablePropertyId: yes}),
		fake(win32.UIA_TableControlTypeId, "", somewhere, nil, cell("a", 0), cell("b", 0), cell("c", 1)),
		fake(win32.UIA_DocumentControlTypeId, "", somewhere, properties{win32.UIA_IsTextPatternAvailablePropertyId: yes}))
	ctx := t.Context()
	found := must(tr.Elements(ctx, fakeWindow)).Elements
	check(t, tr.Press(ctx, fakeWindow, found[0].Ref))
	equal(t, button.done, win32.Invoke)
	is(t, tr.Insert(ctx, fakeWindow, found[2].Ref, "at the caret", false), platform.ErrUnsupported)
	check(t, tr.Insert(ctx, fakeWindow, found[2].Ref, "new", true))
	equal(t, []string{must(tr.Text(ctx, fakeWindow, "", 100)), must(tr.Text(ctx, fakeWindow, "", 4))}, "OK\nnew\na\tb\nc\none\ntwo", "OK\nn")
}

func TestMSAA(t *testing.T) {
	desk.Track(t)
	root := must(newMSAANode(&fakeAccessible{children: []win32.Accessible{
		&fakeAccessible{about: win32.Description{Role: win32.ROLE_SYSTEM_WINDOW}},
		&fakeAccessible{about: win32.Description{Role: win32.ROLE_SYSTEM_TEXT, State: win32.STATE_SYSTEM_PROTECTED, Value: "secret"}},
		&fakeAccessible{about: win32.Description{Role: win32.ROLE_SYSTEM_MENUITEM, Name: "Save\tCtrl+S", Shortcut: "s"}},
	}}, "root"))
	children := must(root.children())
	if secret := children[0].facts(); len(children) != 2 || secret.Role != platform.Password || secret.Value != "" {
		t.Fatalf("%d children, the first %+v", len(children), secret)
	}
	equal(t, children[1].facts().Keys, platform.Chord{Key: "s"}, platform.Chord{Modifiers: platform.Ctrl, Key: "s"})
}

func TestStandardClasses(t *testing.T) {
	role, _ := standardRole("WindowsForms10.EDIT.app.0.141b42a", win32.ES_PASSWORD)
	other, state := standardRole("Button", win32.BS_DEFPUSHBUTTON)
	name, keys := caption("Save && E&xit")
	equal(t, []string{string(role), string(other), name, keys[0].String()}, "password", "button", "Save & Exit", "alt+x")
	equal(t, []platform.State{state}, platform.Default)
}
