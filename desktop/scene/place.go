package scene

import (
	"slices"
	"strings"

	"deskhand/internal/list"
	"deskhand/platform"
)

// Place is where an element stands, as a person would say it. A part that it lacks has no Ref.
type Place struct {
	// Holder is the named list or column that it is in, or else the heading over it.
	Holder platform.Element
	// Before and After are the elements like it on either side, under the same Holder.
	Before, After platform.Element
}

// Successor gives the element that e of an earlier scene has become. A page often makes a card
// anew where it is dropped, and in some tables an element is a place that the rows move through.
func (s *Scene) Successor(e platform.Element, before *Scene) (platform.Element, bool) {
	if now, ok := s.Element(e.Ref); ok && now.Name == e.Name {
		return now, true
	}
	namesakes := list.Filter(s.Listed, func(next platform.Element) bool {
		old, known := before.Element(next.Ref)
		return next.Role == e.Role && next.Name == e.Name && e.Name != "" && (!known || old.Name != e.Name)
	})
	if len(namesakes) != 1 {
		return e, false
	}
	return namesakes[0], true
}

// PlaceOf says where e stands.
func (s *Scene) PlaceOf(e platform.Element) Place {
	place := Place{Holder: s.holderOf(e)}
	inLine := func(other platform.Element) bool {
		return other.Bounds.Min.X == e.Bounds.Min.X && other.Bounds.Min.Y != e.Bounds.Min.Y || other.Parent == e.Parent && e.Role != platform.Cell && other.Bounds.Min.Y == e.Bounds.Min.Y
	}
	peers := list.Filter(s.Listed, func(other platform.Element) bool {
		return other.Ref == e.Ref || other.Role == e.Role && other.Name != "" && other.Ref != place.Holder.Ref && inLine(other) &&
			len(s.Ancestors(other)) == len(s.Ancestors(e)) && s.holderOf(other).Ref == place.Holder.Ref
	})
	i := slices.IndexFunc(peers, HasRef(e.Ref))
	if i > 0 {
		place.Before = peers[i-1]
	}
	if i >= 0 && i+1 < len(peers) {
		place.After = peers[i+1]
	}
	return place
}

func (s *Scene) holderOf(e platform.Element) platform.Element {
	middle := Centre(e.Bounds)
	over := func(title platform.Element) bool {
		return title.Name != "" && title.Bounds.Max.Y <= middle.Y && title.Bounds.Min.X < e.Bounds.Max.X && e.Bounds.Min.X < title.Bounds.Max.X && s.InPage(title) == s.InPage(e)
	}
	lowest := func(titles []platform.Element) (title platform.Element) {
		if len(titles) > 0 {
			title = slices.MaxFunc(titles, func(a, b platform.Element) int { return a.Bounds.Min.Y - b.Bounds.Min.Y })
		}
		return title
	}
	// A card's own frame may be named after it, and is little larger than its text.
	holder, held := list.First(s.Ancestors(e), func(a platform.Element) bool {
		return a.Name != "" && HasRole(platform.List, platform.Table, platform.Group)(a) && !strings.Contains(a.Name, e.Name)
	})
	// The titles of cards are headings too, but like each other.
	heading := lowest(list.Filter(s.Listed, func(title platform.Element) bool {
		return HasRole(platform.Heading, platform.Header)(title) && over(title) && (title.Role != e.Role || title.Bounds.Dy() > e.Bounds.Dy()) && !s.inOtherCard(title, e)
	}))
	if heading.Ref != "" && (!held || s.Within(heading, holder.Ref) && holder.Role == platform.Group && holder.Bounds.Dx() > 2*heading.Bounds.Dx()) {
		return heading
	}
	if held {
		return holder
	}
	// With no markup at all, a column's title is the text over its list.
	if pane, ok := list.First(s.Ancestors(e), HasRole(platform.List, platform.Table)); ok {
		middle.Y = pane.Bounds.Min.Y + rowSlack
		return lowest(list.Filter(s.Listed, func(title platform.Element) bool {
			return title.Role == platform.Label && over(title) && pane.Bounds.Min.Y-title.Bounds.Max.Y < FirstLine
		}))
	}
	return platform.Element{}
}

func (s *Scene) inOtherCard(title, e platform.Element) bool {
	card, ok := list.First(s.Ancestors(title), HasRole(platform.Item, platform.Button, platform.Link))
	return ok && !s.Within(e, card.Ref)
}
