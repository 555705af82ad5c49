//go:build unix

package macos

import (
	"fmt"
	"testing"

	"deskhand/platform"
)

func TestPageMarkup(t *testing.T) {
	n := newNotes(t)
	spot := box(110, 300, 80, 20)
	page := el("AXWebArea", box(100, 290, 400, 100),
		el("AXLink", spot, el("AXImage", spot).titled("Bin").with("AXDOMIdentifier", "bin").with("AXDOMClassList", "fa fa-trash ")).with("AXURL", "https://away.example/"),
		el("AXTextField", spot).titled("Loose"),
		el("AXGroup", spot, el("AXTextField", spot).titled("Field"), n.button("Send", box(110, 9000, 80, 20))).with("AXSubrole", "AXLandmarkForm"),
		el("AXPopUpButton", spot, el("AXMenu", rect{}, el("AXMenuItem", rect{}).titled("Keep"), el("AXMenuItem", rect{}).titled("Keep not"))).titled("Fate"),
		el("AXPopUpButton", spot).titled("Closed"),
	).with("AXURL", "https://top.example/")
	n.win.with("AXDocument", "file:///notes.txt").add(page)
	ctx, w := t.Context(), n.listed(n.win)
	ref := func(role platform.Role, name string) platform.Ref { return n.element(role, name).Ref }
	told := func(r platform.Reading, err error) string {
		t.Helper()
		must(t, err)
		var names []string
		for _, e := range r.Elements {
			names = append(names, e.Name)
		}
		return fmt.Sprintf("%q short=%t", names, r.Incomplete != "")
	}

	details, err := n.Tree.Details(ctx, w, ref(platform.Image, "Bin"))
	must(t, err)
	same(t, "a picture's details", details, platform.Details{Address: "https://top.example/", Link: "https://away.example/", Hints: "bin fa fa-trash"})
	details, err = n.Tree.Details(ctx, w, ref(platform.Text, "Name"))
	must(t, err)
	same(t, "a native field's details", details, platform.Details{Address: "file:///notes.txt"})

	same(t, "a form", told(n.Tree.Form(ctx, w, ref(platform.Text, "Field"))), `["Field" "Send"] short=true`)
	same(t, "a native field's form", told(n.Tree.Form(ctx, w, ref(platform.Text, "Name"))), `[] short=false`)
	_, err = n.Tree.Form(ctx, w, ref(platform.Text, "Loose"))
	fails(t, "the form of a field that shows none", err, platform.ErrUnsupported)

	same(t, "the entries", told(n.Tree.Choices(ctx, w, ref(platform.Combobox, "Fate"))), `["Keep" "Keep not"] short=false`)
	same(t, "untold entries", told(n.Tree.Choices(ctx, w, ref(platform.Combobox, "Closed"))), `[] short=true`)
	same(t, "a search that stops", told(n.Tree.Find(ctx, w, "keep", 1)), `["Keep"] short=true`)
	same(t, "a search that ends", told(n.Tree.Find(ctx, w, "keep", 2)), `["Keep" "Keep not"] short=false`)

	page.number("AXElementBusy", 1)
	loading, err := n.Tree.Elements(ctx, w)
	must(t, err)
	same(t, "whether the page is busy", loading.Busy, true)
}
