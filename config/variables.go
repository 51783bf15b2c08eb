package config

import (
	"fmt"
	"regexp"
	"strings"
)

// expander replaces ${NAME} and ${NAME:-default}, and keeps the first failure.
// Any other dollar sign is left alone, as arguments and keys may hold one.
type expander struct {
	getenv func(string) string
	err    error
}

var (
	validName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	reference = regexp.MustCompile(`\$\{[A-Za-z_]\w*(:-[^}]*)?\}`)
)

func (x *expander) text(s string) string { return reference.ReplaceAllStringFunc(s, x.value) }

func (x *expander) value(reference string) string {
	name, fallback, hasFallback := strings.Cut(reference[len("${"):len(reference)-1], ":-")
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
