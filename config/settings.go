// Package config reads, watches and edits the settings file, and says where deskhand keeps its files.
package config

// Settings is the whole settings file. Treat a value as read-only: its lists are shared.
type Settings struct {
	ComputerUse ComputerUse `yaml:"computerUse" json:"computerUse"`
	ToolGuard   ToolGuard   `yaml:"toolGuard" json:"toolGuard"`
	PythonOnly  PythonOnly  `yaml:"pythonOnly" json:"pythonOnly"`
	Vision      Vision      `yaml:"vision" json:"vision"`
	Attention   Attention   `yaml:"attention" json:"attention"`
}

// ComputerUse governs the desktop tools.
type ComputerUse struct {
	TTLMs           int                 `yaml:"ttlMs" json:"ttlMs"`
	MaxElements     int                 `yaml:"maxElements" json:"maxElements"`
	AllowedApps     []string            `yaml:"allowedApps" json:"allowedApps"`
	DeniedApps      []string            `yaml:"deniedApps" json:"deniedApps"`
	Approvals       Policy              `yaml:"approvals" json:"approvals"`
	UnverifiedInput Policy              `yaml:"unverifiedInput" json:"unverifiedInput"`
	Motion          Motion              `yaml:"motion" json:"motion"`
	NativeImage     NativeImage         `yaml:"nativeImage" json:"nativeImage"`
	ImagePixels     int                 `yaml:"imagePixels" json:"imagePixels"`
	CursorTheme     CursorTheme         `yaml:"cursorTheme" json:"cursorTheme"`
	Apps            map[string][]string `yaml:"apps" json:"apps"`
}

// Policy is what a doubtful action gets.
type Policy string

// The policies.
const (
	Allow Policy = "allow"
	Ask   Policy = "ask"
	Deny  Policy = "deny"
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
	DenyTools []string `yaml:"denyTools" json:"denyTools"`
}

// PythonOnly steers the agent from shells to Python.
type PythonOnly struct {
	Enabled      bool     `yaml:"enabled" json:"enabled"`
	BlockedTools []string `yaml:"blockedTools" json:"blockedTools"`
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
			Motion:          HumanMotion,
			NativeImage:     AutoImage,
			ImagePixels:     640000,
			CursorTheme:     RainbowCursor,
		},
		PythonOnly: PythonOnly{BlockedTools: []string{
			"bash", "Bash", "pwsh", "PowerShell",
			"terminal_open", "terminal_send", "terminal_read", "terminal_signal", "terminal_close", "terminal_list",
		}},
		Vision:    defaultVision(),
		Attention: defaultAttention(),
	}
}
