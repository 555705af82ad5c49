package session

import (
	"context"
	"unicode/utf8"

	"deskhand/desktop/scene"
	"deskhand/platform"
)

// maxHits is enough lines of one text to choose from; more means that the search was too vague.
const maxHits = 20

// Found is what a search found in one long text. The text was masked first, so a guess at a secret
// finds nothing, whether it is right or wrong.
type Found struct {
	// In has no Ref if the text is the whole window's.
	In    platform.Element
	Text  string
	Hits  []scene.Hit
	Total int
}

// SearchText looks for query in the whole text of each element. An element with no Ref is the
// window. incomplete says why there may be more.
func (v *View) SearchText(ctx context.Context, s *scene.Scene, query string, in ...platform.Element) (all []Found, incomplete string) {
	for _, e := range in {
		found := Found{In: e, Text: e.Value}
		if e.Role != platform.Text || utf8.RuneCountInString(e.Value) >= platform.MaxValue/2 { // masking may have shortened a value that was cut
			var err error
			found.Text, err = within(ctx, searchLimit, func(ctx context.Context) (string, error) { return v.LongText(ctx, s.Window, e.Ref, MaxText) })
			switch {
			case err != nil:
				incomplete = "a long text could not all be read: " + err.Error()
			case utf8.RuneCountInString(found.Text) >= MaxText:
				incomplete = "a text is too long to search all of it"
			}
		}
		if found.Hits, found.Total = scene.SearchText(found.Text, query, e.Role == platform.Document, maxHits); found.Total > 0 {
			all = append(all, found)
		}
	}
	return all, incomplete
}
