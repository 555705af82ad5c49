package session

import (
	"image"
	"strconv"
	"strings"
	"testing"

	"deskhand/platform"
	"deskhand/safety/secret"
)

func TestACardNumberInSeveralElements(t *testing.T) {
	for name, c := range map[string]struct {
		role   platform.Role
		step   image.Point
		masked bool
	}{
		"side by side": {platform.Label, image.Pt(50, 0), true},
		"a column":     {platform.Label, image.Pt(0, 20), false},
		"far apart":    {platform.Label, image.Pt(200, 0), false},
		"cells":        {platform.Cell, image.Pt(50, 0), false},
	} {
		t.Run(name, func(t *testing.T) {
			var elements []platform.Element
			for i, digits := range strings.Fields("5105 1051 0510 5100") {
				elements = append(elements, platform.Element{Ref: platform.Ref(strconv.Itoa(i)), Role: c.role, Name: digits, Bounds: image.Rect(0, 0, 40, 20).Add(c.step.Mul(i))})
			}
			tree := newMaskedTree(nil)
			together := tree.mask(t.Context(), platform.Window{}, elements)
			alone := tree.mask(t.Context(), platform.Window{}, elements[2:3])
			for _, e := range append(together, alone...) {
				if tree.hides(e) != c.masked {
					t.Errorf("got %q", e.Name)
				}
			}
			if text := tree.withoutRemembered("5105\n1051\n0510\n5100"); secret.Masked(text) != c.masked {
				t.Errorf("the text is %q", text)
			}
		})
	}
}

func TestAPasswordInPlainView(t *testing.T) {
	tree := newMaskedTree(nil)
	field := platform.Element{Ref: "1", Role: platform.Text, Name: "Password", Value: "!hunter2?", State: platform.Editable}
	if got := tree.mask(t.Context(), platform.Window{}, []platform.Element{field})[0]; got.Role != platform.Password || got.Value != "" || !tree.hides(got) {
		t.Errorf("got %+v", got)
	}
	if text := tree.withoutRemembered("Password !hunter2? Sign in"); text != "Password [secret hidden] Sign in" {
		t.Errorf("the text is %q", text)
	}
}
