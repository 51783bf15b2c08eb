package search

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxLiterals bounds a set of literals, as each may cost a pass over the text.
const maxLiterals = 32

// literals is a set of strings of which every match of an expression holds one. Nil promises nothing.
type literals []string

// analysis works out required literals. If any part of the pattern ignores case, they all do, for ASCII.
type analysis struct{ fold bool }

// required returns the literals of re, and whether they are all that it can match.
func (a *analysis) required(re *syntax.Regexp) (set literals, exact bool) {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return literals{""}, true
	case syntax.OpLiteral:
		fold := re.Flags&syntax.FoldCase != 0
		a.fold = a.fold || fold
		return sequence(len(re.Rune), func(i int) (literals, bool) { return forms(re.Rune[i], fold) })
	case syntax.OpCapture:
		return a.required(re.Sub[0])
	case syntax.OpPlus:
		set, _ = a.required(re.Sub[0])
		return set, false
	case syntax.OpConcat:
		return sequence(len(re.Sub), func(i int) (literals, bool) { return a.required(re.Sub[i]) })
	case syntax.OpAlternate:
		return a.union(re.Sub)
	case syntax.OpCharClass:
		return members(re.Rune)
	}
	return nil, false
}

// forms returns the ways to write one character of a literal, leaving ASCII's two cases to the scanner.
func forms(r rune, fold bool) (literals, bool) {
	if r == utf8.RuneError {
		return nil, false // It also matches any stray byte.
	}
	set := literals{string(r)}
	for other := unicode.SimpleFold(r); fold && r >= utf8.RuneSelf && other != r; other = unicode.SimpleFold(other) {
		set = append(set, string(other))
	}
	return set, true
}

// members lists a small class, which is what the parser makes of alternatives that differ in one character.
func members(ranges []rune) (set literals, exact bool) {
	for i := 0; i < len(ranges); i += 2 {
		for r := ranges[i]; r <= ranges[i+1]; r++ {
			if len(set) == 4 || r == utf8.RuneError {
				return nil, false
			}
			set = append(set, string(r))
		}
	}
	return set, set != nil
}

func (a *analysis) union(alternatives []*syntax.Regexp) (set literals, exact bool) {
	exact = true
	for _, re := range alternatives {
		more, moreExact := a.required(re)
		if set, exact = append(set, more...), exact && moreExact; more == nil || len(set) > maxLiterals {
			return nil, false
		}
	}
	return set, exact
}

// sequence multiplies out each run of exact parts, and picks the best of those and of the other parts.
func sequence(n int, part func(int) (literals, bool)) (best literals, exact bool) {
	run, exact := literals{""}, true
	for i := range n {
		set, setExact := part(i)
		if setExact && len(run)*len(set) <= maxLiterals {
			run = product(run, set)
			continue
		}
		best, run, exact = better(best, run), literals{""}, false
		if setExact {
			run = set
		} else {
			best = better(best, set)
		}
	}
	return better(run, best), exact
}

func product(heads, tails literals) (set literals) {
	for _, head := range heads {
		for _, tail := range tails {
			set = append(set, head+tail)
		}
	}
	return set
}

func better(a, b literals) literals {
	if a == nil || b != nil && b.commonness() < a.commonness() {
		return b
	}
	return a
}

// commonness estimates how often the set turns up. Bytes count for less than they would if they were independent, as words are not random.
func (set literals) commonness() (sum float64) {
	for _, literal := range set {
		chance := 1.0
		for i := range len(literal) {
			chance *= 0.2 + 0.6*frequency(literal[i])
		}
		sum += chance
	}
	return sum
}

// folded returns the set in lower case. Unicode also folds the Kelvin sign to k and the long s to s,
// so any line with one of those is let through too.
func (set literals) folded() (lower literals) {
	for _, literal := range set {
		data := []byte(literal)
		for i, b := range data {
			data[i] = toLower(b)
		}
		lower = append(lower, string(data))
	}
	all := strings.Join(lower, "")
	if strings.Contains(all, "k") {
		lower = append(lower, "\u212a")
	}
	if strings.Contains(all, "s") {
		lower = append(lower, "\u017f")
	}
	slices.Sort(lower)
	return slices.Compact(lower)
}
