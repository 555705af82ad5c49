package config

import "path/filepath"

// Traces governs the record of what agents did.
type Traces struct {
	Enabled  bool `yaml:"enabled" json:"enabled"`
	Pictures bool `yaml:"pictures" json:"pictures"`
	// MaxMB and MaxDays bound all traces together. The oldest go first.
	MaxMB   int `yaml:"maxMB" json:"maxMB" min:"1" max:"100000"`
	MaxDays int `yaml:"maxDays" json:"maxDays" min:"1" max:"3650"`
}

// That is some five thousand steps with their pictures, and a week covers a weekend away.
func defaultTraces() Traces { return Traces{Enabled: true, Pictures: true, MaxMB: 200, MaxDays: 7} }

// TracesDir is the folder of the traces.
func (h Home) TracesDir() string { return filepath.Join(h.StateDir, "traces") }
