package config

import (
	"fmt"
	"strings"
)

// expander replaces ${NAME} and ${NAME:-default}, and keeps the first failure.
// Any other dollar sign is left alone, as arguments and keys may hold one.
type expander struct {
	getenv func(string) string
	err    error
}

func (x *expander) text(s string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(s, "${")
		inside, after, closed := strings.Cut(rest, "}")
		if !closed {
			return out.String() + s
		}
		out.WriteString(before + x.value(inside))
		s = after
	}
}

func (x *expander) value(reference string) string {
	name, fallback, hasFallback := strings.Cut(reference, ":-")
	if !isVariableName(name) {
		return "${" + reference + "}"
	}
	if value := strings.TrimSpace(x.getenv(name)); value != "" {
		return value
	}
	if !hasFallback && x.err == nil {
		x.err = fmt.Errorf("the variable %s is not set: set it, or give a default as in ${%[1]s:-value}", name)
	}
	return fallback
}

func (x *expander) values(table map[string]string) map[string]string {
	if len(table) == 0 {
		return nil
	}
	expanded := make(map[string]string, len(table))
	for name, value := range table {
		expanded[name] = x.text(value)
	}
	return expanded
}

func isVariableName(name string) bool {
	for i, c := range name {
		if c != '_' && (c < 'A' || c > 'Z') && (c < 'a' || c > 'z') && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return name != ""
}
