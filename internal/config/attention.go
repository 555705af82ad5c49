package config

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files
)

// Attention governs when the owner is called.
type Attention struct {
	// NotificationLevel is the lowest level that calls the owner.
	NotificationLevel       string     `yaml:"notificationLevel" json:"notificationLevel" enum:"C1,C2,C3"`
	MaxInterruptsPerHour    int        `yaml:"maxInterruptsPerHour" json:"maxInterruptsPerHour" min:"0" max:"10"`
	DedupeWindowMinutes     int        `yaml:"dedupeWindowMinutes" json:"dedupeWindowMinutes" min:"0" max:"120"`
	BundleWindowSeconds     int        `yaml:"bundleWindowSeconds" json:"bundleWindowSeconds" min:"0" max:"900"`
	LongRunThresholdMinutes int        `yaml:"longRunThresholdMinutes" json:"longRunThresholdMinutes" min:"1" max:"120"`
	HealthPollSeconds       int        `yaml:"healthPollSeconds" json:"healthPollSeconds" min:"5" max:"300"`
	MaxInboxItems           int        `yaml:"maxInboxItems" json:"maxInboxItems" min:"50" max:"5000"`
	SubagentPressure        string     `yaml:"subagentPressure" json:"subagentPressure" enum:"relaxed,standard,strict"`
	QuietHours              QuietHours `yaml:"quietHours" json:"quietHours"`
	// SuppressedReasons make no item while they are C1.
	SuppressedReasons []string `yaml:"suppressedReasons" json:"suppressedReasons"`
	// OpenOnCritical lets the console's page open a new C3 item by itself.
	OpenOnCritical bool `yaml:"openOnCritical" json:"openOnCritical"`
	// PrivacySafeSummary keeps tool names out of notifications and webhooks.
	PrivacySafeSummary   bool   `yaml:"privacySafeSummary" json:"privacySafeSummary"`
	DesktopNotifications bool   `yaml:"desktopNotifications" json:"desktopNotifications"`
	WebhookURL           string `yaml:"webhookUrl" json:"webhookUrl"`
	// ProvideTools lists the deepcanary_* tools.
	ProvideTools bool `yaml:"provideTools" json:"provideTools"`
}

// QuietHours is the part of each day in which only a C3 calls the owner.
type QuietHours struct {
	Enabled bool   `yaml:"enabled" json:"enabled"`
	Start   string `yaml:"start" json:"start"`
	End     string `yaml:"end" json:"end"`
	// TimeZone is an IANA name. Empty is this machine's zone.
	TimeZone string `yaml:"timeZone" json:"timeZone"`
}

func defaultAttention() Attention {
	return Attention{
		NotificationLevel:       "C2",
		MaxInterruptsPerHour:    3,
		DedupeWindowMinutes:     10,
		BundleWindowSeconds:     60,
		LongRunThresholdMinutes: 5,
		HealthPollSeconds:       15,
		MaxInboxItems:           500,
		SubagentPressure:        "standard",
		QuietHours:              QuietHours{Start: "22:00", End: "08:00"},
		PrivacySafeSummary:      true,
		DesktopNotifications:    true,
		ProvideTools:            true,
	}
}

func (a Attention) validate() error {
	suppressible := []string{"TASK_COMPLETED", "TASK_ABORTED", "COMPACTION_OCCURRED", "SUBAGENT_PRESSURE"}
	for _, reason := range a.SuppressedReasons {
		if !slices.Contains(suppressible, reason) {
			return badValue("suppressedReasons", reason, "suppressedReasons cannot hold %.40q; it takes %s", reason, strings.Join(suppressible, ", "))
		}
	}
	if a.WebhookURL != "" {
		// The address often holds a key, so the message does not repeat it.
		if u, err := url.Parse(a.WebhookURL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return badValue("webhookUrl", "", "webhookUrl must be a whole address that starts with http:// or https://")
		}
	}
	_, err := a.QuietHours.Covers(time.Time{})
	return err
}

// Covers reports whether t is quiet. The start is included and the end is not; when they are
// equal, the whole day is quiet.
func (q QuietHours) Covers(t time.Time) (bool, error) {
	start, startErr := minuteOfDay("start", q.Start)
	end, endErr := minuteOfDay("end", q.End)
	if err := cmp.Or(startErr, endErr); err != nil {
		return false, err
	}
	zone := time.Local
	if q.TimeZone != "" {
		var err error
		if zone, err = time.LoadLocation(q.TimeZone); err != nil {
			return false, badValue("quietHours.timeZone", q.TimeZone, "quietHours.timeZone %.60q is not known; use a name such as Asia/Shanghai, or leave it out", q.TimeZone)
		}
	}
	if !q.Enabled {
		return false, nil
	}
	hour, minute, _ := t.In(zone).Clock()
	now := hour*60 + minute
	if start < end {
		return start <= now && now < end, nil
	}
	return now >= start || now < end, nil
}

func minuteOfDay(key, clock string) (int, error) {
	t, err := time.Parse("15:04", clock)
	if err != nil {
		return 0, badValue("quietHours."+key, clock, "quietHours.%s must be a time such as 22:00, not %.20q", key, clock)
	}
	return t.Hour()*60 + t.Minute(), nil
}
