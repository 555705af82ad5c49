package windows

import (
	"slices"
	"testing"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
	"deskhand/test/desk"
)

func webPage(address string, children ...*fakeElement) *fakeElement {
	return fake(win32.UIA_DocumentControlTypeId, "page", somewhere, properties{win32.UIA_ValueValuePropertyId: {Text: address}}, children...)
}

func webForm(children ...*fakeElement) *fakeElement {
	return fake(0, "", somewhere, properties{win32.UIA_AriaRolePropertyId: {Text: "form"}}, children...)
}

func submit(name string) *fakeElement {
	return fake(win32.UIA_ButtonControlTypeId, name, somewhere, properties{
		win32.UIA_LegacyIAccessibleStatePropertyId: {Number: win32.STATE_SYSTEM_DEFAULT}, win32.UIA_IsOffscreenPropertyId: yes,
	})
}

func TestForm(t *testing.T) {
	field := fake(win32.UIA_EditControlTypeId, "Field", somewhere, nil)
	plain := fake(win32.UIA_ButtonControlTypeId, "Help", somewhere, nil)
	link := fake(win32.UIA_HyperlinkControlTypeId, "Link", somewhere, nil)
	for name, c := range map[string]struct {
		content func() *fakeElement
		want    []string
		unsure  bool
	}{
		"own button": {func() *fakeElement {
			return webPage("", webForm(submit("Other")), webForm(field, link, plain, submit("Send")))
		}, []string{"Field", "Help", "Send"}, false},
		"button outside": {func() *fakeElement { return webPage("", submit("Send"), webForm(submit("Other")), webForm(field)) }, []string{"Send", "Field"}, false},
		"form unseen":    {func() *fakeElement { return webPage("", field, webPage("", submit("Framed")), submit("Send")) }, []string{"Send"}, false},
		"two outside":    {func() *fakeElement { return webPage("", field, submit("Other"), submit("Send")) }, []string{"Other", "Send"}, true},
		"none marked":    {func() *fakeElement { return webPage("", webForm(field, plain)) }, []string{"Field", "Help"}, true},
		"no page":        {func() *fakeElement { return fake(0, "", somewhere, nil, field, submit("OK")) }, nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			desk.Track(t)
			tr, a := fakeTree(c.content())
			a.focus = field
			form := must(tr.Form(t.Context(), fakeWindow, must(tr.Focused(t.Context(), fakeWindow)).Ref))
			equal(t, names(form.Elements), c.want...)
			if (form.Incomplete != "") != c.unsure || link.asked {
				t.Errorf("incomplete is %q, and the link was walked: %t", form.Incomplete, link.asked)
			}
		})
	}
}

func TestDetailsChoicesAndLimits(t *testing.T) {
	desk.Track(t)
	item := func(name string) *fakeElement {
		return fake(win32.UIA_ListItemControlTypeId, name, somewhere, properties{win32.UIA_IsOffscreenPropertyId: yes})
	}
	icon := fake(win32.UIA_ImageControlTypeId, "icon", somewhere, properties{win32.UIA_AutomationIdPropertyId: {Text: "bin"}, win32.UIA_ClassNamePropertyId: {Text: "fa fa-trash"}})
	frame := webPage("https://frame.example/", fake(win32.UIA_HyperlinkControlTypeId, "link", somewhere, holding("https://away.example/"), icon))
	tr, _ := fakeTree(webPage("https://top.example/", frame,
		fake(win32.UIA_ComboBoxControlTypeId, "full", somewhere, nil, fake(win32.UIA_ListControlTypeId, "", somewhere, nil, item("Keep"), item("Keep not"))),
		fake(win32.UIA_ComboBoxControlTypeId, "drawn", somewhere, properties{win32.UIA_IsItemContainerPatternAvailablePropertyId: yes}, item("First")),
		fake(win32.UIA_ComboBoxControlTypeId, "closed", somewhere, nil)))
	ctx := t.Context()
	all := must(tr.Elements(ctx, fakeWindow))
	ref := func(name string) platform.Ref { return all.Elements[slices.Index(names(all.Elements), name)].Ref }

	frame.properties[win32.UIA_ValueValuePropertyId] = win32.Value{Text: "https://frame.example/next"}
	equal(t, []platform.Details{must(tr.Details(ctx, fakeWindow, ref("icon")))},
		platform.Details{Address: "https://frame.example/next", Link: "https://away.example/", Hints: "bin fa fa-trash"})
	equal(t, names(must(tr.Choices(ctx, fakeWindow, ref("full"))).Elements), "Keep", "Keep not")
	short := func(r platform.Reading, err error) bool { return must(r, err).Incomplete != "" }
	equal(t, []bool{short(tr.Choices(ctx, fakeWindow, ref("full"))), short(tr.Choices(ctx, fakeWindow, ref("drawn"))), short(tr.Choices(ctx, fakeWindow, ref("closed")))}, false, true, true)
	equal(t, []bool{short(tr.Find(ctx, fakeWindow, "keep", 1)), short(tr.Find(ctx, fakeWindow, "keep", 2))}, true, false)

	frame.properties[win32.UIA_LegacyIAccessibleStatePropertyId] = win32.Value{Number: win32.STATE_SYSTEM_BUSY}
	equal(t, []bool{all.Busy, must(tr.Elements(ctx, fakeWindow)).Busy}, false, true)
}
