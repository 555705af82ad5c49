package config

// Vision governs OCR and the observers that describe images.
type Vision struct{}

func defaultVision() Vision { return Vision{} }
