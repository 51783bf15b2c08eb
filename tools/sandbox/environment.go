package sandbox

import (
	"path/filepath"
	"slices"
	"strings"
)

// environment is a command's variables, as NAME=value.
type environment []string

func (e *environment) getenv(name string) string {
	for _, entry := range slices.Backward(*e) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// setenv appends, as the last of several entries with one name is the one that exec.Cmd keeps.
func (e *environment) setenv(name, value string) { *e = append(*e, name+"="+value) }

// expand resolves a leading ~ or $VARIABLE by the command's environment. It returns "" if that is not set to a path.
func (e *environment) expand(pattern string) string {
	first, rest, _ := strings.Cut(pattern, "/")
	if first == "~" {
		first = "$HOME"
	}
	variable, ok := strings.CutPrefix(first, "$")
	if !ok {
		return pattern
	}
	if value := e.getenv(variable); filepath.IsAbs(value) {
		return filepath.Join(value, rest)
	}
	return ""
}
