//go:build unix && !linux

package group

func processGroups(session int) []int { return leadingGroup(session) }
