package safety

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"deskhand/internal/config"
	"deskhand/internal/refusal"
)

func TestDenyTools(t *testing.T) {
	for _, c := range []struct{ entry, denied, allowed string }{
		{"bash", "bash", "Bash bashful mcp__box__bash"},
		{"mcp__github__*", "mcp__github__push mcp__github__a/b", "mcp__gitlab__push push"},
		{"*_delete", "mcp__db__row_delete", "delete"},
		{"job_[kl]*", "job_kill job_list", "job_output"},
		{"computer_drag", "computer_drag mcp__deskhand__computer_drag mcp__cu__computer_drag", "computer_click"},
		{"deepcanary_*", "deepcanary_mute mcp__deskhand__deepcanary_mute", "clipboard"},
		{"mcp__deskhand__clipboard", "clipboard mcp__deskhand__clipboard", "python"},
		{"mcp__deskhand__*", "clipboard mcp__deskhand__python", "bash mcp__other__python"},
		{"mcp__other__python", "mcp__other__python", "python"},
	} {
		s := config.Settings{ToolGuard: config.ToolGuard{DenyTools: []string{c.entry}}}
		for tool := range strings.FieldsSeq(c.denied) {
			if err := checkTool(s, tool); !refusal.Is(err, refusal.ToolDenied) || !strings.Contains(err.Error(), tool+" is denied") {
				t.Errorf("%s: %s got %v", c.entry, tool, err)
			}
		}
		for tool := range strings.FieldsSeq(c.allowed) {
			if err := checkTool(s, tool); err != nil {
				t.Errorf("%s: %v", c.entry, err)
			}
		}
	}
}

func TestCompiledRulesAgreeWithCheckTool(t *testing.T) {
	joined := func(parts ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 3), func(parts []string) string { return strings.Join(parts, "") })
	}
	parts := []string{"mcp__deskhand__", "mcp__a__", "mcp__", "python", "computer_", "click", "a", "_", ".", "/", "$"}
	entries, tools := joined(append([]string{"*", "*", "?", "[a-c]", "[^a]"}, parts...)...), joined(parts...)
	rapid.Check(t, func(t *rapid.T) {
		s := config.Defaults()
		s.ToolGuard.DenyTools = rapid.SliceOfN(entries, 1, 3).Draw(t, "denyTools")
		s.PythonOnly.Enabled = true
		g := New(config.Home{}, func() config.Settings { return s }, Options{})
		rules := g.Rules().Deny
		patterns := make([]*regexp.Regexp, len(rules))
		for i, rule := range rules {
			patterns[i] = regexp.MustCompile(rule.Pattern)
		}
		for _, tool := range append(rapid.SliceOfN(tools, 40, 40).Draw(t, "tools"), "bash") {
			var got, want string
			if i := slices.IndexFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(tool) }); i >= 0 {
				got = strings.ReplaceAll(rules[i].Message, ToolPlaceholder, tool)
			}
			if err := g.CheckTool(tool); err != nil {
				want = err.Error()
			}
			if got != want {
				t.Fatalf("%s: the rules say %q, CheckTool %q", tool, got, want)
			}
		}
	})
}

func TestPythonOnlyIsExplainedAndLifted(t *testing.T) {
	w := newWorld(t, "pythonOnly: {enabled: true, provideTool: true}")
	g := w.guard()
	rules, err := g.Rules(), g.CheckTool("Bash")
	wantCode(t, err, refusal.ToolDenied)
	must(t, g.CheckTool("grep"))
	for _, text := range []string{err.Error(), rules.Prompt, rules.Reminder} {
		if !strings.Contains(text, "mcp__deskhand__python") || !strings.Contains(text, "still allowed") || rules.Lifted != "" {
			t.Error(text, rules.Lifted)
		}
	}
	for settings, why := range map[string]string{"{enabled: false}": "switched it off", "{enabled: true, blockedTools: []}": "emptied"} {
		w.settings = parse(t, "pythonOnly: "+settings)
		must(t, g.CheckTool("Bash"))
		if rules := g.Rules(); rules.PythonOnly || rules.Prompt+rules.Reminder != "" || !strings.Contains(rules.Lifted, why) {
			t.Errorf("%s: %+v", settings, rules)
		}
	}
}

func TestStatusAgainstTheRoster(t *testing.T) {
	w, ctx := newWorld(t, "toolGuard: {denyTools: [clipboard, 'mcp__db__*', wirte]}\npythonOnly: {enabled: true}"), t.Context()
	g := w.guard()
	check := func(noPython bool, dead ...string) {
		t.Helper()
		if status, err := w.guard().Status(ctx); err != nil || !slices.Equal(status.DeadEntries, dead) || status.NoPython != noPython {
			t.Errorf("got %+v, %v", status, err)
		}
	}
	check(true, "mcp__db__*", "wirte")
	must(t, g.ReportTools(ctx, "dsh", []ToolInfo{{"mcp__db__query", " Runs SQL.\nMore."}, {"mcp__jupyter__run_python", strings.Repeat("长", 300)}}))
	check(false, "wirte")
	roster, err := g.Roster(ctx)
	if want := []RosterTool{
		{ToolInfo{"mcp__db__query", "Runs SQL."}, "dsh", true},
		{ToolInfo{"mcp__jupyter__run_python", strings.Repeat("长", maxDescription)}, "dsh", false},
	}; !slices.Equal(roster, want) {
		t.Errorf("got %v, %v", roster, err)
	}
	must(t, g.ReportTools(ctx, "dsh", nil))
	w.settings.PythonOnly.ProvideTool = true
	check(false, "mcp__db__*", "wirte")
}
