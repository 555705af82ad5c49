//go:build !windows

package safety

func findConsoles() consoles { return consoles{} }
