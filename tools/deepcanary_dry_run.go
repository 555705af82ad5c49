package tools

import (
	"cmp"
	"context"

	"deskhand/attention"
	"deskhand/internal/config"
)

type dryRunArgs struct {
	Kind            attention.Reason    `json:"kind" required:"true" help:"A reason code, such as TOOL_FAILURE_LOOP"`
	Authority       attention.Authority `json:"authority" required:"true" enum:"host,runtime,derived,heuristic"`
	SeverityHint    int                 `json:"severityHint" min:"0" max:"3" help:"0-3; 3 is blocked"`
	Healthy         bool                `json:"healthy"`
	UserViewing     bool                `json:"userViewing"`
	Threshold       int                 `json:"threshold" min:"0"`
	FailureCount    int                 `json:"failureCount" min:"0"`
	ActiveSubagents int                 `json:"activeSubagents" min:"0"`
	IdleMs          int                 `json:"idleMs" min:"0"`
	Candidate       candidateArgs       `json:"candidate"`
}

type candidateArgs struct {
	NotificationLevel string `json:"notificationLevel" enum:"C1,C2,C3"`
	QuietHours        *struct {
		Enabled *bool  `json:"enabled"`
		Start   string `json:"start" help:"HH:MM"`
		End     string `json:"end"`
	} `json:"quietHours"`
}

// over gives the settings in force with the candidate's changes.
func (c candidateArgs) over(settings config.Attention) config.Attention {
	settings.NotificationLevel = cmp.Or(c.NotificationLevel, settings.NotificationLevel)
	if given, quiet := c.QuietHours, &settings.QuietHours; given != nil {
		// To name quiet hours is to want them tried.
		quiet.Enabled = given.Enabled == nil || *given.Enabled
		quiet.Start, quiet.End = cmp.Or(given.Start, quiet.Start), cmp.Or(given.End, quiet.End)
	}
	return settings
}

func canaryDryRun(s *attention.Supervisor) Tool {
	return define(Tool{
		Name:        "deepcanary_dry_run",
		Description: "What a signal would get under current and candidate settings.",
		ReadOnly:    true,
	}, func(ctx context.Context, a dryRunArgs) (Result, error) {
		return jsonResult(s.DryRun(ctx, attention.Signal{
			Reason: a.Kind, Authority: a.Authority, SeverityHint: a.SeverityHint, Healthy: a.Healthy, UserViewing: a.UserViewing,
			Threshold: a.Threshold, FailureCount: a.FailureCount, ActiveSubagents: a.ActiveSubagents, IdleMs: a.IdleMs,
		}, a.Candidate.over(s.Settings())))
	})
}
