package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// source is the text of a settings file, and knows where in it each setting stands.
type source struct {
	path, text string
	lines      map[string]int // by the parts of a key, joined with NUL
}

// index notes the line of every table and key of a text that parses.
func (s *source) index() {
	s.lines = map[string]int{}
	var parser unstable.Parser
	parser.Reset([]byte(s.text))
	var table []string
	line, counted := 1, 0
	for parser.NextExpression() {
		expression := parser.Expression()
		var key []string
		if expression.Kind == unstable.KeyValue {
			key = slices.Clone(table)
		}
		for parts := expression.Key(); parts.Next(); {
			offset := max(counted, int(parts.Node().Raw.Offset))
			line, counted = line+strings.Count(s.text[counted:offset], "\n"), offset
			key = append(key, string(parts.Node().Data))
			// No setting is deeper, and a hostile file could make deep keys cost quadratic time.
			if len(key) > 6 {
				break
			}
			if joined := strings.Join(key, "\x00"); s.lines[joined] == 0 {
				s.lines[joined] = line
			}
		}
		if expression.Kind != unstable.KeyValue {
			table = key
		}
	}
}

// origin gives path:line for a key, or for the inline table that holds it.
func (s *source) origin(key ...string) string {
	for n := len(key); n > 0; n-- {
		if line := s.lines[strings.Join(key[:n], "\x00")]; line > 0 {
			return fmt.Sprintf("%s:%d", s.path, line)
		}
	}
	return s.path
}

// syntaxError adds the place, and the fix for the slips that people make most.
func (s *source) syntaxError(err error) error {
	var fault *toml.DecodeError
	if !errors.As(err, &fault) {
		return fmt.Errorf("%s: %w", s.path, err)
	}
	row, _ := fault.Position()
	line := ""
	if lines := strings.Split(s.text, "\n"); row <= len(lines) {
		line = lines[row-1]
	}
	message := strings.TrimPrefix(fault.Error(), "toml: ")
	_, value, assigns := strings.Cut(line, "=")
	switch {
	case strings.HasPrefix(line, "```"):
		message += "; remove the lines of backticks that came with the copied text"
	case strings.ContainsAny(line, "“”‘’"):
		message += `; use straight quotes (")`
	case strings.ContainsAny(line, "\u00a0\u200b\u3000\ufeff"):
		message += "; the line holds an invisible character or an unusual space, so type it again"
	case strings.Contains(value, `\`):
		message += `; put text with a backslash in single quotes, as in 'C:\work'`
	case assigns && !strings.ContainsAny(value, `"'`) && !strings.Contains(message, "already"):
		message += `; text needs quotes, as in mode = "ask"`
	case !assigns && strings.Contains(line, ": "):
		message += `; write name = "value"`
	}
	return fmt.Errorf("%s:%d: not valid TOML: %s", s.path, row, message)
}

// nearest returns the candidate that takes the fewest edits to reach.
func nearest(name string, candidates []string) string {
	name = strings.ToLower(name[:min(len(name), 64)])
	cost := func(candidate string) int {
		// A part of a name, such as url for base_url, is as near as one slip.
		if candidate != name && strings.Contains(candidate, name) && len(name) > 2 {
			return 1
		}
		return distance(name, candidate)
	}
	return slices.MinFunc(candidates, func(a, b string) int { return cost(a) - cost(b) })
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-2][j-2], d[i-1][j], d[i][j-1])
			default:
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
