//go:build linux

package atspi

import (
	"slices"

	"deskhand/platform"
	"deskhand/platform/linux/atspi/wire"
)

const (
	// maxSearched caps the objects of a page that one search goes through, at a few seconds.
	maxSearched = 200000
	// maxPart is the most objects that the browser is asked to list at once. The time that takes
	// grows with the square of their number, and is 10 ms for these.
	maxPart = 1500
	// partsAtOnce is how many parts are searched before seeing whether enough has been found.
	partsAtOnce = 256
)

// fieldRoles are those whose text is in no name, even where each run of text is an object.
var fieldRoles = []role{roleEntry, roleText, roleComboBox, roleSpinButton}

// pageSearch goes through a page in parts, in document order, reading only text. No request takes
// the browser long, so it goes on serving its windows.
type pageSearch struct {
	*search
	found []string
	// enough is how many objects will fill the answer, and met is how many have been read.
	enough, met int
}

// searchPage attaches the objects of a page that may match.
func (s *search) searchPage(page *node) {
	// A match often comes twice, as a link and as its text, and with layout round it.
	p := pageSearch{search: s, enough: min(3*s.limit+1, maxNodes)}
	if s.text == "" {
		p.found = s.matches(page, rule{}, p.enough+1)
	} else {
		p.searchParts([]string{page.path})
	}
	// These may make fewer elements than the limit, so it is here that leaving some out must be told.
	if len(p.found) > p.enough {
		s.incomplete, p.found = moreMatch, p.found[:p.enough]
	} else if p.met > maxSearched {
		s.incomplete = "the page is too long to search all of it"
	}
	s.attach(p.found)
}

func (p *pageSearch) done() bool {
	return len(p.found) > p.enough || p.met > maxSearched || p.Err != nil
}

// part is an object and all that is inside it.
type part struct {
	paths   []string
	matched []bool
	// large: only the object itself has been read.
	large bool
}

func (p *pageSearch) searchParts(tops []string) {
	parts := make([]part, len(tops))
	for i, top := range tops {
		p.askPart(top, &parts[i])
	}
	p.Flush()
	for _, one := range parts {
		for i, path := range one.paths {
			if one.matched[i] {
				p.found = append(p.found, path)
			}
		}
		if p.met += len(one.paths); one.large && !p.done() {
			p.split(one.paths[0])
		}
	}
}

func (p *pageSearch) askPart(top string, into *part) {
	p.AskOr(top, getMatches, rule{}.encode(maxPart), func(d *wire.Decoder) {
		inner := p.paths(d)
		if into.large = len(inner) == maxPart; into.large {
			inner = nil
		}
		into.paths = append([]string{top}, inner...)
		into.matched = make([]bool, len(into.paths))
		for i, path := range into.paths {
			p.askIfMatches(path, &into.matched[i])
		}
		if p.app.textRuns && len(inner) > 0 {
			p.Ask(top, getMatches, rule{roles: fieldRoles}.encode(maxPart), func(d *wire.Decoder) {
				for _, field := range p.paths(d) {
					if i := slices.Index(into.paths, field); i >= 0 {
						p.askIfTextMatches(field, &into.matched[i])
					}
				}
			})
		} else if p.app.textRuns && !into.large {
			p.askIfTextMatches(top, &into.matched[0])
		}
	}, func() { p.incomplete = "the page changed while it was searched" })
}

func (p *pageSearch) askIfMatches(path string, matched *bool) {
	p.Get(path, propName, func(d *wire.Decoder) { *matched = *matched || p.contains(d.Text()) })
	// Unless all static text is in names, any object may hold some.
	if !p.app.textRuns {
		p.Ask(path, getRole, nil, func(d *wire.Decoder) {
			if !*matched && holdsText(role(d.Uint32())) {
				p.askIfTextMatches(path, matched)
			}
		})
	}
}

// askIfTextMatches may meet a password's field, of which a browser gives only dots.
func (p *pageSearch) askIfTextMatches(path string, matched *bool) {
	p.Ask(path, getText, wholeText, func(d *wire.Decoder) { *matched = *matched || p.contains(d.Text()) })
}

// split searches a large object's children as parts. Chromium finds a late one of very many far
// sooner as a link of the object's text. Runs of text are no links, so that way is taken only if
// they do not match.
func (p *pageSearch) split(path string) {
	var children, links int
	var textMatches bool
	p.Get(path, propChildCount, func(d *wire.Decoder) { children = d.Int() })
	if p.Flush(); children > manyChildren && p.app.textRuns {
		p.Ask(path, getNLinks, nil, func(d *wire.Decoder) { links = d.Int() })
		p.askIfTextMatches(path, &textMatches)
		p.Flush()
	}
	asLinks := links > 0 && !textMatches
	if asLinks {
		children = links
	}
	for first := 0; first < children && !p.done(); first += partsAtOnce {
		tops := make([]string, min(partsAtOnce, children-first))
		for i := range tops {
			keep := func(d *wire.Decoder) { tops[i] = p.path(d) }
			if !asLinks {
				p.Ask(path, getChildAtIndex, wire.Ints(first+i), keep)
				continue
			}
			p.Ask(path, getLink, wire.Ints(first+i), func(d *wire.Decoder) {
				if link := p.path(d); link != "" {
					p.Ask(link, getLinkObject, wire.Ints(0), keep)
				}
			})
		}
		p.Flush()
		p.searchParts(slices.DeleteFunc(tops, func(top string) bool { return top == "" }))
	}
}

// holdsText reports whether an object of a page may have text that is not in its name.
func holdsText(is role) bool {
	switch is.portable() {
	case platform.Group, platform.Label, platform.Text, platform.Item, platform.Cell, platform.Dialog, platform.Combobox, platform.Spinner, platform.Document:
		return is != roleSeparator
	}
	return false
}
