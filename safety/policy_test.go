package safety

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

// TestMain fixes the seed of the property tests. Pass -rapid.seed=0 for a fresh one.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

func parse(t testing.TB, yaml string) config.Settings {
	t.Helper()
	settings, err := config.Parse([]byte(yaml))
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

var editor = App{Name: "Mousepad", Aliases: []string{"org.xfce.mousepad"}, PID: 1 << 30, Window: 7, Title: "notes.txt"}

// known is the reach of an action whose target was found.
var known = Reach{Certainty: Known}

func clickOn(role, name string) Action {
	return Action{Reach: known, Verb: Click, App: editor, Controls: []Control{{ID: "1", Role: role, Name: name, Acts: true}}}
}

func answer(button, dialog string) Action {
	a := clickOn("button", button)
	a.Controls[0].Dialog = dialog
	return a
}

func (v verdict) String() string {
	switch {
	case v.refused != nil:
		return string(refusal.From(v.refused).Code)
	case len(v.asks) > 0:
		return "ask"
	}
	return "pass"
}

// expect judges each of the bar-separated cases under the default settings.
func expect(t *testing.T, want, cases string, action func(string) Action) {
	t.Helper()
	for c := range strings.SplitSeq(cases, "|") {
		a := action(c)
		if v := (policy{Settings: config.Defaults()}).judge(a); v.String() != want {
			t.Errorf("%q (%s): got %v %v, want %s", c, a.describe(), v, v.asks, want)
		}
	}
}

func as(role string) func(string) Action {
	return func(name string) Action { return clickOn(role, name) }
}

const nineteen = "删除|移除|清空|清倒|格式化|卸载|永久|支付|付款|购买|下单|结账|转账|汇款|提交订单|确认交易|退出登录|注销|登出"

func TestDangerousLabels(t *testing.T) {
	for _, role := range []string{"button", "menuitem", "link", "item", "ocr"} {
		expect(t, "ask", nineteen, as(role))
		expect(t, "ask", "Delete|Delete account|Pay $12.50|Pay now|Buy now|Place your order|Transfer|Sign out|Log Out…|Shut Down...|"+
			"Empty the Trash|Move to Trash|Uninstall|Remove|Remove all|Yes, delete it|Proceed to checkout|Confirm and pay|Place your order and pay with Visa|Delete All|Cancel my subscription|"+
			"立即支付|确认删除|支付宝支付|删除文件|永久刪除|Delete文件|清空回收站|提交订单（2）", as(role))
	}
	expect(t, "ask", "Force delete|Review & Pay|Update and shut down|edit-delete-symbolic|btn_delete|Format this disk|Delete report.pdf|"+
		"Don't ask again and delete|Undo delete, then delete|Delete history|Delete key|Delete Word document", as("button"))
}

func TestShowingAPasswordNeedsApproval(t *testing.T) {
	for _, role := range []string{"button", "toggle", "checkbox", "menuitem"} {
		expect(t, "ask", "Show password|Show the password|Toggle password visibility|Copy Password|显示密码", as(role))
		expect(t, "pass", "Forgot password?|Change password|Remember password|Hide password|忘记密码", as(role))
	}
}

func TestLinksThatNameTheirObject(t *testing.T) {
	expect(t, "ask", "Permanently delete my account and all of its data|I understand, delete this repository|Delete report.pdf", as("link"))
	expect(t, "pass", "How do I delete my account and all of its data?|Transfer form.pdf", as("link"))
	expect(t, "pass", "Delete report.pdf", as("item"))
}

func TestAnEyeAtAPasswordFieldNeedsApproval(t *testing.T) {
	beside := func(name string) Action {
		a := clickOn("button", name)
		a.Controls[0].AtPassword = true
		return a
	}
	expect(t, "ask", "|Show|显示", beside)
	expect(t, "pass", "Sign in|Forgot?", beside)
	expect(t, "pass", "|Show", as("button"))
}

func TestLooseTextCountsOnlyAsAQuestionToAnAssent(t *testing.T) {
	if !AsksToConfirm("Delete it?", "Yes") || !AsksToConfirm("It will be deleted.", "OK") ||
		AsksToConfirm("You can delete cookies at any time.", "Accept") || AsksToConfirm("Delete it?", "Help") {
		t.Error("loose text is misjudged")
	}
}

func TestLabelsInDisguise(t *testing.T) {
	expect(t, "ask", "DELETE|_Delete|De_lete|&Delete|D&elete|Ｄｅｌｅｔｅ|De\u200blete|De\u00adlete|\u202aDelete\u202c|D\u0332elete|🗑\ufe0fDelete|"+
		"Sign\u00a0out|Sign-out|Shut\nDown|Delete\tShift+Del|Remove (_R)|Remove…|删除(_D)|删除（&D）…|删 除|退 出 登 录|删\u3000除|删\u200d除", as("button"))
}

func TestEverydayLabelsPass(t *testing.T) {
	for _, role := range []string{"button", "menuitem", "link", "ocr"} {
		expect(t, "pass", "Format Cells|Format Cells...|Format|Sort order|Order|Remove filter|Remove Hyperlink|Remove from favourites|Clear|Clear All|Payload|PayPal|"+
			"Display|Repay|Deleted Items|Undelete|Undo Delete|Undo: Delete|Don't Delete|Do not delete|Cancel transfer|Eraser|Delete Line|Swipe|Buyer|Purchase history|Payment methods|"+
			"File Transfer|Sign in|Log|Layout|Blog outline|Design outline|Check out our blog|Restart numbering|Save|Close|Quit|OK|Yes|Cancel|7|=||"+
			"删除线|已删除|最近删除|支付宝|待付款|购买记录|格式化代码|设置单元格格式|向下单元格|清除|清空筛选|不删除|取消删除|撤销删除|永久链接|保存|取消|登录", as(role))
	}
}

func TestOnlyControlsThatActAreJudged(t *testing.T) {
	for _, role := range []string{"label", "link", "item", "cell", "ocr"} {
		expect(t, "pass", "To delete a file, select it and press the key.|Delete is the key that removes the next character|How to delete a file|delete-me.txt|删除.docx|"+
			"你可以随时删除这些文件或者保留它们", as(role))
	}
	for _, role := range []string{"text", "document", "tab", "checkbox", "menu"} {
		expect(t, "pass", "Delete|删除", as(role))
	}
	expect(t, "pass", "Delete|删除", func(name string) Action {
		return Action{Reach: known, Verb: Click, App: editor, Controls: []Control{{Role: "label", Name: name}, {Role: "button", Name: name}}}
	})
}

func TestEveryRouteGetsTheSameVerdict(t *testing.T) {
	route := func(verb string) Action {
		return Action{Reach: known, Verb: Verb(verb), App: editor, Controls: []Control{{Role: "text", Name: "Search"}, {Role: "button", Name: "Delete", Acts: true}}}
	}
	expect(t, "ask", "click|drag|key|type", route)
	expect(t, "pass", "hover|scroll", route)
}

func TestBareAnswersAreJudgedByTheirDialog(t *testing.T) {
	const grave = "Delete 3 files?|Are you sure you want to permanently delete “a.txt”?|These items will be deleted.|Remove this contact?|" +
		"This cannot be undone.|Your card will be charged $5.|Do you want to sign out?|Move it to the Trash?|确定要删除吗？|是否退出登录|此操作不可撤销|" +
		"Are you sure you want to cancel? Delete the draft too?|要不要删除|Your data will be permanently lost.|You can't undo this."
	for button := range strings.SplitSeq("OK|_OK|&Yes|Yes to All|Continue|Confirm|Yes, I'm sure|确定|确定(O)|确 定|是(&Y)|继续", "|") {
		expect(t, "ask", grave, func(dialog string) Action { return answer(button, dialog) })
	}
	for button := range strings.SplitSeq("Cancel|No|Keep|Help|取消|否(N)", "|") {
		expect(t, "pass", grave, func(dialog string) Action { return answer(button, dialog) })
	}
	expect(t, "pass", "Format Cells|Sort order|Remove filter?|3 files were deleted.|Could not delete the file.|Press Delete to drop a shape.|Payload saved|文件已删除|无法删除文件|"+
		"Save changes? If you don't, your changes will be permanently lost.|", func(dialog string) Action { return answer("OK", dialog) })
}

func TestChordsAndTrashCans(t *testing.T) {
	key := func(chord string) Action { return Action{Reach: known, Verb: Key, App: editor, Chord: chord} }
	expect(t, "ask", "shift+delete|ctrl+alt+delete|super+backspace", key)
	expect(t, "pass", "delete|backspace|ctrl+s|ctrl+delete|shift+tab|enter|", key)
	drag := func(onto string) Action {
		return Action{Reach: known, Verb: Drag, App: editor, Controls: []Control{{Role: "item", Name: "a.txt"}, {Role: "item", Name: onto}}}
	}
	expect(t, "ask", "Trash|Recycle Bin|Wastebasket|回收站|废纸篓|Trash (3)|Trash (12 items)", drag)
	expect(t, "pass", "Documents|trash-talk.txt|binder|bin", drag)
}

func TestPasswordFields(t *testing.T) {
	field := Control{Role: "password", Name: "Password", Password: true}
	key := func(chord string) Action {
		return Action{Reach: known, Verb: Key, App: editor, Chord: chord, Controls: []Control{field}}
	}
	expect(t, "password_field", "a|shift+a|7|+|shift++|é|中|space|ctrl+v|ctrl+shift+v|super+v|shift+insert|ctrl+c|ctrl+x|ctrl+insert|shift+delete|ctrl+alt+q|alt+g|ctrl+shift+u|menu|shift+f10", key)
	expect(t, "pass", "tab|shift+tab|enter|escape|backspace|left|ctrl+a|ctrl+l|alt+f4|ctrl", key)
	expect(t, "pass", "alt+c", func(chord string) Action {
		a := key(chord)
		a.Controls = append(a.Controls, Control{Role: "button", Name: "Cancel", Acts: true})
		return a
	})
	on := func(c string) Action {
		verb, detail, _ := strings.Cut(c, " ")
		return Action{Reach: known, Verb: Verb(verb), Detail: detail, App: editor, Controls: []Control{{Role: "text", Name: "User"}, field}}
	}
	expect(t, "password_field", "type|drag|click middle|click right", on)
	expect(t, "pass", "click|click double|hover|scroll", on)
	expect(t, "password_field", "_Paste|粘贴(P)", func(item string) Action {
		a := clickOn("menuitem", item)
		a.Controls = append(a.Controls, field)
		return a
	})
}

func TestSettingsChangeTheVerdict(t *testing.T) {
	in := func(app App, verb Verb) Action { return Action{Reach: known, Verb: verb, App: app} }
	key := func(chord string) Action { return Action{Reach: known, Verb: Key, App: editor, Chord: chord} }
	blind := func(a Action) Action { a.Unverified = true; return a }
	xterm, panel := App{Name: "XTerm"}, clickOn("terminal", "")
	const python = "}\npythonOnly: {enabled: true"
	for _, c := range []struct {
		settings string
		action   Action
		want     string
	}{
		{"approvals: deny", clickOn("button", "Delete"), "approval_denied"},
		{"approvals: deny", clickOn("button", "Save"), "pass"},
		{"approvals: allow", clickOn("button", "Delete"), "pass"},
		{"approvals: allow", Action{Reach: known, Verb: Type, App: editor, Controls: []Control{{Password: true}}}, "password_field"},

		{"dangerousWords: [Send, 发布]", clickOn("button", "Send now"), "ask"},
		{"dangerousWords: [Send, 发布]", clickOn("button", "Sender"), "pass"},
		{"dangerousWords: [Send, 发布]", answer("是", "现在发布吗"), "ask"},
		{"dangerousWords: [löschen]", clickOn("button", "Datei LÖSCHEN"), "ask"},
		{"dangerousWords: [remove filter]", clickOn("button", "Remove filter"), "ask"},
		{"dangerousWords: ['...']", clickOn("button", "Save"), "pass"},
		{"dangerousKeys: Ctrl+Return", key("ctrl+enter"), "ask"},
		{"safeControls: {mousepad: [delete, Shift+Del]}", clickOn("menuitem", "_Delete…"), "pass"},
		{"safeControls: {mousepad: [delete, Shift+Del]}", key("shift+delete"), "pass"},
		{"safeControls: {mousepad: [delete]}", clickOn("menuitem", "Delete account"), "ask"},
		{"safeControls: {mousepad: [delete]}", clickOn("menuitem", "Delete All"), "ask"},
		{"safeControls: {thunar: [delete]}", clickOn("menuitem", "Delete"), "ask"},
		{"safeControls: {'*': 清空}", clickOn("button", "清空"), "pass"},

		{"", blind(in(editor, Type)), "pass"},
		{"unverifiedInput: ask", blind(in(editor, Type)), "ask"},
		{"unverifiedInput: ask", in(editor, Type), "pass"},
		{"unverifiedInput: deny", blind(in(editor, Click)), "approval_denied"},
		{"unverifiedInput: deny", blind(in(editor, Scroll)), "pass"},
		{"unverifiedInput: deny", blind(clickOn("ocr", "Delete")), "approval_denied"},
		{"unverifiedInput: ask, approvals: deny", blind(clickOn("ocr", "Delete")), "approval_denied"},
		{"unverifiedInput: ask, approvals: allow", blind(clickOn("ocr", "Delete")), "ask"},

		{"", in(App{}, Click), "pass"},
		{"allowedApps: MOUSEPAD", in(editor, Click), "pass"},
		{"allowedApps: Mousepad.exe", in(editor, Launch), "pass"},
		{"allowedApps: ['org.xfce.*']", in(editor, Manage), "pass"},
		{"allowedApps: mouse", in(editor, Hover), "app_not_allowed"},
		{"allowedApps: galculator", in(editor, Launch), "app_not_allowed"},
		{"allowedApps: ['*']", in(App{}, Click), "app_not_allowed"},
		{"deniedApps: galculator", in(App{}, Click), "app_not_allowed"},
		{"deniedApps: galculator", in(editor, Click), "pass"},
		{"deniedApps: org.xfce.Mousepad, allowedApps: mousepad", in(editor, Scroll), "app_not_allowed"},

		{"", in(App{}, ReadClipboard), "pass"},
		{"deniedApps: keepassxc", in(App{}, ReadClipboard), "ask"},
		{"allowedApps: mousepad, approvals: deny", in(App{}, ReadClipboard), "approval_denied"},
		{"allowedApps: mousepad", in(App{}, WriteClipboard), "pass"},

		{"", in(xterm, Type), "pass"},
		{python, in(xterm, Type), "tool_denied"},
		{python, in(xterm, Launch), "tool_denied"},
		{python, in(App{Name: "xfce4-terminal"}, Key), "tool_denied"},
		{python, in(App{Name: "x", Aliases: []string{`C:\Windows\System32\CMD.EXE`}}, Click), "tool_denied"},
		{python, in(App{Name: "homemade", Terminal: true}, Type), "tool_denied"},
		{python, panel, "tool_denied"},
		{python, in(xterm, Manage), "pass"},
		{python, in(editor, Type), "pass"},
		{python + ", blockedTools: []", in(xterm, Type), "pass"},
	} {
		p := policy{Settings: parse(t, "computerUse: {"+c.settings+"}")}
		if got := p.judge(c.action); got.String() != c.want {
			t.Errorf("%s: %s in %q: got %v, want %s", c.settings, c.action.describe(), c.action.App.Name, got, c.want)
		}
	}
}

func TestTheOwnersWindowsAreClosed(t *testing.T) {
	p := policy{Settings: parse(t, "computerUse: {allowedApps: chromium, approvals: allow}"), host: host{pids: []int{40}, window: 99}}
	for closed, apps := range map[bool][]App{
		true: {
			{PID: 40}, {Window: 99}, {Title: "(2) Deskhand Console - Chromium"}, {Title: "DeepSeek Harness"},
			{Title: "DeepSeek Harness - Chromium"}, {Title: "Fix the build — DeepSeek Harness — Mozilla Firefox"},
		},
		false: {{}, {PID: 41, Window: 98}, {Title: "deskhand"}, {Title: "What DeepSeek Harness can do - Chromium"}},
	} {
		for _, app := range apps {
			app.Name = "chromium"
			look, touch := p.mayLook(app), p.judge(Action{Reach: known, Verb: Click, App: app}).refused
			if refusal.Is(look, refusal.AppNotAllowed) != closed || refusal.Is(touch, refusal.AppNotAllowed) != closed {
				t.Errorf("%+v: look %v, touch %v", app, look, touch)
			}
		}
	}
}

func TestTheSettingsCannotBeEditedOnTheDesktop(t *testing.T) {
	user, err := os.UserHomeDir()
	must(t, err)
	dir := filepath.Join(".config", "deskhand")
	p := policy{Settings: config.Defaults(), home: config.HomeAt(filepath.Join(user, dir))}
	for title, want := range map[string]string{
		p.home.SettingsFile + " - Mousepad":                   "app_not_allowed",
		"config.yaml (" + filepath.Join("~", dir) + ")":       "app_not_allowed",
		filepath.Join(user, "src", "deskhand", "config.yaml"): "pass",
	} {
		typed, opened := p.judge(Action{Reach: known, Verb: Type, App: App{Title: title}}), p.judge(Action{Reach: known, Verb: Launch, Detail: title})
		if typed.String() != want || opened.String() != want {
			t.Errorf("%s: typing %v, opening %v", title, typed, opened)
		}
	}
}

func TestTheHostEndsBelowTheDesktopSession(t *testing.T) {
	for _, root := range []string{"gnome-shell", "systemd", "plasmashell", "gnome-session-b", "Explorer.EXE", "launchd"} {
		table := map[int]process{5: {"node", 4}, 4: {"bash", 3}, 3: {"kitty", 2}, 2: {root, 9}, 9: {"other", 1}}
		got := ancestors(5, func(pid int) (process, bool) { p, ok := table[pid]; return p, ok })
		if !slices.Equal(got, []int{5, 4, 3}) {
			t.Errorf("under %s: got %v", root, got)
		}
	}
	if self, ok := processTable()(os.Getpid()); !ok || self.parent != os.Getppid() || !strings.HasPrefix(self.name, "safety") {
		t.Errorf("the system says that this process is %+v, %t", self, ok)
	}
}

func TestNoDecorationHidesADangerousPhrase(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var label strings.Builder
		for _, r := range rapid.SampledFrom(strings.Split(nineteen+"|delete|empty trash|move to bin|place order|send money|sign out|shut down|publish|authorize", "|")).Draw(t, "phrase") {
			forms := []string{string(r), strings.ToUpper(string(r)), "&" + string(r), "_" + string(r), string(r) + "\u200b"}
			if r > unicode.MaxASCII {
				forms = append(forms, string(r)+" ")
			} else if r != ' ' {
				forms = append(forms, string(r-'a'+'ａ'))
			}
			label.WriteString(rapid.SampledFrom(forms).Draw(t, "form"))
		}
		label.WriteString(rapid.SampledFrom([]string{"", "…", "...", "(_X)", "!", " (3)"}).Draw(t, "ending"))
		if v := (policy{Settings: config.Defaults()}).judge(clickOn("button", label.String())); len(v.asks) == 0 {
			t.Fatalf("%q passed", label.String())
		}
	})
}
