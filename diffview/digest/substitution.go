package digest

import (
	"slices"
	"strconv"
	"strings"

	"sayso/diffview/diff"
)

// A row must say all that it does, so it has at most maxSteps substitutions, with maxSide bytes on either side.
const (
	maxSteps = 3
	maxSide  = 80
)

// substitution replaces every occurrence of some whole tokens in a line. Or it replaces the line's end.
type substitution struct{ from, to string }

var endNames = map[string]string{"\n": "LF", "\r\n": "CRLF", "\r": "CR"}

func (s substitution) String() string {
	if endNames[s.from] != "" {
		return "line ends " + endNames[s.from] + " → " + endNames[s.to]
	}
	return display(s.from) + " → " + display(s.to)
}

// display quotes text whose edges would not be plain, or which could pass for the row's own words.
func display(text string) string {
	quoted := strconv.Quote(text)
	if strings.TrimSpace(text) != text || strings.ContainsAny(text, "→·") || text[0] == '"' && len(text) > 1 ||
		strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return quoted
	}
	return text
}

// isBoundary reports whether a token ends at text[at]. A token is a word, a number with its dots,
// a run of operators or of spaces, or any other one character.
func isBoundary(text string, at int) bool {
	if at == 0 || at == len(text) {
		return true
	}
	inNumber := func(dot int) bool {
		return text[dot] == '.' && dot > 0 && dot+1 < len(text) && isDigit(text[dot-1]) && isDigit(text[dot+1])
	}
	a, b := text[at-1], text[at]
	joined := isWord(a) && isWord(b) || isSpace(a) && isSpace(b) || isOperator(a) && isOperator(b) || inNumber(at-1) || inNumber(at)
	return !joined
}

// nextBoundary returns the nearest boundary past at, in the direction +1 or -1, or the edge of the text.
func nextBoundary(text string, at, direction int) int {
	for at+direction >= 0 && at+direction <= len(text) {
		if at += direction; isBoundary(text, at) {
			break
		}
	}
	return at
}

// indexTokens returns where tokens first stand whole in text, from start on, or -1.
func indexTokens(text, tokens string, start int) int {
	for {
		found := strings.Index(text[start:], tokens)
		if found < 0 {
			return -1
		}
		if at := start + found; isBoundary(text, at) && isBoundary(text, at+len(tokens)) {
			return at
		}
		start += found + 1
	}
}

func hasTokens(text, tokens string) bool { return indexTokens(text, tokens, 0) >= 0 }

func (s substitution) occursIn(line diff.Line) bool {
	return line.End == s.from || hasTokens(line.Text, s.from)
}

// apply returns the line with the substitution made, and in how many places.
func (s substitution) apply(line diff.Line) (result diff.Line, places int) {
	if line.End == s.from {
		return diff.Line{Text: line.Text, End: s.to}, 1
	}
	var out strings.Builder
	done := 0
	for at := indexTokens(line.Text, s.from, 0); at >= 0; at = indexTokens(line.Text, s.from, done) {
		out.WriteString(line.Text[done:at])
		out.WriteString(s.to)
		done = at + len(s.from)
		places++
	}
	return diff.Line{Text: out.String() + line.Text[done:], End: line.End}, places
}

// spanSwaps returns substitutions of all that lies between the common start and end of two lines.
func spanSwaps(before, after string) []substitution {
	before, after = strings.Trim(before, " \t"), strings.Trim(after, " \t")
	start, tail := commonEnds(before, after)
	// between takes what differs, with more of the common text on its left and right.
	between := func(left, right int) substitution {
		return substitution{before[start-left : len(before)-tail+right], after[start-left : len(after)-tail+right]}
	}
	var all []substitution
	if middle := between(0, 0); isBlank(middle.from) || isBlank(middle.to) {
		// An insertion or a removal is told by what it stands beside.
		left := start
		for left > 0 && start-left <= maxSide && letters(before[left:start]) == 0 {
			left = nextBoundary(before, left, -1)
		}
		end := len(before) - tail
		all = append(all, between(start-left, 0), between(0, nextBoundary(before, end, +1)-end))
	} else {
		all = append(all, substitution{strings.Trim(middle.from, " \t"), strings.Trim(middle.to, " \t")})
	}
	return slices.DeleteFunc(all, func(s substitution) bool { return !s.fitsRow() })
}

func (s substitution) fitsRow() bool {
	return !isBlank(s.from) && !isBlank(s.to) && len(s.from) <= maxSide && len(s.to) <= maxSide && !sameButForSpace(s.from, s.to)
}

// tokenSwaps compares two lines token for token, whatever the space between them, and returns each way in which they
// differ. It returns nothing if there are several and one is not of a name: that is a change of logic, not a rename.
func tokenSwaps(before, after string) []substitution {
	var swaps []substitution
	next := func(text *string) string {
		rest := strings.TrimLeft(*text, " \t")
		size := nextBoundary(rest, 0, +1)
		*text = rest[size:]
		return rest[:size]
	}
	for before != "" || after != "" {
		if s := (substitution{next(&before), next(&after)}); s.from != s.to && !slices.Contains(swaps, s) {
			if swaps = append(swaps, s); !s.fitsRow() || len(swaps) > maxSteps {
				return nil
			}
		}
	}
	isName := func(token string) bool { return isWord(token[0]) && !isDigit(token[0]) }
	if len(swaps) > 1 && slices.ContainsFunc(swaps, func(s substitution) bool { return !isName(s.from) || !isName(s.to) }) {
		return nil
	}
	return swaps
}

// commonEnds returns the bytes of whole tokens with which two lines both start, and both end.
func commonEnds(a, b string) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for !isBoundary(a, head) || !isBoundary(b, head) {
		head--
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for !isBoundary(a, len(a)-tail) || !isBoundary(b, len(b)-tail) {
		tail--
	}
	return head, tail
}

func sameButForSpace(a, b string) bool {
	for {
		a, b = a[len(indentOf(a)):], b[len(indentOf(b)):]
		if a == "" || b == "" || a[0] != b[0] {
			return a == b
		}
		a, b = a[1:], b[1:]
	}
}
