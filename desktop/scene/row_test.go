package scene

import (
	"testing"

	"deskhand/platform"
)

func TestARowGainsTheCellsThatAreScrolledAway(t *testing.T) {
	const table = "Name\tTeam\tGrade\nAnn\tSales\tTwo\nBob\tSales\tTwo\nCy\tLegal\tTwo"
	for _, c := range []struct {
		holder            platform.Role
		shown, text, want string
		certain           bool
	}{
		{platform.Row, "Sales | Two", "Bob\t5 min ago\tSales\tTwo\n", "Bob | Sales | Two", true},
		{platform.Row, "Bob Best | Sales", "Bob\nBest\tSales", "Bob Best | Sales", true},
		{platform.Table, "Legal | Two", table, "Cy | Legal | Two", true},
		{platform.Table, "Sales | Two", table, "Sales | Two", false},
		{platform.Table, "Ann | Bob", table, "Ann | Bob", true},
	} {
		if got, certain := WholeRow(c.shown, platform.Element{Role: c.holder}, c.text); got != c.want || certain != c.certain {
			t.Errorf("%q in %q: got %q, %t", c.shown, c.text, got, certain)
		}
	}
}
