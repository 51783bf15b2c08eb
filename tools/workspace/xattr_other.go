//go:build unix && !linux && !darwin

package workspace

// copyAttributes has no portable calls to use on the remaining systems.
func copyAttributes(_, _ string) error { return nil }
