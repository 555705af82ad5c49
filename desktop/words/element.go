package words

import (
	"fmt"
	"strings"

	"deskhand/desktop/plan"
	"deskhand/desktop/scene"
	"deskhand/platform"
)

// Role gives the word for a role.
func Role(role platform.Role) string {
	if role == platform.Toggle {
		role = platform.Button // "checked" tells the rest, and many plain buttons are built as toggles
	}
	return string(role)
}

// Roles is Role in the plural.
func Roles(role platform.Role) string {
	word := Role(role)
	if strings.HasSuffix(word, "x") || strings.HasSuffix(word, "s") {
		return word + "es"
	}
	return word + "s"
}

// Caption quotes an element's name.
func Caption(role platform.Role, name string) string {
	if role == platform.Label || role == platform.Heading {
		return Quote(name, MaxProse)
	}
	return Quote(name, MaxName)
}

// Title names an element without its state.
func Title(role platform.Role, name string) string { return Role(role) + " " + Caption(role, name) }

// Describe is all that a line says of an element, but for its number and place.
func Describe(e platform.Element) string { return Title(e.Role, e.Name) + Particulars(e) }

// Particulars gives an element's value and states, each after a space.
func Particulars(e platform.Element) (text string) {
	switch {
	case e.Role == platform.Password:
	case e.Role == platform.Terminal:
		screen := []rune(strings.TrimRight(e.Value, "\n "))
		if cut := len(screen) - maxTerminal; cut > 0 {
			screen = append([]rune("…"), screen[cut+1:]...)
		}
		text += " value=" + Quote(string(screen), maxTerminal)
	case e.Value != "" && e.Value != e.Name || e.Role == platform.Text || e.Role == platform.Date:
		text += " value=" + Quote(e.Value, MaxProse)
	}
	return text + States(e)
}

// States gives an element's states, each after a space.
func States(e platform.Element) string {
	has := scene.ListedState(e).Has
	return flagWords(
		flag{has(platform.Checked), "checked"}, flag{has(platform.Mixed), "mixed"}, flag{has(platform.Selected), "selected"},
		flag{has(platform.Expanded), "expanded"}, flag{has(platform.Collapsed), "collapsed"},
		flag{has(platform.Disabled), "disabled"}, flag{e.State.Has(platform.ReadOnly), "read-only"}, flag{has(platform.Modal), "modal"},
		// Every click moves the focus; it is news only where typing would go.
		flag{e.State.Has(platform.Focused) && scene.IsField(e), "focused"},
	)
}

// Line is an element's line in a listing.
func Line(s *scene.Scene, number int, e platform.Element) string {
	place := "offscreen"
	if !e.State.Has(platform.Offscreen) {
		place = "@" + At(s.Space.ToImage(scene.Centre(e.Bounds)))
	}
	return fmt.Sprintf("[%d] %s %s", number, Describe(e), place)
}

// Target names an element or a point within a sentence.
func Target(n plan.Named) string {
	switch {
	case n.On != nil:
		return At(*n.Point) + " on " + Target(*n.On)
	case n.Point != nil:
		return At(*n.Point)
	case n.Number == 0:
		return "the middle of the window"
	case n.Word != "":
		word := n.Word
		n.Word = ""
		return Name(word) + " in " + Target(n)
	case n.FieldAfter:
		n.FieldAfter = false
		return "the field after " + Target(n)
	}
	return fmt.Sprintf("[%d] %s", n.Number, Title(n.Role, n.Name))
}

// maxChoices is how many entries a refusal lists.
const maxChoices = 40

// Choices names the entries of a menu or drop-down.
func Choices(entries []platform.Element) string {
	var names []string
	for _, e := range entries[:min(len(entries), maxChoices)] {
		names = append(names, Name(e.Name))
	}
	if more := len(entries) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}

// LeftOut ends a list that was cut short.
func LeftOut(elements int) string {
	return fmt.Sprintf("(%s left out; screen_observe with query finds them)", Count(elements, "more element"))
}

// Place says where in the text of an element a search hit.
func Place(hit scene.Hit, role platform.Role, text string) string {
	switch {
	case hit.Page > 0:
		return fmt.Sprintf("page %d", hit.Page)
	case role == platform.Terminal: // how long ago matters there
		return fmt.Sprintf("line %d of %d", hit.Line, strings.Count(text, "\n")+1)
	}
	return fmt.Sprintf("line %d", hit.Line)
}
