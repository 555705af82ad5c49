// Package config reads, watches and edits the settings file, and says where deskhand keeps its files.
package config

// Settings is the whole settings file. Treat a value as read-only: its lists are shared.
//
// Parse checks a field by its tags: min and max for a number, enum (comma-separated) for a
// word, and glob for tool names. Text is trimmed unless tagged verbatim. A section with a
// method "validate() error" is then checked as a whole.
type Settings struct {
	ComputerUse ComputerUse `yaml:"computerUse" json:"computerUse"`
	ToolGuard   ToolGuard   `yaml:"toolGuard" json:"toolGuard"`
	PythonOnly  PythonOnly  `yaml:"pythonOnly" json:"pythonOnly"`
	Vision      Vision      `yaml:"vision" json:"vision"`
	Attention   Attention   `yaml:"attention" json:"attention"`
	Traces      Traces      `yaml:"traces" json:"traces"`
}

// ComputerUse governs the desktop tools.
type ComputerUse struct {
	TTLMs           int      `yaml:"ttlMs" json:"ttlMs" min:"1" max:"3600000"`
	MaxElements     int      `yaml:"maxElements" json:"maxElements" min:"1" max:"5000"`
	AllowedApps     []string `yaml:"allowedApps" json:"allowedApps"`
	DeniedApps      []string `yaml:"deniedApps" json:"deniedApps"`
	Approvals       Policy   `yaml:"approvals" json:"approvals" enum:"ask,deny,allow"`
	UnverifiedInput Policy   `yaml:"unverifiedInput" json:"unverifiedInput" enum:"allow,ask,deny"`
	// Kinds overrides Approvals for a kind, and Rules override that in an app or on a site.
	Kinds Kinds  `yaml:"kinds" json:"kinds"`
	Rules []Rule `yaml:"rules" json:"rules"`
	// AllowPasswordManagers opens their apps and pages to the agent.
	AllowPasswordManagers bool `yaml:"allowPasswordManagers" json:"allowPasswordManagers"`
	// DangerousWords and DangerousKeys add to the built-in lists.
	DangerousWords []string `yaml:"dangerousWords" json:"dangerousWords"`
	DangerousKeys  []Chord  `yaml:"dangerousKeys" json:"dangerousKeys"`
	// SafeControls gives, for an app or for "*", the labels and chords that need no approval there.
	SafeControls map[string][]string `yaml:"safeControls" json:"safeControls"`
	Motion       Motion              `yaml:"motion" json:"motion" enum:"human,instant"`
	NativeImage  NativeImage         `yaml:"nativeImage" json:"nativeImage" enum:"auto,full,compact"`
	ImagePixels  int                 `yaml:"imagePixels" json:"imagePixels" min:"10000" max:"4000000"`
	CursorTheme  CursorTheme         `yaml:"cursorTheme" json:"cursorTheme" enum:"rainbow,off"`
	Apps         map[string][]string `yaml:"apps" json:"apps" verbatim:"true"`
}

func (c ComputerUse) validate() error {
	for name, argv := range c.Apps {
		if len(argv) == 0 || argv[0] == "" {
			return badValue("apps."+name, "", "apps.%s has no command; write it as [program, argument]", name)
		}
	}
	return nil
}

// Policy is what a doubtful action gets.
type Policy string

// The policies.
const (
	Allow Policy = "allow"
	Ask   Policy = "ask"
	Deny  Policy = "deny"
	// Default is for a kind that has no policy of its own.
	Default Policy = "default"
)

// Motion is how the pointer travels.
type Motion string

// The motions.
const (
	HumanMotion   Motion = "human"
	InstantMotion Motion = "instant"
)

// NativeImage chooses the pixel budget of images.
type NativeImage string

// The image budgets.
const (
	AutoImage    NativeImage = "auto"
	FullImage    NativeImage = "full"
	CompactImage NativeImage = "compact"
)

// CursorTheme is the look of the agent's cursor.
type CursorTheme string

// The cursor themes.
const (
	RainbowCursor CursorTheme = "rainbow"
	NoCursor      CursorTheme = "off"
)

// ToolGuard hides and refuses tools, ours and the host's.
type ToolGuard struct {
	DenyTools []string `yaml:"denyTools" json:"denyTools" glob:"true"`
}

// PythonOnly steers the agent from shells to Python.
type PythonOnly struct {
	Enabled      bool     `yaml:"enabled" json:"enabled"`
	BlockedTools []string `yaml:"blockedTools" json:"blockedTools" glob:"true"`
	ProvideTool  bool     `yaml:"provideTool" json:"provideTool"`
}

// Defaults are the settings in force when there is no file.
func Defaults() Settings {
	return Settings{
		ComputerUse: ComputerUse{
			TTLMs:           30000,
			MaxElements:     500,
			Approvals:       Ask,
			UnverifiedInput: Allow,
			Kinds:           Kinds{Default, Default, Default, Default, Default, Default, Default},
			Motion:          HumanMotion,
			NativeImage:     AutoImage,
			ImagePixels:     640000,
			CursorTheme:     RainbowCursor,
		},
		PythonOnly: PythonOnly{BlockedTools: []string{
			"bash", "Bash", "pwsh", "PowerShell",
			"terminal_open", "terminal_send", "terminal_read", "terminal_signal", "terminal_close", "terminal_list",
			"Shell", "run_in_terminal",
		}},
		Vision:    defaultVision(),
		Attention: defaultAttention(),
		Traces:    defaultTraces(),
	}
}
