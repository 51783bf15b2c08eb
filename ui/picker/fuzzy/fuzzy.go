// Package fuzzy ranks names and paths by how well a few typed letters match them.
//
// It stands in for the matcher of Bubbles' list, which knows nothing of paths: given a file's name,
// that put another file first one time in six, and took ten times as long.
package fuzzy

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"sayso/diffview/paint"
)

// Scores of one word of a query. Any run of letters beats any scattering of them.
const (
	scoreWhole     = 900 // the whole text
	scoreName      = 800 // the last part of a path, with or without its extension
	scoreNameStart = 700
	scoreWordStart = 500
	scoreInside    = 300
	scoreScattered = 100 // less for each gap, down to 1
	bonusInName    = 100 // the match ends in the last part of a path
)

// Index is a list made ready for searching. It is not safe for concurrent use.
type Index struct {
	folded []string

	// A longer query can match only what the last one did.
	query   string
	matched []int
}

// New indexes texts. Their order breaks ties.
func New(texts []string) *Index {
	x := &Index{folded: make([]string, len(texts))}
	for i, text := range texts {
		x.folded[i] = fold(text)
	}
	return x
}

// Rank returns the indexes of the best texts, best first and at most limit of
// them. A text matches if it holds the letters of each word of the query in
// order, in either case.
func (x *Index) Rank(query string, limit int) []int {
	query = fold(query)
	if x.matched == nil || !strings.HasPrefix(query, x.query) {
		x.matched = make([]int, len(x.folded))
		for i := range x.matched {
			x.matched[i] = i
		}
	}
	words := strings.Fields(query)
	var best, scores []int
	kept := x.matched[:0]
	for _, i := range x.matched {
		total, ok := scoreAll(words, x.folded[i])
		if !ok {
			continue
		}
		kept = append(kept, i)
		if len(best) == limit && (limit == 0 || total <= scores[limit-1]) {
			continue
		}
		place := sort.Search(len(scores), func(j int) bool { return scores[j] < total })
		count := min(len(best)+1, limit)
		best, scores = slices.Insert(best, place, i)[:count], slices.Insert(scores, place, total)[:count]
	}
	x.query, x.matched = query, kept
	return best
}

// Highlight returns text, made safe to draw, with the letters that match the query in the style hit.
func Highlight(query, text string, plain, hit paint.Style) paint.Line {
	text = paint.OneLine(text)
	folded, found := fold(text), make([]bool, len(text))
	for word := range strings.FieldsSeq(fold(query)) {
		score(word, folded, func(start, end int) {
			for i := start; i < end; i++ {
				found[i] = true
			}
		})
	}
	var line paint.Line
	for start, end := 0, 0; start < len(text); start = end {
		for end < len(text) && found[end] == found[start] {
			end++
		}
		span := paint.Span{Text: text[start:end], Style: plain}
		if found[start] {
			span.Style = hit
		}
		line = append(line, span)
	}
	return line
}

// fold lowers the case, except where that would move the offsets of what follows.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); utf8.RuneLen(lower) == utf8.RuneLen(r) {
			return lower
		}
		return r
	}, s)
}

func scoreAll(words []string, text string) (total int, ok bool) {
	for _, word := range words {
		points := score(word, text, func(int, int) {})
		if points == 0 {
			return 0, false
		}
		total += points
	}
	return total, true
}

// score returns 0 if word does not match, and otherwise tells mark the ranges that do.
func score(word, text string, mark func(start, end int)) int {
	if !holds(word, text) {
		return 0
	}
	name := strings.LastIndexByte(text, '/') + 1
	if points, at := bestRun(word, text, name); points > 0 {
		mark(at, at+len(word))
		return points
	}
	if holds(word, text[name:]) {
		return bonusInName + scatter(word, text, name, mark)
	}
	return scatter(word, text, 0, mark)
}

func holds(word, text string) bool {
	for _, r := range word {
		at := strings.IndexRune(text, r)
		if at < 0 {
			return false
		}
		text = text[at+utf8.RuneLen(r):]
	}
	return true
}

// bestRun finds the best place at which word stands in one piece.
func bestRun(word, text string, name int) (best, bestAt int) {
	for from := 0; ; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return best, bestAt
		}
		at += from
		end := at + len(word)
		points := scoreInside
		switch {
		case len(word) == len(text):
			return scoreWhole + bonusInName, 0
		case at == name && (end == len(text) || text[end] == '.'):
			points = scoreName
		case at == name:
			points = scoreNameStart
		case startsWord(text, at):
			points = scoreWordStart
		}
		if end > name {
			points += bonusInName
		}
		if points > best {
			best, bestAt = points, at
		}
		from = at + 1
	}
}

// scatter scores a word that text[from:] holds. A jump to the start of a word costs little.
func scatter(word, text string, from int, mark func(start, end int)) int {
	points := scoreScattered
	for _, r := range word {
		at := from + strings.IndexRune(text[from:], r)
		if at > from {
			points--
			if !startsWord(text, at) {
				points -= 4
			}
		}
		from = at + utf8.RuneLen(r)
		mark(at, from)
	}
	return max(points, 1)
}

func startsWord(text string, at int) bool {
	if at == 0 {
		return true
	}
	switch text[at-1] {
	case '/', ' ', '.', '_', '-', ':':
		return true
	}
	return false
}
