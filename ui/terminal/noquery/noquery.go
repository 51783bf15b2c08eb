// Package noquery keeps Bubble Tea from querying the terminal before main runs.
// That query stalls for five seconds on a terminal that does not answer, and
// swallows what was typed ahead on one that does. It is skipped if TERM is dumb.
//
// Go initialises the packages that are ready in the order of their import
// paths. This one needs only syscall and sorts before "time", which Bubble Tea
// needs, so it goes first. It must import nothing else.
package noquery

import "syscall"

var term, wasSet = syscall.Getenv("TERM")

func init() {
	_ = syscall.Setenv("TERM", "dumb") // fails only for a malformed name or value
}

// End puts TERM back as it was.
func End() {
	if wasSet {
		_ = syscall.Setenv("TERM", term)
	} else {
		_ = syscall.Unsetenv("TERM")
	}
}
