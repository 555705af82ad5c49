package desktop

import (
	"image"
	"strings"
	"testing"

	"deskhand/desktop/step"
	"deskhand/internal/refusal"
	"deskhand/platform"
)

// withSubmenu gives the mail window an Image menu. Each click on its Transform entry opens or closes a submenu.
func (r *rig) withSubmenu(openedByHover bool) {
	entries := []platform.Element{element(platform.Menu, "Image", 0, 0), element(platform.Menu, "Transform", 1, 0), element(platform.MenuItem, "Flip", 2, 0)}
	show := func(depth int) {
		r.mail.Elements, r.mail.Popups = entries[:depth+1], nil
		for i := range depth {
			r.mail.Popups = append(r.mail.Popups, platform.Popup{ID: platform.WindowID(10 + i), Bounds: image.Rect(0, 40*i+40, 200, 40*i+80)})
		}
	}
	open := openedByHover
	r.mail.OnPress = func(name string) {
		if open = open != (name == "Transform"); name == "Transform" && open {
			show(2)
		} else {
			show(1)
		}
	}
	show(0)
	r.observe("mail")
}

func TestASubmenuThatItsClickClosedIsOpenedAgain(t *testing.T) {
	each(t, func(r *rig) {
		r.withSubmenu(true)
		r.do(step.Menu{Path: []string{"Image", "Transform", "Flip"}})
		r.pressed("Image", "Transform", "Transform", "Flip")
	})
}

func TestASubmenuThatLacksTheEntryIsClickedOnce(t *testing.T) {
	each(t, func(r *rig) {
		r.withSubmenu(false)
		r.says(r.refused(refusal.NotFound, step.Menu{Path: []string{"Image", "Transform", "Rotate"}}), `"Flip"`)
		r.pressed("Image", "Transform")
	})
}

func TestAMenuThatIgnoresItsClickIsSaidToBeStillOpen(t *testing.T) {
	each(t, func(r *rig) {
		r.withSubmenu(false)
		if text := r.do(step.Menu{Path: []string{"Image", "Transform", "Flip"}}); strings.Contains(text, "still open") {
			r.t.Errorf("the menu took the click, and the answer was:\n%s", text)
		}
		r.withSubmenu(false)
		r.do(step.Menu{Path: []string{"Image", "Transform"}})
		shows := func(role platform.Role, name string) {
			r.mail.OnPress = func(string) { r.mail.Elements = append(r.mail.Elements, element(role, name, 5, 0)) }
		}
		shows(platform.Progress, "Saving")
		r.says(r.do(click("Flip")), "the menu is still open")
		shows(platform.Label, "Flipped")
		if text := r.do(click("Flip")); strings.Contains(text, "still open") {
			r.t.Errorf("the item ran, and the answer was:\n%s", text)
		}
		r.mail.OnPress = func(string) { r.mail.Named("Flip").State |= platform.Disabled }
		r.says(r.do(step.Menu{Path: []string{"Flip"}}), "the menu is still open")
	})
}
