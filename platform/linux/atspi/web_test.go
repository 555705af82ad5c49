//go:build linux && full

package atspi_test

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"deskhand/platform"
	"deskhand/test/desk"
)

// browser shows one page after another. Each reports what is clicked and what submits a form.
type browser struct {
	*rig
	name, address string
	body          *atomic.Value
	next          chan struct{}
	heard         *atomic.Value
	pages         *int
}

const pageTop = `<!doctype html><meta charset="utf-8"><title>Fixture</title><script>
history.scrollRestoration = "manual";
const say = (words) => fetch("/say", { method: "POST", body: words });
addEventListener("submit", (e) => { e.preventDefault(); say("sent by " + (e.submitter?.dataset.n ?? "none")); });
addEventListener("mousedown", (e) => say("pressed " + e.target.dataset.n));
fetch("/next").then(() => location.reload());
</script>`

func inBrowsers(t *testing.T, run func(*testing.T, browser)) {
	for _, name := range []string{"chromium", "firefox"} {
		t.Run(name, func(t *testing.T) {
			b := browser{newRig(t, "ACCESSIBILITY_ENABLED=1", "GNOME_ACCESSIBILITY=1"), name, "", new(atomic.Value), make(chan struct{}), new(atomic.Value), new(int)}
			b.body.Store("")
			mux := http.NewServeMux()
			mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Cache-Control", "no-store")
				fmt.Fprint(w, pageTop, b.body.Load())
			})
			mux.HandleFunc("/frame", func(w http.ResponseWriter, _ *http.Request) {
				fmt.Fprint(w, `<!doctype html><form><input aria-label="Framed"><button>Framed send</button></form>`)
			})
			mux.HandleFunc("/slow", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
			mux.HandleFunc("/next", func(_ http.ResponseWriter, r *http.Request) {
				select {
				case <-b.next:
				case <-r.Context().Done():
				}
			})
			mux.HandleFunc("/say", func(_ http.ResponseWriter, r *http.Request) {
				words, _ := io.ReadAll(r.Body)
				b.heard.Store(string(words))
			})
			server := httptest.NewServer(mux)
			t.Cleanup(server.Close)
			b.address = server.URL
			argv := append([]string{"chromium", "--force-renderer-accessibility", "--test-type"}, desk.ChromiumArgs(t)...)
			if name == "firefox" {
				argv = append([]string{"firefox-esr"}, desk.FirefoxArgs(t, b.address)...)
			}
			b.run("Fixture", append(argv, b.address)...)
			run(t, b)
		})
	}
}

// load shows a page, and gives the browser as the subtest t sees it.
func (b browser) load(t *testing.T, body string) browser {
	t.Helper()
	own := *b.rig
	own.TB, b.rig = t, &own
	*b.pages++
	b.body.Store("<h1>" + b.heading() + "</h1>" + body)
	b.heard.Store("")
	b.next <- struct{}{}
	return b
}

func (b browser) heading() string { return fmt.Sprint("Page ", *b.pages) }

// open is load, with a wait until the page has loaded.
func (b browser) open(t *testing.T, body string) browser {
	t.Helper()
	b = b.load(t, body)
	b.shown(b.heading())
	desk.Eventually(t, "the page to load", func() bool { return !b.read().Busy })
	return b
}

// hear waits for the page's next report.
func (b browser) hear() (words string) {
	b.Helper()
	desk.Eventually(b, "a word from the page", func() bool { words = b.heard.Swap("").(string); return words != "" })
	return words
}

func TestWebPages(t *testing.T) {
	inBrowsers(t, func(t *testing.T, b browser) {
		t.Run("forms", func(t *testing.T) { checkForms(t, b) })
		t.Run("covers", func(t *testing.T) { checkCovers(t, b) })
		t.Run("details", func(t *testing.T) { checkPageDetails(t, b) })
		t.Run("long", func(t *testing.T) { checkLongPage(t, b) })
		t.Run("huge", func(t *testing.T) { checkHugePages(t, b) })
		t.Run("busy", func(t *testing.T) {
			b := b.load(t, `<script src="/slow"></script>`)
			desk.Eventually(t, "a busy reading", func() bool { return b.read().Busy })
		})
	})
}

var links = strings.Repeat(`<p style="display: grid">`+strings.Repeat(`<a href="#x">Link</a>`, 50)+"</p>", 70)

func checkForms(t *testing.T, b browser) {
	const (
		field = `<input aria-label="Field">`
		send  = `<button data-n="Send">Send</button>`
		other = `<form><input aria-label="Other"><button data-n="Search">Search</button></form>`
	)
	outside := func(form, name string) string {
		return fmt.Sprintf(`<button form="%s" data-n="%s">%[2]s</button>`, form, name)
	}
	for _, c := range []struct {
		name, body, controls string
		// unsure: nothing in the tree tells which button it is.
		unsure bool
	}{
		{"links within", `<form>` + field + links + `<button type="button">Help</button>` + send + `<button>Second</button></form>`, "Field,Help,Send,Second", false},
		{"links after", `<form id="f">` + field + `</form>` + links + other + outside("f", "Send"), "Field,Send", false},
		{"button first", outside("f", "Send") + other + `<form id="f">` + field + `<button>Second</button></form>`, "Send,Field,Second", false},
		{"field outside", `<input aria-label="Field" form="f"><form id="f"></form>` + outside("f", "Send"), "Send", false},
		{"image", `<form role="search">` + field + `<input type="image" alt="Send" data-n="Send" src="data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=" width="20"></form>`, "Field,Send", false},
		{"several", other + `<form aria-label="Named"><div role="form" aria-label="Part">` + field + `</div><input type="submit" value="Send" data-n="Send"></form>` + other, "Field,Send", false},
		{"another role", `<form>` + field + `<button role="link" data-n="Send">Send</button></form>`, "Field,Send", b.name == "chromium"},
		{"in another form", `<form id="f">` + field + `</form><form><button>Search</button>` + outside("f", "Send") + `</form>`, "Field,Search,Send", true},
		{"no role", `<form role="none" style="display: contents">` + field + send + `</form>`, "", false},
		{"frame within", `<form>` + field + `<iframe src="/frame"></iframe></form>` + other, "Field", false},
		{"no form", field + other, "", false},
		{"two outside", `<form id="f">` + field + `</form><form id="g"></form>` + outside("g", "Search") + outside("f", "Send"), "Field,Search,Send", true},
		{"hidden", `<form>` + field + `<button hidden data-n="Send">Send</button><button>Second</button></form>`, "Field,Second", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := b.open(t, c.body)
			field := b.shown("Field")
			form, err := b.tree.Form(t.Context(), b.window(), field.Ref)
			must(t, err)
			if got := names(form.Elements, 0); c.controls != "" && got != c.controls || (form.Incomplete != "") != c.unsure {
				t.Errorf("the form has %s (%s), want %s", got, form.Incomplete, c.controls)
			}
			if c.name == "no form" {
				if len(form.Elements) > 0 {
					t.Errorf("got\n%s", dump(form.Elements))
				}
				return
			}
			b.point(middle(field), "1")
			b.hear()
			b.xdotool("key", "Return")
			if truth, got := b.hear(), cmp.Or(names(form.Elements, platform.Default), "none"); !c.unsure && truth != "sent by "+got {
				t.Errorf("the form was %s, but the default is %s", truth, got)
			}
		})
	}
}

func checkCovers(t *testing.T, b browser) {
	const (
		button = `<button data-n="Target" style="position: absolute; left: 100px; top: 200px">Target</button>`
		over   = `data-n="cover" style="position: fixed; z-index: 1; left: 0; top: 180px; width: 100%; height: 80px;`
	)
	covers := map[string]string{
		"nothing":      button,
		"text":         `<div ` + over + `background: red">We use cookies</div>` + button,
		"text, later":  button + `<div ` + over + `background: red">We use cookies</div>`,
		"plain":        `<div ` + over + `background: red"></div>` + button,
		"transparent":  `<div ` + over + `"></div>` + button,
		"lets through": button + `<div ` + over + `pointer-events: none">We use cookies</div>`,
	}
	if b.name == "chromium" { // Firefox's hit test passes through whatever has no object.
		maps.Copy(covers, map[string]string{
			"absolute":    `<div ` + over + `position: absolute"></div>` + button,
			"aria-hidden": `<div aria-hidden="true" ` + over + `background: red"></div>` + button,
		})
	}
	for name, body := range covers {
		t.Run(name, func(t *testing.T) {
			b := b.open(t, body)
			target := b.shown("Target")
			chain := b.at(middle(target))
			b.point(middle(target), "1")
			if truth := b.hear(); holds(chain, target) != (truth == "pressed Target") {
				t.Errorf("the page says %q, but ElementAt gives\n%s", truth, dump(chain))
			}
		})
	}
	if b.name == "chromium" {
		t.Run("pseudo-element", func(t *testing.T) {
			b := b.open(t, `<style>p::after { content: ""; position: fixed; z-index: 1; inset: 0 }</style><p>Words</p>`+button)
			target := b.shown("Target")
			if chain, err := b.tree.ElementAt(t.Context(), b.window(), middle(target)); err == nil && holds(chain, target) {
				t.Errorf("ElementAt gives\n%s", dump(chain))
			}
		})
	}
	t.Run("a control's own label", func(t *testing.T) {
		b := b.open(t, `<label><input type="checkbox" style="position: absolute; opacity: 0; z-index: -1"><span
			style="position: relative; display: inline-block; width: 40px; height: 20px; background: red"></span> Styled</label>`)
		b.click("Styled")
		b.expect("Styled", platform.Checkbox, "", platform.Checked)
	})
	t.Run("text without a role", func(t *testing.T) {
		const place = `style="position: absolute; left: 20px; width: 400px; height: 20px; top: `
		b := b.open(t, `<style>body { margin: 0 } h1 { margin: 0; height: 100px }</style><span class="x">Bare words</span>
			<div `+place+`200px">Delete workspace</div><div `+place+`300px"><b><span>Inner words</span></b></div>`)
		page := b.shown(b.heading()).Bounds.Min
		for p, want := range map[image.Point]string{{30, 108}: "Bare words", {40, 208}: "Delete workspace", {400, 208}: "Delete workspace", {40, 308}: "Inner words"} {
			chain := b.at(page.Add(p))
			again, err := b.tree.Element(t.Context(), b.window(), chain[0].Ref)
			if chain[0].Name != want || err != nil || again.Name != want {
				t.Errorf("at %v, want %s, got (%+v, %v)\n%s", p, want, again, err, dump(chain))
			}
		}
	})
	t.Run("sticky heading in a box", func(t *testing.T) {
		gap := `<div style="height: 900px">Gap</div>`
		b := b.open(t, `<div style="height: 200px; overflow: auto"><div data-n="bar" style="position: sticky; top: 0; height: 50px; background: red">Bar</div>`+
			gap+`<button data-n="Upper">Upper</button>`+gap+`<button data-n="Lower">Lower</button>`+gap+`</div>`+gap)
		b.revealAndClick("Lower", "Upper")
	})
	t.Run("a bar over the middle", func(t *testing.T) {
		const gap = `<div style="height: 2000px"></div>`
		b.open(t, `<div data-n="bar" style="position: fixed; z-index: 1; inset: 40vh 0 0">Cookies</div>`+gap+`<button data-n="Far">Far</button>`+gap).revealAndClick("Far")
	})
	t.Run("sticky bars", func(t *testing.T) {
		const bar, gap = `<div data-n="bar" style="position: fixed; z-index: 1; left: 200px; right: 0; height: 150px; background: red; `, `<div style="height: 2000px"></div>`
		row := func(name string) string {
			return `<button style="margin-left: 300px" data-n="` + name + `">` + name + `</button>` + gap
		}
		b := b.open(t, bar+`top: 0"></div>`+bar+`bottom: 0"></div><div style="height: calc(100vh - 160px)"></div>`+row("Under")+row("Upper")+row("Lower"))
		b.revealAndClick("Under", "Lower", "Upper")
	})
}

func (b browser) revealAndClick(names ...string) {
	b.Helper()
	for _, name := range names {
		e, _ := named(b.find(name), name)
		must(b, b.tree.Reveal(b.Context(), b.window(), e.Ref))
		b.click(name)
		if truth := b.hear(); truth != "pressed "+name {
			b.Errorf("revealed, %s gives %q", name, truth)
		}
	}
}

func checkPageDetails(t *testing.T, b browser) {
	b = b.open(t, `<a href="/away?x=1"><h2>Leave</h2></a>
		<button id="bin" class="icon fa-trash" title="Remove it">Tidy</button>
		<input aria-label="Card" name="cardnumber" type="tel" autocomplete="cc-number"><iframe src="/frame"></iframe>`)
	for name, want := range map[string]platform.Details{
		"Leave":  {Address: b.address + "/", Link: b.address + "/away?x=1"},
		"Tidy":   {Address: b.address + "/", Hints: "bin icon fa-trash Remove"},
		"Card":   {Address: b.address + "/", Hints: "tel"},
		"Framed": {Address: b.address + "/frame"},
	} {
		got, err := b.tree.Details(t.Context(), b.window(), b.shown(name).Ref)
		lacks := slices.ContainsFunc(strings.Fields(want.Hints), func(hint string) bool { return !slices.Contains(strings.Fields(got.Hints), hint) })
		if err != nil || got.Address != want.Address || got.Link != want.Link || lacks {
			t.Errorf("%s has %+v (%v), want %+v", name, got, err, want)
		}
	}
}

func checkLongPage(t *testing.T, b browser) {
	b = b.open(t, `<input role="combobox" aria-label="Made" aria-controls="list" aria-expanded="true">
		<div role="listbox" id="list"><p role="option">Up<p role="option">Down</div>`+links+
		`<select aria-label="Fate"><option>Keep<optgroup label="Worse"><option>Archive<option>Delete</optgroup></select>
		<form><input aria-label="Last"><button>Send</button></form>`)
	ref := func(name string) platform.Ref { e, _ := named(b.find(name), name); return e.Ref }
	b.choices(ref("Fate"), "Keep,Archive,Delete")
	b.choices(ref("Made"), "Up,Down")
	if form, err := b.tree.Form(t.Context(), b.window(), ref("Last")); err != nil || form.Incomplete != "" || names(form.Elements, platform.Default) != "Send" {
		t.Errorf("got %+v, %v", form, err)
	}
	for _, text := range []string{"", "link"} {
		for _, limit := range []int{1, 400} {
			if found, err := b.tree.Find(t.Context(), b.window(), text, limit); err != nil || found.Incomplete == "" {
				t.Errorf("a search for %q ends with %d elements and does not say so (%v)", text, len(found.Elements), err)
			}
		}
	}
}

// checkHugePages checks that a page's size alone decides how it is read, whatever its shape.
func checkHugePages(t *testing.T, b browser) {
	walked := func() bool { return strings.Contains(b.read().Incomplete, "so long") }
	sections := strings.Repeat("<section><h2>Part</h2>"+strings.Repeat("<p><a href=#>Entry</a> text", 90)+"</section>", 100)
	b = b.open(t, `<button onclick="list.innerHTML = more.innerHTML">Grow</button> <button onclick="list.innerHTML = ''">Shrink</button>
		<div style="display: flex"><nav style="width: 200px">`+strings.Repeat("<p>Topic", 20)+`</nav>
		<main id="list" style="flex: 1; height: 300px; overflow: auto"></main></div>
		<template id="more">`+sections+`<p><a href=#>Late link</a> <input aria-label="Remark" value="late value"></template>`)
	if walked() {
		t.Error("a short page was not read whole")
	}
	b.click("Grow")
	b.shown("Part")
	// Firefox hands a large change over in pieces.
	desk.Eventually(t, "the page to count as long", walked)
	desk.Eventually(t, "a search to reach the page's end", func() bool {
		found := b.find("late ")
		return names(found.Elements, platform.Offscreen) == "Late link,Remark" && found.Incomplete == ""
	})
	b.click("Shrink")
	b.absent("Part")
	desk.Eventually(t, "the page to be read whole again", func() bool { return !walked() })
}
