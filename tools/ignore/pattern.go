package ignore

import (
	"bytes"
	"strings"
)

// pattern is one line of an ignore file.
type pattern struct {
	// last holds the bytes that a matching path can end with, which turns most paths away at once.
	last     byteSet
	segments []segment
	negated  bool
	dirOnly  bool
	// anchored patterns match the whole path below the ignore file's folder, the others any name.
	anchored bool
}

// segment is the part of a pattern between two slashes.
type segment struct {
	tokens []token
	// anyDepth marks "**", which stands for any number of whole names.
	anyDepth bool
}

// token matches one byte of its set or, as a star, any run of bytes.
type token struct {
	set  byteSet
	star bool
}

// parse reads an ignore file. Lines that can match nothing are dropped, as git drops them.
func parse(data []byte, fold bool) []pattern {
	var patterns []pattern
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\ufeff"))) {
		line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
		if p, ok := parseLine(string(line), fold); ok {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

func parseLine(line string, fold bool) (p pattern, ok bool) {
	if strings.HasPrefix(line, "#") {
		return p, false
	}
	line, p.negated = strings.CutPrefix(trimUnescapedSpaces(line), "!")
	line, p.dirOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	if line = strings.TrimPrefix(line, "/"); line == "" {
		return p, false
	}
	if p.segments, ok = parseSegments(line, fold); !ok {
		return p, false
	}
	end := p.segments[len(p.segments)-1]
	if len(end.tokens) == 0 {
		return p, false
	}
	p.last = end.tokens[len(end.tokens)-1].set
	if end.anyDepth {
		// A final "**" means what is inside a folder, not the folder itself: one name at least.
		p.segments = append(p.segments, segment{tokens: end.tokens})
	}
	return p, true
}

func trimUnescapedSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && len(trimmed) < len(line) {
		return line[:len(trimmed)+1]
	}
	return trimmed
}

func parseSegments(text string, fold bool) ([]segment, bool) {
	var segments []segment
	var tokens []token
	for text != "" {
		if strings.HasPrefix(text, "/") || strings.HasPrefix(text, `\/`) {
			segments, tokens = append(segments, newSegment(tokens)), nil
			_, text, _ = strings.Cut(text, "/")
			continue
		}
		t, rest, ok := parseToken(text, fold)
		if !ok {
			return nil, false
		}
		tokens, text = append(tokens, t), rest
	}
	return append(segments, newSegment(tokens)), true
}

func newSegment(tokens []token) segment {
	anyDepth := len(tokens) > 1
	for _, t := range tokens {
		anyDepth = anyDepth && t.star
	}
	return segment{tokens: tokens, anyDepth: anyDepth}
}

func parseToken(text string, fold bool) (t token, rest string, ok bool) {
	switch text[0] {
	case '*', '?':
		return token{set: byteSet{}.inverse(), star: text[0] == '*'}, text[1:], true
	case '[':
		t.set, rest, ok = parseClass(text[1:], fold)
		return t, rest, ok
	}
	b, rest, ok := unescape(text)
	t.set.add(b, b, fold)
	return t, rest, ok
}

func unescape(text string) (b byte, rest string, ok bool) {
	if text = strings.TrimPrefix(text, `\`); text == "" {
		return 0, "", false
	}
	return text[0], text[1:], true
}

// matches reports whether the pattern covers a path, given with its last name.
// It is the usual search that goes back only to the latest wildcard, so no pattern takes exponential time.
func (p *pattern) matches(path, name string) bool {
	if !p.anchored {
		return p.segments[len(p.segments)-1].matches(name)
	}
	next, retry, retryPath := 0, -1, ""
	for path != "" {
		head, tail, _ := strings.Cut(path, "/")
		switch {
		case next < len(p.segments) && p.segments[next].anyDepth:
			next++
			retry, retryPath = next, path
		case next < len(p.segments) && p.segments[next].matches(head):
			next, path = next+1, tail
		case retry >= 0:
			_, retryPath, _ = strings.Cut(retryPath, "/")
			next, path = retry, retryPath
		default:
			return false
		}
	}
	return next == len(p.segments)
}

func (s *segment) matches(name string) bool {
	next, retry, retryAt := 0, -1, 0
	for at := 0; at < len(name); {
		switch {
		case next < len(s.tokens) && s.tokens[next].star:
			next++
			retry, retryAt = next, at
		case next < len(s.tokens) && s.tokens[next].set.has(name[at]):
			next, at = next+1, at+1
		case retry >= 0:
			retryAt++
			next, at = retry, retryAt
		default:
			return false
		}
	}
	for next < len(s.tokens) && s.tokens[next].star {
		next++
	}
	return next == len(s.tokens)
}
