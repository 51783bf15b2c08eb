//go:build !darwin

package mirror

func (d *destination) clone(_, _ string) bool { return false }
