package phrase_test

import (
	"testing"

	"sayso/diffview/diff/phrase"
)

func TestPhrases(t *testing.T) {
	for want, got := range map[string]string{
		"1 step":          phrase.Count(1, "step"),
		"0 steps":         phrase.Count(0, "step"),
		"2 matches":       phrase.Count(2, "match"),
		"2 entries":       phrase.Count(2, "entry"),
		"a, b":            phrase.List([]string{"a", "b"}, 2),
		"a, b and 1 more": phrase.List([]string{"a", "b", "c"}, 2),
		"日":               phrase.Head("日本", 5),
		"日本":              phrase.Head("日本", 6),
		"":                phrase.Head("日本", 2),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
