package record

import (
	"image"
	"testing"

	"deskhand/desktop/scene"
	"deskhand/platform"
)

func TestABrowsersPassingTitleIsNoEffect(t *testing.T) {
	for _, c := range []struct {
		title, page   string
		browser, lags bool
	}{
		{"Roster - Chromium", "Roster", true, false},
		{"Untitled - Chromium", "Roster", true, true},
		{"Untitled - Chromium", "", true, true},
		{"Untitled - Writer", "Page 1", false, false},
	} {
		page := platform.Element{Ref: "page", Role: platform.Document, Name: c.page, Bounds: image.Rect(0, 0, 100, 100)}
		s := scene.New(platform.Window{Title: c.title}, scene.Space{}, platform.Reading{Elements: []platform.Element{page}, Browser: c.browser})
		if titleLags(s) != c.lags {
			t.Errorf("wrong for %+v", c)
		}
	}
}
