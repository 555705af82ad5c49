package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"deskhand/desktop/scene"
	"deskhand/desktop/words"
	"deskhand/internal/list"
	"deskhand/platform"
)

// fold is list, but a run of like elements shares one line, in brackets. Each keeps its number.
func (p *Page) fold(s *scene.Scene, prefix string, elements ...platform.Element) {
	if p.Unfolded || len(elements) < minBarRun {
		p.list(s, prefix, elements...)
		return
	}
	f := newFolder(s)
	for len(elements) > 0 && p.room > 0 && !p.Full() {
		r := f.next(elements)
		elements = elements[len(r.lead)+len(r.folded):]
		p.list(s, prefix, r.lead...)
		if r.style == summary && prefix == "~ " {
			r.style, r.period = named, 1 // a change is news of each
		}
		for len(r.folded) > 0 && p.room > 0 && !p.Full() {
			part := r
			if r.style == named {
				part.folded = oneLine(r)
			}
			r.folded = r.folded[len(part.folded):]
			p.Add("%s(%s)", prefix, f.line(part, p.number(s, part.folded)))
			p.room--
		}
		p.leftOut += len(r.folded)
	}
	p.leftOut += len(elements)
}

// maxNamed is how many bytes of names and values one line takes, so that it cannot overrun the answer's size.
const maxNamed = 1000

// oneLine gives as many whole rounds of a run as fit on a line.
func oneLine(r run) []platform.Element {
	size := 0
	return while(r.folded, func(i int, e platform.Element) bool {
		fits := size < maxNamed || i%r.period > 0
		size += len(e.Name) + len(e.Value) + len(` ""`)
		return fits
	})
}

func (p *Page) number(s *scene.Scene, elements []platform.Element) (numbers []int) {
	for _, e := range elements {
		number := p.numbers.Show(s.Key(), e)
		numbers, p.Listed = append(numbers, number), append(p.Listed, Listed{e, number})
	}
	return numbers
}

func (f folder) line(r run, numbers []int) string {
	switch r.style {
	case counting:
		line := heading(r, numbers) + " count on to"
		for _, e := range r.folded[len(r.folded)-r.period:] {
			line += " " + words.Caption(e.Role, e.Name)
		}
		return line
	case repeated:
		return f.likeTheFirst(r, numbers)
	case summary:
		line := fmt.Sprintf("%d %s %s, which query %s lists", len(numbers), words.Roles(r.folded[0].Role), spans(numbers), words.Name(r.toolbar))
		for i, e := range list.Filter(r.folded, func(e platform.Element) bool { return e.State.Has(platform.Checked) }) {
			if i == 0 {
				line += "; checked:"
			}
			line += " " + words.Name(e.Name)
		}
		return line
	}
	return heading(r, numbers) + ":" + f.byName(r, numbers)
}

// heading gives a run's roles, and its numbers in its own order.
func heading(r run, numbers []int) string {
	var roles []string
	for _, e := range r.folded[:r.period] {
		roles = append(roles, words.Roles(e.Role))
	}
	if r.period > 1 {
		return strings.Join(roles, " and ") + " by turns " + spans(numbers)
	}
	return roles[0] + " " + spans(numbers)
}

// byName gives each element's name, after its number where the name would not do as a label.
func (f folder) byName(r run, numbers []int) string {
	var line strings.Builder
	for i, e := range r.folded {
		if (e.Name == "" || f.names[scene.Plain(e.Name)] > 1) && (e.Role != platform.Cell || !scene.SameRow(r.lead[0], e)) {
			fmt.Fprintf(&line, " [%d]", numbers[i])
		}
		line.WriteString(" " + words.Caption(e.Role, e.Name))
		if rest := strings.TrimPrefix(words.Particulars(e), ` value=""`); rest != "" {
			line.WriteString(rest + ",")
		}
	}
	return strings.TrimSuffix(line.String(), ",")
}

// maxFigures is how many bytes of a run's differing numbers are told: those of some hundred points of a chart.
const maxFigures = 1000

// likeTheFirst gives only what sets each element apart from the first of its run.
func (f folder) likeTheFirst(r run, numbers []int) string {
	first, last := r.lead[0], r.folded[len(r.folded)-1]
	line := fmt.Sprintf("%d more like it, %s, the last @%s", len(numbers), spans(numbers), words.At(f.scene.Space.ToImage(scene.Centre(last.Bounds))))
	if figures := differingFigures(slices.Concat(r.lead, r.folded)); figures[0] != "" {
		line += fmt.Sprintf("; in place of %s they have %s", words.Shorten(figures[0], words.MaxName), words.Shorten(strings.Join(figures[1:], " "), maxFigures))
	}
	odd := map[string][]int{}
	for i, e := range r.folded {
		if states := words.States(e); states != words.States(first) {
			states = cmp.Or(states, " not"+words.States(first))
			odd[states] = append(odd[states], numbers[i])
		}
	}
	for _, states := range slices.Sorted(maps.Keys(odd)) {
		line += "; " + spans(odd[states]) + states
	}
	return line
}

// differingFigures gives the numbers in each element's text that are not the same in all, with "/" between them.
func differingFigures(like []platform.Element) []string {
	figures := make([][]string, len(like))
	for i, e := range like {
		figures[i] = digits.FindAllString(e.Name+"\n"+e.Value, -1)
	}
	differing := make([]string, len(like))
	for place, figure := range figures[0] {
		if slices.ContainsFunc(figures, func(other []string) bool { return other[place] != figure }) {
			for i := range like {
				differing[i] = strings.TrimPrefix(differing[i]+"/"+figures[i][place], "/")
			}
		}
	}
	return differing
}
