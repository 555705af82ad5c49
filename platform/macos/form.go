//go:build unix

package macos

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"deskhand/platform"
)

func (t tree) Details(ctx context.Context, w platform.Window, ref platform.Ref) (details platform.Details, err error) {
	err = t.withLineage(ctx, w, ref, func(f found, nodes []node) (failure error) {
		// read gives attributes of the nearest node that has a role, with spaces between.
		read := func(role string, names ...string) string {
			i := slices.IndexFunc(nodes, func(n node) bool { return n.role() == role })
			if i < 0 {
				return ""
			}
			r, err := f.read(nodes[i].element, append([]string{"AXRole"}, names...)...)
			failure = cmp.Or(failure, err)
			var words []string
			for _, name := range names {
				words = append(words, strings.Fields(r.text(name))...)
			}
			return strings.Join(words, " ")
		}
		details.Hints = read(nodes[0].role(), "AXDOMIdentifier", "AXDOMClassList", "AXIdentifier", "AXHelp")
		details.Link = read("AXLink", "AXURL")
		if details.Address = read("AXWebArea", "AXURL"); !inPage(nodes) {
			details.Address = read("AXWindow", "AXDocument")
		}
		return failure
	})
	return details, err
}

var formRoles = []platform.Role{
	platform.Text, platform.Password, platform.Combobox, platform.Checkbox, platform.Radio,
	platform.Slider, platform.Spinner, platform.Button, platform.Toggle,
}

// Form can give no more than a form's contents. On macOS a browser marks no default button, and
// only a form that has a name or is for searching has a role.
func (t tree) Form(ctx context.Context, w platform.Window, ref platform.Ref) (r platform.Reading, err error) {
	err = t.withLineage(ctx, w, ref, func(f found, nodes []node) error {
		if !inPage(nodes) {
			return nil
		}
		i := slices.IndexFunc(nodes, func(n node) bool {
			return n.role() == "AXWebArea" || n.text("AXSubrole") == "AXLandmarkForm" || n.text("AXSubrole") == "AXLandmarkSearch"
		})
		if nodes[i].role() == "AXWebArea" {
			return fmt.Errorf("%w: the browser does not say whether this element is in a form", platform.ErrUnsupported)
		}
		r, err = f.gather(nodes[i:], formRoles...)
		r.Incomplete = cmp.Or(r.Incomplete, "the browser does not say which button Enter presses")
		return err
	})
	return r, err
}

func (t tree) Choices(ctx context.Context, w platform.Window, ref platform.Ref) (r platform.Reading, err error) {
	err = t.withLineage(ctx, w, ref, func(f found, nodes []node) error {
		// AppKit makes a pop-up button's menu only when it opens.
		if r, err = f.gather(nodes, platform.MenuItem, platform.Item); len(r.Elements) == 0 {
			r.Incomplete = cmp.Or(r.Incomplete, "the drop-down does not tell its entries")
		}
		return err
	})
	return r, err
}

// gather gives what has one of the roles within the first node of a lineage, on screen or not.
func (f found) gather(nodes []node, roles ...platform.Role) (platform.Reading, error) {
	at := place{clip: f.w.Bounds}
	for _, n := range slices.Backward(nodes) {
		at = f.inside(n, f.entering(n, at))
	}
	var r platform.Reading
	all := walk{found: f, hidden: true, each: func(_ node, e platform.Element, _ int) error {
		if e.Parent = ""; slices.Contains(roles, e.Role) {
			r.Elements = append(r.Elements, e)
		}
		return nil
	}}
	err := all.children(nodes[0], at, 0)
	return reading(r, err)
}
