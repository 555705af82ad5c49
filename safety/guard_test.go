package safety

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
	"deskhand/test/desk"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// world is one home with a clock that a test can push on. Each guard made from it has its
// own connection, as another process would.
type world struct {
	t        testing.TB
	home     config.Home
	settings config.Settings
	skipped  atomic.Int64

	mu   sync.Mutex
	news []string
}

func newWorld(t testing.TB, yaml string) *world {
	return &world{t: t, home: config.HomeAt(t.TempDir()), settings: parse(t, yaml)}
}

func (w *world) guard() *Guard {
	now := func() time.Time { return time.Now().Add(time.Duration(w.skipped.Load())) }
	g := New(w.home, func() config.Settings { return w.settings }, Options{Now: now, Observer: w})
	w.t.Cleanup(func() { _ = g.Close() })
	return g
}

func (w *world) skip(d time.Duration) { w.skipped.Add(int64(d)) }

func (w *world) ApprovalAsked(Approval)   { w.hear("asked") }
func (w *world) ApprovalEnded(p Approval) { w.hear("ended " + string(p.State)) }
func (w *world) Acted(e Entry)            { w.hear(string(e.Verdict)) }

func (w *world) hear(news string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.news = append(w.news, news)
}

func (w *world) heard() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.Join(w.news, ", ")
}

// holds reports whether any file of the state contains text.
func (w *world) holds(text string) (found bool) {
	_ = filepath.WalkDir(w.home.StateDir, func(path string, _ fs.DirEntry, _ error) error {
		if !strings.HasSuffix(path, "-shm") {
			data, _ := os.ReadFile(path)
			found = found || strings.Contains(string(data), text)
		}
		return nil
	})
	return found
}

func hold(t *testing.T, g *Guard, a Action) Held {
	t.Helper()
	err := g.Authorize(t.Context(), a)
	held, ok := errors.AsType[*Held](err)
	if !ok || !refusal.Is(err, refusal.ApprovalRequired) || !strings.Contains(err.Error(), "deskhand approve "+held.ID) {
		t.Fatalf("%s: got %v, want it held", a.describe(), err)
	}
	return *held
}

func wantCode(t *testing.T, err error, code refusal.Code) {
	t.Helper()
	if !refusal.Is(err, code) {
		t.Fatalf("got %v, want %s", err, code)
	}
}

func TestAnApprovalIsUsedOnce(t *testing.T) {
	w, ctx := newWorld(t, "{}"), t.Context()
	server, owner := w.guard(), w.guard()
	a, pictures := clickOn("button", "Delete"), 0
	a.Picture = func() []byte { pictures++; return []byte("a picture") }

	held := hold(t, server, a)
	if again := hold(t, server, a); again.ID != held.ID || pictures != 1 || server.Approved(ctx, a) {
		t.Errorf("held as %s, then %s, with %d pictures", held.ID, again.ID, pictures)
	}
	if !strings.HasPrefix(held.Question, `Allow click on button "Delete" in "Mousepad", window "notes.txt"? It needs approval because `) {
		t.Error(held.Question)
	}
	if picture, err := owner.Picture(ctx, held.ID); string(picture) != "a picture" {
		t.Errorf("picture %q, %v", picture, err)
	}
	must(t, owner.Decide(ctx, held.ID, true, "terminal"))
	wantCode(t, owner.Decide(ctx, held.ID, false, "console"), refusal.NotFound)
	if w.holds("a picture") || !server.Approved(ctx, a) {
		t.Error("after the answer, the picture is kept or the approval is not seen")
	}
	must(t, server.Authorize(ctx, a))
	server.Record(ctx, a, Outcome{Changed: true})
	if hold(t, server, a).ID == held.ID {
		t.Error("the id was used again")
	}
	if want := "held, asked, held, ended approved, approved, held, asked"; w.heard() != want {
		t.Errorf("heard %s", w.heard())
	}
}

func TestAnApprovalCoversNothingElse(t *testing.T) {
	g, ctx := newWorld(t, "{}").guard(), t.Context()
	original := func() Action { return answer("OK", "Delete a.txt?") }
	for _, change := range []func(*Action){
		func(a *Action) { a.Verb = Drag },
		func(a *Action) { a.Detail = "double" },
		func(a *Action) { a.App.Window++ },
		func(a *Action) { a.App.PID++ },
		func(a *Action) { a.App.Title = "other.txt" },
		func(a *Action) { a.Controls[0].ID = "2" },
		func(a *Action) { a.Controls[0].Name = "Yes" },
		func(a *Action) { a.Controls[0].Dialog = "Delete b.txt?" },
		func(a *Action) { a.Context.Address.Text = "https://example.com/2" },
		func(a *Action) { a.Context.Heading.Text = "Bob" },
		func(a *Action) { a.Context.Row.Text = "b.txt" },
		func(a *Action) { a.Context.Form.Fields = []Field{{Name: "Amount", Value: "9000"}} },
		func(a *Action) { a.Command = "rm b.txt" },
		func(a *Action) { a.Text = "b" },
	} {
		if !g.Approved(ctx, original()) {
			must(t, g.Decide(ctx, hold(t, g, original()).ID, true, "test"))
		}
		a := original()
		change(&a)
		hold(t, g, a)
	}
}

func TestOfManyRetriesOnePasses(t *testing.T) {
	w, a := newWorld(t, "{}"), clickOn("button", "Pay")
	g := w.guard()
	must(t, g.Decide(t.Context(), hold(t, g, a).ID, true, "test"))
	var passed atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		session := g.Session()
		g := w.guard()
		g.JoinSession(session, 0)
		group.Go(func() {
			if err := g.Authorize(t.Context(), a); err == nil {
				passed.Add(1)
			} else if !refusal.Is(err, refusal.ApprovalRequired) {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if pending, err := g.Pending(t.Context()); passed.Load() != 1 || len(pending) != 1 {
		t.Errorf("%d passed; pending %v, %v", passed.Load(), pending, err)
	}
}

func TestDenialAndExpiry(t *testing.T) {
	w, ctx, a := newWorld(t, "{}"), t.Context(), clickOn("button", "Pay")
	g := w.guard()
	must(t, g.Decide(ctx, hold(t, g, a).ID, false, "test"))
	wantCode(t, g.Authorize(ctx, a), refusal.ApprovalDenied)

	unanswered := hold(t, g, a)
	w.skip(askingTime)
	wantCode(t, g.Decide(ctx, unanswered.ID, true, "test"), refusal.NotFound)

	must(t, g.Decide(ctx, hold(t, g, a).ID, true, "test"))
	w.skip(answerTime)
	hold(t, g, a)
}

func TestAnApprovalExpiresWithNoFurtherCall(t *testing.T) {
	w, a := newWorld(t, "{}"), clickOn("button", "Pay")
	a.Picture = func() []byte {
		w.skip(askingTime - 200*time.Millisecond)
		return []byte("a picture")
	}
	hold(t, w.guard(), a)
	desk.Eventually(t, "the expiry", func() bool { return strings.HasSuffix(w.heard(), "ended expired") })
	if w.holds("a picture") {
		t.Error("the picture is kept")
	}
}

func TestRulesOutrankAnApproval(t *testing.T) {
	w, ctx, a := newWorld(t, "{}"), t.Context(), clickOn("button", "Pay")
	g := w.guard()
	must(t, g.Decide(ctx, hold(t, g, a).ID, true, "test"))
	must(t, w.guard().Stop(ctx))
	wantCode(t, g.Stopped(ctx), refusal.Stopped)
	wantCode(t, g.Authorize(ctx, a), refusal.Stopped)
	wantCode(t, g.Authorize(ctx, Action{Reach: known, Verb: Hover}), refusal.Stopped)
	must(t, w.guard().Resume(ctx))
	must(t, w.guard().Resume(ctx))
	w.settings = parse(t, "computerUse: {deniedApps: mousepad}")
	wantCode(t, g.Authorize(ctx, a), refusal.AppNotAllowed)
	w.settings = config.Defaults()
	must(t, g.Authorize(ctx, a))
}

func TestTerminalsTakeNoInputWhileAnApprovalIsPending(t *testing.T) {
	w, ctx := newWorld(t, "computerUse: {unverifiedInput: ask}"), t.Context()
	g, other := w.guard(), w.guard()
	typing := Action{Reach: known, Verb: Type, App: App{Name: "xterm"}, Text: "echo", TextLength: 4}
	must(t, other.Authorize(ctx, typing))
	held := hold(t, g, clickOn("button", "Pay"))
	wantCode(t, other.Authorize(ctx, typing), refusal.AppNotAllowed)
	must(t, other.Authorize(ctx, Action{Reach: known, Verb: Type, App: editor}))
	must(t, g.Decide(ctx, held.ID, false, "test"))
	must(t, other.Authorize(ctx, typing))

	// Input to a terminal that was itself approved must still wait for other questions.
	typing.Unverified = true
	hold(t, g, typing)
	must(t, g.Decide(ctx, hold(t, g, typing).ID, true, "test"))
	held = hold(t, g, clickOn("button", "Delete"))
	wantCode(t, g.Authorize(ctx, typing), refusal.AppNotAllowed)
	must(t, g.Decide(ctx, held.ID, false, "test"))
	must(t, g.Authorize(ctx, typing))
}

func TestPendingApprovalsAreBounded(t *testing.T) {
	g := newWorld(t, "{}").guard()
	for i := range maxPending {
		a := clickOn("button", fmt.Sprint("Delete ", i))
		a.Controls[0].ID = fmt.Sprint("row ", i)
		hold(t, g, a)
	}
	wantCode(t, g.Authorize(t.Context(), clickOn("button", "Pay")), refusal.ApprovalDenied)
}

func TestWindowIDCountsOnlyOnTheHostsDisplay(t *testing.T) {
	t.Setenv("WINDOWID", "7")
	g := newWorld(t, "{}").guard()
	wantCode(t, g.MayLook(App{Name: "xterm", Window: 7}), refusal.AppNotAllowed)
	g.UseSeparateDisplay()
	must(t, g.MayLook(App{Name: "xterm", Window: 7}))
}

func TestAuditLog(t *testing.T) {
	w, ctx := newWorld(t, "{}"), t.Context()
	g := w.guard()
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	for _, a := range []Action{
		{Reach: known, Verb: Type, App: editor, TextLength: 12, Controls: []Control{{Role: "text", Name: "Notes\n\x1b[2J"}}},
		{Reach: known, Verb: Key, App: editor, Chord: "shift+ß"},
		{Reach: known, Verb: Key, App: editor, Chord: "ctrl+s"},
		{Reach: known, Verb: Type, App: editor, TextLength: 7, Controls: []Control{{Role: "password", Name: "hunter2", Password: true}}},
	} {
		if g.Authorize(ctx, a) == nil {
			g.Record(cancelled, a, Outcome{Changed: a.Verb == Type})
		}
	}
	must(t, g.Authorize(ctx, clickOn("button", "Save")))
	must(t, g.Stop(ctx))

	entries, err := w.guard().Log(ctx, 100)
	must(t, err)
	var got []string
	for _, e := range entries {
		got = append(got, fmt.Sprintf("%s %s %s %t %t", e.Verdict, e.Action, e.Code, e.Done, e.Changed))
	}
	if want := []string{
		`allowed type 12 characters on text "Notes\n\x1b[2J"  true true`,
		`allowed key (a character)  true false`,
		`allowed key ctrl+s  true false`,
		`refused type 7 characters on password password_field false false`,
		`allowed click on button "Save"  false false`,
		`owner stop  false false`,
	}; !slices.Equal(got, want) {
		t.Error(strings.Join(got, "\n"))
	}
	if w.holds("hunter2") || w.holds("shift+ß") || !w.holds("ctrl+s") {
		t.Error("the state holds typed text, or is not where it was looked for")
	}
}

func TestAuditLogIsBounded(t *testing.T) {
	g, ctx := newWorld(t, "{}").guard(), t.Context()
	must(t, g.update(ctx, func(t *transaction) error {
		return t.exec(`WITH n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i < ?) INSERT INTO log SELECT i, '{}' FROM n`, MaxLog)
	}))
	must(t, g.Authorize(ctx, clickOn("button", "Save")))
	entries, err := g.Log(ctx, 2*MaxLog)
	must(t, err)
	if len(entries) != MaxLog || entries[0].ID != 2 || entries[MaxLog-1].Verb != Click {
		t.Errorf("%d entries, from %+v", len(entries), entries[0])
	}
}

func TestGuardsStayClosedWhileTheStateFails(t *testing.T) {
	for _, spoiled := range []string{"", "safety.db"} {
		w, ctx, a := newWorld(t, "toolGuard: {denyTools: bash}"), t.Context(), clickOn("button", "Save")
		g, path := w.guard(), filepath.Join(w.home.StateDir, spoiled)
		must(t, config.WriteFile(path, []byte(strings.Repeat("not a database, nor a folder", 50)), 0o600))

		err := g.Authorize(ctx, a)
		if wantCode(t, err, refusal.Unavailable); !strings.Contains(err.Error(), w.home.StateDir) {
			t.Errorf("the folder is not named: %v", err)
		}
		wantCode(t, g.CheckHostCall("bash", nil, ""), refusal.ToolDenied)
		must(t, g.CheckHostCall("write", []byte(`{"file_path":"a.txt"}`), t.TempDir()))

		must(t, os.Remove(path))
		must(t, g.Authorize(ctx, a))
	}
}

func TestAFullDiskRefusesUntilThereIsRoom(t *testing.T) {
	g, ctx, a := newWorld(t, "{}").guard(), t.Context(), clickOn("button", "Pay")
	must(t, g.Decide(ctx, hold(t, g, a).ID, true, "test"))
	g.db.SetMaxOpenConns(1)
	_, err := g.db.ExecContext(ctx, "PRAGMA max_page_count = 1") // SQLite's own "disk is full", until it reconnects
	must(t, err)
	for range 1000 {
		if err = g.Authorize(ctx, clickOn("button", "Save")); err != nil {
			break
		}
	}
	if wantCode(t, err, refusal.Unavailable); !strings.Contains(err.Error(), "full") {
		t.Error(err)
	}
	must(t, g.Authorize(ctx, a))
}

func BenchmarkAuthorizeAndRecord(b *testing.B) {
	g, a := newWorld(b, "{}").guard(), answer("OK", "Save the changes to this document before closing?")
	for b.Loop() {
		must(b, g.Authorize(b.Context(), a))
		g.Record(b.Context(), a, Outcome{Changed: true})
	}
}
