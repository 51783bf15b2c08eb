//go:build unix && !linux && !darwin

package workspace

// The remaining systems have no portable calls for extended attributes.

func copyAttributes(_, _ string) error             { return nil }
func setAttribute(_, _ string, _ []byte) error     { return nil }
func attributes(string) (map[string][]byte, error) { return nil, nil }
