package digest

import (
	"slices"
	"strings"
	"unicode/utf8"

	"sayso/diffview/diff"
)

// lexer tells a file's code from its strings and comments. It reads no further than it is asked to.
type lexer struct {
	language *language
	source   []diff.Line
	// starts holds the state at the start of each line so far.
	starts []state
}

// state is the stack of what is open, a byte each: an index into the language's literals, or inHole.
type state string

const inHole = 0xff

// maxDepth bounds the stack, and so the work for each byte. No real file comes near it.
const maxDepth = 64

func newLexer(name string, f diff.File, lines []diff.Line) lexer {
	if f.IsLink() {
		return lexer{}
	}
	return lexer{language: languageOf(name, f.Data), source: lines}
}

func (x *lexer) stateAt(line int) state {
	if len(x.starts) == 0 {
		x.starts = []state{""}
	}
	for n := len(x.starts); n <= line; n++ {
		x.starts = append(x.starts, x.language.scan(x.starts[n-1], x.source[n-1].Text, func(int) {}))
	}
	return x.starts[line]
}

// inString reports whether a line is known to start inside a string, or to continue the one above.
func (x *lexer) inString(line int) bool {
	if x.language == nil {
		return false
	}
	open := x.language.inside(x.stateAt(line))
	return open != nil && !open.comment || line > 0 && strings.HasSuffix(x.source[line-1].Text, `\`)
}

// squeeze returns text, standing in place of the line, without the space that has no meaning.
func (x *lexer) squeeze(line int, text string) string {
	l := x.language
	code := strings.TrimLeft(text, " \t")
	if l == nil || x.inString(line) || strings.HasSuffix(strings.TrimRight(text, " \t"), `\`) || l.directives && strings.HasPrefix(code, "#") {
		return text
	}
	var out strings.Builder
	if l.indented && code != "" {
		out.WriteString(indentOf(text))
	}
	done := 0
	l.scan(x.stateAt(line), code, func(at int) {
		out.WriteString(code[done:at])
		done = at + len(indentOf(code[at:]))
		if done < len(code) && (l.rigid || wouldJoin(code[at-1], code[done])) {
			out.WriteByte(' ')
		}
	})
	return out.String() + code[done:]
}

// wouldJoin reports whether two characters might read differently without space between them.
func wouldJoin(a, b byte) bool {
	sticks := func(c byte) bool { return isWord(c) || strings.IndexByte("\"'`.#@\\", c) >= 0 }
	return sticks(a) && sticks(b) || isOperator(a) && isOperator(b) || a == '.' || b == '.'
}

func (l *language) inside(s state) *literal {
	if s == "" || s[len(s)-1] == inHole {
		return nil
	}
	return &l.literals[s[len(s)-1]]
}

// scan returns the state after a line. It calls space at the start of each run of spaces in code.
func (l *language) scan(s state, text string, space func(at int)) state {
	for at := 0; at < len(text); {
		var size int
		if open := l.inside(s); open != nil {
			s, size = open.step(s, text[at:])
		} else if size = len(indentOf(text[at:])); size > 0 {
			space(at)
		} else {
			s, size = l.step(s, text, at)
		}
		at += size
	}
	if open := l.inside(s); open == nil || open.multiline || open.escapes && strings.HasSuffix(text, `\`) {
		return s
	}
	return s[:len(s)-1]
}

// step reads one piece of a literal, and returns the next state and the piece's size.
func (lit *literal) step(s state, rest string) (state, int) {
	switch {
	case lit.close == "" || len(s) >= maxDepth:
		return s, len(rest)
	case lit.escapes && rest[0] == '\\':
		return s, 2
	case strings.HasPrefix(rest, lit.close):
		return s[:len(s)-1], len(lit.close)
	case lit.hole != "" && strings.HasPrefix(rest, lit.hole):
		return s + "\xff", len(lit.hole)
	}
	return s, 1
}

// step reads one piece of code.
func (l *language) step(s state, text string, at int) (state, int) {
	rest := text[at:]
	switch c := rest[0]; {
	case c == '{' && s != "" && len(s) < maxDepth:
		return s + "\xff", 1
	case c == '}' && s != "":
		return s[:len(s)-1], 1
	case c == '\'' && l.characters && !startsCharacter(rest):
		return s, 1
	}
	for i := range l.literals {
		if open := l.literals[i].open; open[0] == rest[0] && strings.HasPrefix(rest, open) {
			return s + state(rune(i)), len(open)
		}
	}
	if rest[0] == '/' && l.regexps && expectsValue(text[:at]) {
		return s, regexpSize(rest)
	}
	return s, 1
}

func startsCharacter(rest string) bool {
	r, size := utf8.DecodeRuneInString(rest[1:])
	return r == '\\' || strings.HasPrefix(rest[1+size:], "'")
}

// expectsValue reports whether a slash after this text would open a regular expression, and not divide.
func expectsValue(before string) bool {
	before = strings.TrimRight(before, " \t")
	if before == "" {
		return true
	}
	last := before[len(before)-1]
	if !isWord(last) {
		return strings.IndexByte(")]<\"'", last) < 0
	}
	return slices.ContainsFunc([]string{"return", "case", "yield", "await"}, func(word string) bool { return strings.HasSuffix(before, word) })
}

func regexpSize(rest string) int {
	inClass := false
	for at := 1; at < len(rest); at++ {
		switch c := rest[at]; {
		case c == '\\':
			at++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return at + 1
		}
	}
	return len(rest)
}

func indentOf(text string) string {
	n := 0
	for n < len(text) && isSpace(text[n]) {
		n++
	}
	return text[:n]
}

func isBlank(text string) bool { return len(indentOf(text)) == len(text) }

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isWord takes all that is not ASCII for letters, so that no character is ever cut in two.
func isWord(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isOperator(c byte) bool { return strings.IndexByte("+-*/%&|^<>=!~?:", c) >= 0 }

// letters counts the bytes of a line's words.
func letters(text string) int {
	n := 0
	for i := range len(text) {
		if isWord(text[i]) {
			n++
		}
	}
	return n
}
