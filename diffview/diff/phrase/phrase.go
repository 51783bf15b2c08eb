// Package phrase words counts and lists, and shortens text. It lies here so that the tools, the agent and the screen may all import it.
package phrase

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Count words a number of things, given their singular, such as "1 step" or "3 entries".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"):
		noun += "es"
	case strings.HasSuffix(noun, "y"):
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// List joins the first few names and counts the rest, as in "a, b and 3 more".
func List(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Head returns at most n bytes from the start of s, without splitting a character.
func Head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for least := max(n-utf8.UTFMax, 0); n > least && !utf8.RuneStart(s[n]); {
		n--
	}
	return s[:n]
}
