package config

// Kind is a consequence that cannot be taken back. The guards ask about each by default.
type Kind string

// The kinds.
const (
	// Destroy deletes, discards or overwrites.
	Destroy Kind = "destroy"
	// Pay spends money or commits to something, as booking and signing do.
	Pay Kind = "pay"
	// Send lets something out to other people: a message, a post, a merge, a release.
	Send Kind = "send"
	// Grant gives an app or a person access.
	Grant Kind = "grant"
	// EndSession signs out, shuts down or restarts.
	EndSession Kind = "endSession"
	// Reveal shows, copies or exports a secret.
	Reveal Kind = "reveal"
	// Run runs a command.
	Run Kind = "run"
)
