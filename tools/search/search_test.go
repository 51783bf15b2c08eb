package search

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func found(t *testing.T, pattern *Pattern, text string, around int) []Line {
	t.Helper()
	s := &scanner{query: &Query{Pattern: pattern, Before: around, After: around}}
	lines, _, err := s.scan(t.Context(), strings.NewReader(text), func() string { return "" })
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

// plainly searches without blocks or a prefilter.
func plainly(re *regexp.Regexp, text string, around int) (lines []Line) {
	var all []Line
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		all = append(all, Line{Number: len(all) + 1, Text: line, Match: re.MatchString(line)})
	}
	for i, line := range all {
		if slices.ContainsFunc(all[max(0, i-around):min(len(all), i+around+1)], func(l Line) bool { return l.Match }) {
			lines = append(lines, line)
		}
	}
	return lines
}

func random(r *rand.Rand, n int, parts ...string) string {
	var out strings.Builder
	for range n {
		out.WriteString(parts[r.IntN(len(parts))])
	}
	return out.String()
}

func TestPrefilterLosesNoLine(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	text := random(r, 1500, "a", "A", "b", "k", "K", "\u212a", "s", "ſ", "é", "É", "\xff", " ", "\n")
	for range 3000 {
		expression := random(r, 1+r.IntN(6), "a", "B", "k", "S", "é", "ſ", "\u212a", "\ufffd", "|", "(", ")", "(?i)", "(?i:ks)", "(a|bk)",
			"*", "+", "?", "{2}", ".", "[ab]", "[^a]", "[Kk]", "^", "$", `\b`, `\n`, " ")
		pattern, err := Compile(expression, r.IntN(3) == 0)
		if err != nil {
			continue
		}
		if got, want := found(t, pattern, text, 0), plainly(pattern.re, text, 0); !slices.Equal(got, want) {
			t.Fatalf("%+q finds %d lines, want %d", pattern.re, len(got), len(want))
		}
	}
}

func TestNumbersAndContextAcrossBlocks(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	pattern, _ := Compile("hit", false)
	for around := range 8 {
		text := random(r, 2000, "hit", "\n", "\n", "\n", "\n", "\n", "\n", "\n"+strings.Repeat("x", 1900)+"\n")
		if !slices.Equal(found(t, pattern, text, around), plainly(pattern.re, text, around)) {
			t.Errorf("wrong lines with a context of %d", around)
		}
	}
}

func TestUsualPatternsHaveAPrefilter(t *testing.T) {
	for _, expression := range []string{"word", "(?i)привет", "foo|far|bar", `func \(\w+ \*Reader\)`, `\bx{3}\d+`} {
		if pattern, _ := Compile(expression, false); pattern.filter == nil {
			t.Errorf("%s has none", expression)
		}
	}
}
