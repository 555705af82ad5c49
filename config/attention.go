package config

// Attention governs when the owner is called.
type Attention struct{}

func defaultAttention() Attention { return Attention{} }
