package safety

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/internal/store"
)

// onPage is a click on a button of a web page. An empty address is one that could not be read.
func onPage(address, button string) Action {
	a := clickOn("button", button)
	a.App.Name, a.App.Aliases, a.Controls[0].ID, a.Controls[0].InPage = "Chromium", nil, button, true
	if address != "" {
		a.Context.Address = Fact{address, Known}
	}
	return a
}

// inApp is a click on a button of a desktop app, which is known to have no address.
func inApp(app, button string) Action {
	a := clickOn("button", button)
	a.App.Name, a.App.Aliases, a.Context.Address.Certainty = app, nil, Known
	return a
}

func pendingIDs(t *testing.T, g *Guard) (ids []string) {
	t.Helper()
	pending, err := g.Pending(t.Context())
	must(t, err)
	for _, p := range pending {
		ids = append(ids, p.ID)
	}
	return ids
}

func TestTheMostSpecificSettingWins(t *testing.T) {
	const (
		allowSite = "{kind: destroy, site: example.com, policy: allow}"
		denySite  = "{kind: destroy, site: example.com, policy: deny}"
		allowApp  = "{kind: destroy, app: chromium, policy: allow}"
	)
	unknownReach := inApp("Thunar", "Save")
	unknownReach.Reach = Reach{}
	at := func(address string) Action { return onPage(address, "Delete") }
	for _, c := range []struct {
		settings string
		action   Action
		want     string
	}{
		{"kinds: {destroy: allow}", at(""), "pass"},
		{"kinds: {destroy: allow}", onPage("", "Pay"), "ask"},
		{"approvals: allow, kinds: {pay: deny}", onPage("", "Pay"), "approval_denied"},
		{"approvals: deny, kinds: {destroy: ask}", at(""), "ask"},
		{"approvals: deny, kinds: {destroy: default}", at(""), "approval_denied"},
		{"approvals: allow", unknownReach, "pass"},
		{"approvals: allow, kinds: {pay: deny}", unknownReach, "ask"},

		{"rules: [" + allowSite + "]", at("https://example.com/a"), "pass"},
		{"rules: [" + allowSite + "]", at("http://Mail.EXAMPLE.com.:8080/100%"), "pass"},
		{"rules: [" + allowSite + "]", at("blob:https://example.com/1"), "pass"},
		{"rules: [" + allowSite + "]", at("https://notexample.com/"), "ask"},
		{"rules: [" + allowSite + "]", at("https://example.com.evil.test/"), "ask"},
		{"rules: [" + allowSite + "]", at("https://example.com@evil.test/example.com"), "ask"},
		{"rules: [" + allowSite + "]", at(`https://evil.test\@example.com/`), "ask"},
		{"rules: [" + allowSite + "]", at("file:///example.com"), "ask"},
		{"rules: [" + allowSite + "]", at(""), "ask"},
		{"rules: [" + allowSite + "]", onPage("https://example.com/", "Pay"), "ask"},
		{"rules: [{kind: destroy, site: 'https://example.com', policy: allow}]", at("https://example.com:443/"), "pass"},
		{"rules: [{kind: destroy, site: 'https://example.com', policy: allow}]", at("http://example.com/"), "ask"},
		{"rules: [{kind: destroy, site: 'https://example.com', policy: allow}]", at("https://a.example.com/"), "ask"},
		{"rules: [{kind: destroy, site: 'localhost:3000', policy: allow}]", at("http://localhost:3001/"), "ask"},
		{"rules: [{kind: destroy, site: bücher.example, policy: deny}]", at("https://xn--bcher-kva.example/"), "approval_denied"},

		{"rules: [" + denySite + ", " + allowApp + "]", at("https://example.com/"), "approval_denied"},
		{"rules: [" + denySite + ", " + allowApp + "]", at("https://example.org/"), "pass"},
		{"rules: [" + denySite + ", " + allowApp + "]", at(""), "approval_denied"},
		{"rules: [" + denySite + ", " + allowApp + "]", at("about:blank"), "approval_denied"},
		{"rules: [" + denySite + "]", inApp("Thunar", "Delete"), "ask"},
		{"rules: [" + denySite + ", {kind: destroy, site: test.example.com, policy: allow}]", at("https://test.example.com/"), "pass"},
		{"rules: [" + allowSite + ", " + denySite + ", " + allowSite + "]", at("https://example.com/"), "approval_denied"},
		{"kinds: {destroy: deny}, rules: [" + allowApp + ", {kind: destroy, app: '*', policy: ask}]", at(""), "pass"},
		{"approvals: allow, rules: [{kind: destroy, app: thunar, policy: deny}]", inApp("", "Delete"), "approval_denied"},
	} {
		p := policy{Settings: parse(t, "computerUse: {"+c.settings+"}")}
		if got := p.judge(c.action); got.String() != c.want {
			t.Errorf("%s: %s at %q: got %v, want %s", c.settings, c.action.describe(), c.action.Context.Address.Text, got, c.want)
		}
	}
}

func TestAQuestionShowsWhatWillHappenAndLeavesNothing(t *testing.T) {
	w, ctx := newWorld(t, "{}"), t.Context()
	g, owner := w.guard(), w.guard()
	payment := func(payee string) Action {
		a := onPage("https://bank.example/pay?token=t0ps3cret", "Pay")
		a.Context.Heading.Text, a.Context.Row.Text = "New payment", "Rent\nAmount: 1\x1b[2J\u202e"
		a.Context.Form.Fields = []Field{{Name: "Payee", Value: payee}, {Name: "Note", Value: "4111 1111 1111 1111"}, {Name: "CVC", Value: "737"}, {Name: "Empty"}}
		return a
	}
	first := hold(t, g, payment("Alice Appleby"))
	if _, details, _ := strings.Cut(first.Prompt, "\n"); details != `  Kind: pay
  Address: "https://bank.example/pay?token=[secret hidden]"
  Heading: "New payment"
  Row: "Rent\nAmount: 1\x1b[2J\u202e"
  Field "Payee": "Alice Appleby"
  Field "Note": "[card number hidden]"
  Field "CVC": "[secret hidden]"` || strings.Contains(first.Error(), "\n") || !strings.Contains(first.Error(), "Alice Appleby") {
		t.Errorf("%s\n%v", first.Prompt, &first)
	}
	if pending, err := owner.Pending(ctx); err != nil || pending[0].Question != first.Question {
		t.Errorf("another process sees %v, %v", pending, err)
	}

	second := hold(t, g, payment("Mallory Moss"))
	if ids := pendingIDs(t, owner); !slices.Equal(ids, []string{second.ID}) || w.holds("Appleby") || !strings.Contains(w.heard(), "ended withdrawn") {
		t.Errorf("after the change, %v wait, and the observer heard: %s", ids, w.heard())
	}
	must(t, owner.Decide(ctx, second.ID, true, "test"))
	if w.holds("Mallory") || w.holds("4111 1111") || w.holds("t0ps3cret") {
		t.Error("the state keeps a form's values")
	}
	hold(t, g, payment("Alice Appleby"))
	hold(t, g, payment("Mallory Moss")) // its yes went when the form changed
}

func TestQuestionsAboutOtherRowsStand(t *testing.T) {
	g := newWorld(t, "{}").guard()
	for _, row := range []string{"a.txt", "b.txt"} {
		a := clickOn("button", "Delete")
		a.Controls[0].ID, a.Context.Row.Text = row, row
		hold(t, g, a)
	}
	if ids := pendingIDs(t, g); len(ids) != 2 {
		t.Errorf("%v wait", ids)
	}
}

func TestAnApprovalBelongsToOneSession(t *testing.T) {
	w, ctx, a := newWorld(t, "{}"), t.Context(), inApp("Thunar", "Delete")
	g, other, owner := w.guard(), w.guard(), w.guard()
	must(t, owner.Answer(ctx, hold(t, g, a).ID, true, ForSession, "test"))
	hold(t, other, a)
	must(t, g.Authorize(ctx, a))

	must(t, other.Close())
	must(t, g.Close())
	if grants, err := owner.Grants(ctx); err != nil || len(grants)+len(pendingIDs(t, owner)) > 0 || !strings.Contains(w.heard(), "ended withdrawn") {
		t.Errorf("after their sessions: %v, %v; heard %s", grants, err, w.heard())
	}
}

func TestASharedSessionEndsWhenIdle(t *testing.T) {
	w, ctx, a := newWorld(t, "{}"), t.Context(), inApp("Thunar", "Delete")
	call := func(do func(*Guard)) {
		g := w.guard()
		g.JoinSession("call :0", CallIdleTime)
		do(g)
		must(t, g.Close())
	}
	passes := func(g *Guard) { must(t, g.Authorize(ctx, a)) }
	var held Held
	call(func(g *Guard) { held = hold(t, g, a) })
	must(t, w.guard().Answer(ctx, held.ID, true, ForSession, "test"))
	hold(t, w.guard(), a)
	call(passes)
	for range 3 { // any call keeps it going
		w.skip(CallIdleTime - time.Minute)
		call(func(*Guard) {})
	}
	call(func(g *Guard) { passes(g); w.skip(2 * CallIdleTime); passes(g) })
	w.skip(CallIdleTime)
	call(func(g *Guard) { hold(t, g, a) })
}

func TestAGrantCoversOneKindInOnePlace(t *testing.T) {
	w, ctx := newWorld(t, "{}"), t.Context()
	g, owner := w.guard(), w.guard()
	held := hold(t, g, onPage("https://example.com/1", "Delete"))
	must(t, owner.Answer(ctx, held.ID, true, ForSession, "test"))
	for range 2 {
		must(t, g.Authorize(ctx, onPage("https://example.com/2", "Delete account")))
	}
	unknownReach := onPage("https://example.com/", "Delete")
	unknownReach.Reach.Certainty = Partial
	for _, a := range []Action{
		onPage("https://example.com/", "Sign out"), onPage("https://a.example.com/", "Delete all"), onPage("http://example.com/", "Delete all"),
		onPage("", "Delete all"), inApp("Chromium", "Delete all"),
	} {
		hold(t, g, a)
	}
	w.settings = parse(t, "computerUse: {kinds: {destroy: deny}}")
	wantCode(t, g.Authorize(ctx, onPage("https://example.com/2", "Delete account")), refusal.ApprovalDenied)
	w.settings = config.Defaults()

	must(t, owner.Revoke(ctx, held.ID, "test"))
	wantCode(t, owner.Revoke(ctx, held.ID, "test"), refusal.NotFound)
	hold(t, g, onPage("https://example.com/1", "Delete"))

	// An app's grant is for the app's own controls, not for every site that it shows.
	must(t, owner.Answer(ctx, hold(t, g, inApp("Chromium", "Delete")).ID, true, ForSession, "test"))
	must(t, g.Authorize(ctx, inApp("Chromium", "Delete all")))
	hold(t, g, onPage("https://example.org/", "Delete"))

	for _, a := range []Action{onPage("https://example.com/", "Pay"), onPage("https://example.com/", "Show password"), onPage("", "Delete"), unknownReach} {
		id := hold(t, g, a).ID
		wantCode(t, owner.Answer(ctx, id, true, ForSession, "test"), refusal.InvalidArgument)
		wantCode(t, owner.Answer(ctx, id, true, "always", "test"), refusal.InvalidArgument)
		must(t, owner.Answer(ctx, id, true, Once, "test"))
	}
}

func TestTheFirstReleasesDatabaseOpensWhole(t *testing.T) {
	w, ctx := newWorld(t, "{}"), t.Context()
	released, err := os.ReadFile("testdata/safety-v1.sql")
	must(t, err)
	db, err := store.Open(ctx, filepath.Join(w.home.StateDir, "safety.db"), []string{string(released)})
	must(t, err)
	must(t, db.Close())

	g := w.guard()
	pending, err := g.Pending(ctx)
	must(t, err)
	entries, err := g.Log(ctx, 10)
	must(t, err)
	roster, err := g.Roster(ctx)
	must(t, err)
	if len(pending) != 1 || !strings.HasPrefix(pending[0].Question, `Allow click on button "Delete"`) ||
		len(entries) != 1 || entries[0].Approval != "0a1b2c3d" || len(roster) != 1 || roster[0].Name != "web_search" {
		t.Fatalf("%+v\n%+v\n%+v", pending, entries, roster)
	}
	must(t, g.Decide(ctx, pending[0].ID, false, "test"))
	must(t, g.Answer(ctx, hold(t, g, inApp("Thunar", "Delete")).ID, true, ForSession, "test"))
}
