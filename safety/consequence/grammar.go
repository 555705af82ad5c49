package consequence

import (
	"slices"
	"strings"
	"unicode"

	"deskhand/internal/config"
)

// text is a label or a sentence as one language sees it.
type text struct {
	*language
	tokens  []token
	matches []match
	// clause numbers the clause of each token.
	clause []int
	// filler marks the tokens that add nothing: "now", "my", a price.
	filler []bool
	// known marks the tokens that the language has in any list.
	known []bool
}

// texts is the same text in several languages.
type texts []*text

func newText(lang *language, tokens []token, phrases []found) *text {
	n := len(tokens)
	t := &text{language: lang, tokens: tokens, clause: make([]int, n), filler: make([]bool, n), known: make([]bool, n)}
	opens := make([]bool, n+1)
	for _, f := range phrases {
		for i := f.start; i < f.end; i++ {
			t.known[i] = true
			t.filler[i] = t.filler[i] || f.rule.list == fillers
		}
	}
	phrases = slices.DeleteFunc(phrases, t.isStraySyllable)
	for _, f := range phrases {
		if f.rule.list == joiners {
			opens[f.start], opens[f.end] = true, true
		}
	}
	clause := 0
	for i, token := range tokens {
		if token.afterPause() || opens[i] {
			clause++
		}
		t.clause[i], t.filler[i] = clause, t.filler[i] || token.size() == 0
	}
	for _, f := range phrases {
		if f.part == 0 {
			if m, ok := t.complete(f, phrases); ok {
				t.matches = append(t.matches, m)
			}
		}
	}
	return t
}

// isStraySyllable reports whether a one-syllable Korean word that would excuse a verb is only
// part of a longer word, as 안 (not) is of 초안 (draft).
func (t *text) isStraySyllable(f found) bool {
	if f.end-f.start > 1 || !slices.Contains([]list{notBefore, minor, edits, joiners}, f.rule.list) || !unicode.Is(unicode.Hangul, []rune(t.tokens[f.start].text)[0]) {
		return false
	}
	return f.start > 0 && t.tokens[f.start].gap == "" || f.end < len(t.tokens) && t.tokens[f.end].gap == "" && !t.filler[f.end]
}

// complete looks for the other parts of a rule, in the clause of its first.
func (t *text) complete(first found, phrases []found) (match, bool) {
	m := match{span: first.span, list: first.rule.list, kind: first.rule.kind}
	for part := 1; part < len(first.rule.parts); part++ {
		i := slices.IndexFunc(phrases, func(f found) bool {
			// A price is often set off by a dash or by brackets.
			return f.rule == first.rule && f.part == part && !m.touches(f.span) && (t.clause[f.start] == t.clause[m.start] || t.tokens[f.start].class == symbol)
		})
		if i < 0 {
			return match{}, false
		}
		m.rest = append(m.rest, phrases[i].span)
	}
	return m, true
}

// any reports whether a match of the list meets a condition.
func (t *text) any(l list, meets func(match) bool) bool {
	return slices.ContainsFunc(t.matches, func(m match) bool { return m.list == l && meets(m) })
}

func (t *text) has(l list) bool { return t.any(l, func(match) bool { return true }) }

// madeOf reports whether nothing is in s but fillers and chosen matches, with one of those at least.
func (t *text) madeOf(s span, chosen func(match) bool) bool {
	covered, some := slices.Clone(t.filler), false
	for _, m := range t.matches {
		if chosen(m) && m.touches(s) {
			some = true
			for _, part := range m.spans() {
				for i := part.start; i < part.end; i++ {
					covered[i] = true
				}
			}
		}
	}
	return some && !slices.Contains(covered[s.start:s.end], false)
}

func (t *text) whole() span { return span{0, len(t.tokens)} }

// is reports whether the text says nothing but phrases of these lists.
func (t *text) is(lists ...list) bool {
	return t.madeOf(t.whole(), func(m match) bool { return slices.Contains(lists, m.list) })
}

func (ts texts) is(lists ...list) bool {
	return slices.ContainsFunc(ts, func(t *text) bool { return t.is(lists...) })
}

func (ts texts) has(l list) bool {
	return slices.ContainsFunc(ts, func(t *text) bool { return t.has(l) })
}

// kindsIn gives the kinds whose list of that name has a phrase in the text.
func (ts texts) kindsIn(l list) (found []config.Kind) {
	for _, t := range ts {
		for _, m := range t.matches {
			if m.list == l && !t.struck(m) {
				found = append(found, m.kind)
			}
		}
	}
	return found
}

// size is how much is said from start up to end, leaving out fillers.
func (t *text) size(start, end int) (size int) {
	for i := start; i < end; i++ {
		if !t.filler[i] {
			size += t.tokens[i].size()
		}
	}
	return size
}

// length is how long the text reads. A little word counts as much as any other; an article or an ending does not.
func (t *text) length() (size int) {
	for i, token := range t.tokens {
		if token.class == word && !slices.Contains(articles, token.text) || !t.filler[i] {
			size += token.size()
		}
	}
	return size
}

// clauseOf gives the clause, or the clauses, that s lies in.
func (t *text) clauseOf(s span) span {
	for first := t.clause[s.start]; s.start > 0 && t.clause[s.start-1] == first; {
		s.start--
	}
	for last := t.clause[s.end-1]; s.end < len(t.tokens) && t.clause[s.end] == last; {
		s.end++
	}
	return s
}

// precedes reports whether a comes before b in one clause, with no more than gap between them.
func (t *text) precedes(a, b span, gap int) bool {
	return a.end <= b.start && t.clause[a.end-1] == t.clause[b.start] && t.size(a.end, b.start) <= gap
}

// beside reports whether a phrase of the list stands right before or after m.
func (t *text) beside(l list, m match) bool {
	return t.any(l, func(o match) bool {
		return slices.ContainsFunc(m.spans(), func(s span) bool {
			return !m.touches(o.span) && (t.precedes(o.span, s, 0) || t.precedes(s, o.span, 0))
		})
	})
}

// atEdge reports whether s stands where the language puts the verb of a command.
func (t *text) atEdge(s span) bool {
	clause := t.clauseOf(s)
	first, last := t.size(clause.start, s.start) == 0, t.size(s.end, clause.end) == 0
	switch t.order {
	case verbFirst:
		return first
	case verbLast:
		return last
	default:
		return first || last
	}
}

// aided reports whether an auxiliary makes a verb of m, as "want to" and しますか do.
func (t *text) aided(m match) bool {
	return t.any(auxiliaries, func(aux match) bool {
		return t.order != verbLast && t.precedes(aux.span, m.span, 0) || t.order != verbFirst && m.end <= aux.start && t.size(m.end, aux.start) == 0
	})
}

// commands reports whether m is the verb of its clause, and not a noun in it.
func (t *text) commands(m match) bool {
	return t.order == verbAnywhere || slices.ContainsFunc(m.spans(), t.atEdge) || t.aided(m)
}

// inside reports whether m is only a piece of a phrase of the list.
func (t *text) inside(m match, l list) bool {
	return t.any(l, func(o match) bool {
		return slices.ContainsFunc(o.spans(), func(s span) bool { return s.holds(m.span) && (l == harmless || s != m.span) })
	})
}

func (t *text) struck(m match) bool { return t.inside(m, harmless) }

func (t *text) negated(m match) bool {
	counts := func(not match) bool { return !m.touches(not.span) && !t.inside(not, auxiliaries) }
	return t.any(notBefore, func(not match) bool {
		return counts(not) && slices.ContainsFunc(m.spans(), func(s span) bool { return t.precedes(not.span, s, 0) && (s == m.span || t.order == verbEither) })
	}) || t.any(notAfter, func(not match) bool { return counts(not) && t.precedes(m.span, not.span, 0) })
}

// looksAt reports whether the verb of m's clause is another, harmless one, as in "Show delete options".
func (t *text) looksAt(m match) bool {
	return t.any(looks, func(look match) bool {
		// Where the verb may stand at either end, what follows a verb at the start is its object.
		isObject := t.order != verbLast && m.list == verbs && m.end <= look.start && (m.kind == config.Destroy || t.order == verbAnywhere)
		return !isObject && t.clause[look.start] == t.clause[m.start] && !m.touches(look.span) && t.atEdge(look.span)
	})
}

// isTopic reports whether m is a noun that names a subject, as in "Order history" and "Pay and benefits".
func (t *text) isTopic(m match) bool {
	if m.kind != config.Destroy && t.beside(screens, m) {
		return true
	}
	if m.list != ambiguous || t.order == verbLast && t.commands(m) {
		return false
	}
	return t.any(topics, func(topic match) bool {
		return t.precedes(m.span, topic.span, 0) || (topic.start >= m.end || len(t.tokens) == 1) && t.madeOf(t.clauseOf(topic.span), func(o match) bool { return o.list == topics })
	})
}

// spares reports whether what m destroys is in the list, and nothing of value goes with it.
func (t *text) spares(m match, l list) bool {
	isObject := func(o match) bool {
		return !m.touches(o.span) && (t.precedes(m.span, o.span, charactersInWord) || t.precedes(o.span, m.span, charactersInWord)) && t.isHead(o, m)
	}
	return m.kind == config.Destroy && t.any(l, isObject) && !t.any(valuables, func(valuable match) bool {
		return !m.overlaps(valuable.span) && !t.inside(valuable, l)
	})
}

// isHead reports whether an object is what the verb acts on, and does not merely qualify the next noun.
func (t *text) isHead(object, verb match) bool {
	end := t.clauseOf(object.span).end
	if verb.start >= object.end {
		end = verb.start
	}
	return !t.headLast || t.size(object.end, end) == 0 || slices.ContainsFunc(t.matches, func(o match) bool {
		return t.precedes(object.span, o.span, 0) && (o.list == afterObject || (o.list == minor || o.list == edits) && t.isHead(o, verb))
	})
}

// A deed is a dangerous phrase that nothing around it takes back.
type deed struct {
	*text
	match
}

// phrase gives the words that matched, as they were written.
func (d deed) phrase() string {
	spans := d.spans()
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var said strings.Builder
	for _, s := range spans {
		for i, t := range d.tokens[s.start:s.end] {
			if i == 0 {
				t.gap = " "
			}
			said.WriteString(t.gap + t.written)
		}
	}
	return strings.TrimSpace(said.String())
}

// deeds gives the dangerous phrases of the text. Related languages share words, so one that
// is excused in any language is excused in all: Spanish does not know the "não" of "Não enviar".
// It also reports whether there was such an excuse.
func (ts texts) deeds(excused func(*text, match) bool) (deeds []deed, anyExcused bool) {
	var dropped []deed
	for _, t := range ts {
		for _, m := range t.matches {
			switch {
			case !slices.Contains([]list{verbs, ambiguous, warnings, labels, inPage}, m.list):
			case t.struck(m) || t.negated(m) || t.isTopic(m) || t.spares(m, minor) || excused(t, m):
				dropped = append(dropped, deed{t, m})
			case m.list != labels && m.list != inPage || t.is(m.list, yes, joiners, auxiliaries):
				deeds = append(deeds, deed{t, m})
			}
		}
	}
	return slices.DeleteFunc(deeds, func(d deed) bool {
		return slices.ContainsFunc(dropped, func(o deed) bool {
			return o.language != d.language && o.kind == d.kind && o.span == d.span && o.familiarity() >= d.familiarity()
		})
	}), dropped != nil
}

// familiarity is how much of the text is in the language. A letter that it does not write counts against it.
func (t *text) familiarity() (size int) {
	for i, token := range t.tokens {
		switch {
		case token.class == word && t.letters != "" && strings.ContainsFunc(token.written, func(r rune) bool { return r > 'z' && !strings.ContainsRune(t.letters, r) }):
			size -= token.size()
		case t.known[i]:
			size += token.size()
		}
	}
	return size
}
